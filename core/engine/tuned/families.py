"""Each family's architecture, from its config.json. Defaults are those of transformers."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ..onednn import ACTIVATIONS
from .architecture import Architecture, Layer, Part, Parts

Settings = Mapping[str, Any]
# With any of these a model computes something else, and goes through transformers.
_RARE = (
    "add_cross_attention",
    "is_decoder",
    "rope_scaling",
    "scale_attn_by_inverse_layer_idx",
    "use_sliding_window",
)


def architecture(settings: Settings) -> Architecture | None:
    """None for a model that the tuned pass does not compute."""
    family = _FAMILIES.get(settings.get("model_type", ""))
    rotary = settings.get("rope_parameters") or {}
    kinds = {x.get("rope_type") for x in (rotary, *rotary.values()) if isinstance(x, dict)}
    if (
        not family
        or any(map(settings.get, _RARE))
        or kinds - {None, "default"}
        or not settings.get("scale_attn_weights", True)
        or settings.get("classifier_activation", "gelu") != "gelu"
    ):
        return None
    found = family(settings)
    return found if found.activation in ACTIVATIONS else None


def _bert(settings: Settings) -> Architecture:
    is_bert = settings["model_type"] == "bert"
    block = {
        "qkv": Part("attention.self.query attention.self.key attention.self.value"),
        "merge": Part("attention.output.dense"),
        "first_norm": Part("attention.output.LayerNorm"),
        "widen": Part("intermediate.dense"),
        "narrow": Part("output.dense"),
        "second_norm": Part("output.LayerNorm"),
    }
    head = "cls.predictions" if is_bert else "lm_head"
    dense, norm = ("transform.dense", "transform.LayerNorm") if is_bert else ("dense", "layer_norm")
    activation = settings.get("hidden_act", "gelu")
    return Architecture(
        prefix="bert." if is_bert else "roberta.",
        around_layers={
            "words": Part("embeddings.word_embeddings", False),
            "positions": Part("embeddings.position_embeddings", False),
            "token_types": Part("embeddings.token_type_embeddings", False),
            "embedding_norm": Part("embeddings.LayerNorm"),
        },
        layers=_layers("encoder.layer", settings.get("num_hidden_layers", 12), block),
        heads=settings.get("num_attention_heads", 12),
        eps=settings.get("layer_norm_eps", 1e-12),
        # With any other, the heads of BERT and RoBERTa differ in theirs.
        activation=activation if activation == "gelu" else "",
        decoder=f"{head}.decoder.weight",
        is_tied=settings.get("tie_word_embeddings", True),
        decoder_bias=(f"{head}.decoder.bias", f"{head}.bias"),
        before_decoder={"dense": Part(f"{head}.{dense}"), "norm": Part(f"{head}.{norm}")},
        is_causal=False,
        norm_first=False,
        # RoBERTa counts positions from just after its padding id.
        first_position=0 if is_bert else (settings.get("pad_token_id", 1) or 0) + 1,
        # A few of its features are far larger than the rest, and rounding them drowns the others.
        scores_need_float32=settings["model_type"] == "xlm-roberta",
    )


def _modernbert(settings: Settings) -> Architecture:
    norm = partial(Part, has_bias=settings.get("norm_bias", False))
    attention = partial(Part, has_bias=settings.get("attention_bias", False))
    feed = partial(Part, has_bias=settings.get("mlp_bias", False))
    block = {
        "qkv": attention("attn.Wqkv"),
        "merge": attention("attn.Wo"),
        "second_norm": norm("mlp_norm"),
        "widen": feed("mlp.Wi", arrange=lambda tensor: tensor.chunk(2)[0]),
        "gate": feed("mlp.Wi", arrange=lambda tensor: tensor.chunk(2)[1]),
        "narrow": feed("mlp.Wo"),
    }
    whole, sliding = "full_attention", "sliding_attention"
    every = settings.get("global_attn_every_n_layers", 3)
    depth = settings.get("num_hidden_layers", 22)
    kinds = settings.get("layer_types") or [sliding if n % every else whole for n in range(depth)]
    bases = {
        whole: settings.get("global_rope_theta", 160_000),
        sliding: settings.get("local_rope_theta", 10_000),
    } | {kind: x["rope_theta"] for kind, x in (settings.get("rope_parameters") or {}).items()}
    return Architecture(
        prefix="model.",
        around_layers={
            "words": Part("embeddings.tok_embeddings", False),
            "embedding_norm": norm("embeddings.norm"),
            "final_norm": norm("final_norm"),
        },
        layers=[
            Layer(
                _under(f"layers.{n}", block | ({"first_norm": norm("attn_norm")} if n else {})),
                bases[kind],
                settings.get("local_attention", 128) // 2 if kind == sliding else None,
            )
            for n, kind in enumerate(kinds)
        ],
        heads=settings.get("num_attention_heads", 12),
        eps=settings.get("norm_eps", 1e-5),
        activation=settings.get("hidden_activation", "gelu"),
        decoder="decoder.weight",
        is_tied=settings.get("tie_word_embeddings", True),
        decoder_bias=("decoder.bias",) if settings.get("decoder_bias", True) else (),
        before_decoder={
            "dense": Part("head.dense", settings.get("classifier_bias", False)),
            "norm": norm("head.norm"),
        },
        is_causal=False,
        max_length=settings.get("max_position_embeddings", 8192),
    )


def _gpt2(settings: Settings) -> Architecture:
    linear = partial(Part, arrange=Tensor.t)
    block = {
        "first_norm": Part("ln_1"),
        "qkv": linear("attn.c_attn"),
        "merge": linear("attn.c_proj"),
        "second_norm": Part("ln_2"),
        "widen": linear("mlp.c_fc"),
        "narrow": linear("mlp.c_proj"),
    }
    return Architecture(
        prefix="transformer.",
        around_layers={
            "words": Part("wte", False),
            "positions": Part("wpe", False),
            "final_norm": Part("ln_f"),
        },
        layers=_layers("h", settings.get("n_layer", 12), block),
        heads=settings.get("n_head", 12),
        eps=settings.get("layer_norm_epsilon", 1e-5),
        activation=settings.get("activation_function", "gelu_new"),
        decoder="lm_head.weight",
        is_tied=settings.get("tie_word_embeddings", True),
    )


def _gpt_neox(settings: Settings) -> Architecture:
    heads, has_bias = settings.get("num_attention_heads", 64), settings.get("attention_bias", True)
    rotary = settings.get("rope_parameters") or {}

    def by_role(tensor: Tensor) -> Tensor:
        """Its file has each head's query, key and value together."""
        return torch.unflatten(tensor, 0, (heads, 3, -1)).transpose(0, 1).flatten(0, 2)

    block = {
        "first_norm": Part("input_layernorm"),
        "qkv": Part("attention.query_key_value", has_bias, by_role),
        "merge": Part("attention.dense", has_bias),
        "second_norm": Part("post_attention_layernorm"),
        "widen": Part("mlp.dense_h_to_4h"),
        "narrow": Part("mlp.dense_4h_to_h"),
    }
    base = rotary.get("rope_theta", settings.get("rotary_emb_base", 10_000))
    return Architecture(
        prefix="gpt_neox.",
        around_layers={"words": Part("embed_in", False), "final_norm": Part("final_layer_norm")},
        layers=_layers("layers", settings.get("num_hidden_layers", 44), block, base),
        heads=heads,
        eps=settings.get("layer_norm_eps", 1e-5),
        activation=settings.get("hidden_act", "gelu"),
        decoder="embed_out.weight",
        is_tied=settings.get("tie_word_embeddings", False),
        side_by_side=settings.get("use_parallel_residual", True),
        rotated_share=rotary.get("partial_rotary_factor") or settings.get("rotary_pct", 0.25),
        max_length=settings.get("max_position_embeddings", 2048),
    )


def _llama(settings: Settings) -> Architecture:
    kind, has_bias = settings["model_type"], settings.get("attention_bias", False)
    feed = partial(Part, has_bias=settings.get("mlp_bias", False))
    qkv = "self_attn.q_proj self_attn.k_proj self_attn.v_proj"
    block = {
        "first_norm": Part("input_layernorm", False),
        "qkv": Part(qkv, has_bias or kind == "qwen2"),
        "merge": Part("self_attn.o_proj", has_bias and kind != "qwen2"),
        "second_norm": Part("post_attention_layernorm", False),
        "widen": feed("mlp.gate_proj"),
        "gate": feed("mlp.up_proj"),
        "narrow": feed("mlp.down_proj"),
    }
    if kind == "qwen3":
        block["query_norm"] = Part("self_attn.q_norm", False)
        block["key_norm"] = Part("self_attn.k_norm", False)
    base = (settings.get("rope_parameters") or settings).get("rope_theta", 10_000)
    return Architecture(
        prefix="model.",
        around_layers={"words": Part("embed_tokens", False), "final_norm": Part("norm", False)},
        layers=_layers("layers", settings.get("num_hidden_layers", 32), block, base),
        heads=settings.get("num_attention_heads", 32),
        eps=settings.get("rms_norm_eps", 1e-6),
        activation=settings.get("hidden_act", "silu"),
        decoder="lm_head.weight",
        is_tied=settings.get("tie_word_embeddings", False),
        rms_norm=True,
        max_length=settings.get("max_position_embeddings", 2048),
    )


def _layers(folder: str, depth: int, block: Parts, rotation: float | None = None) -> list[Layer]:
    return [Layer(_under(f"{folder}.{number}", block), rotation) for number in range(depth)]


def _under(folder: str, parts: Parts) -> Parts:
    return {
        role: part._replace(names=" ".join(f"{folder}.{name}" for name in part.names.split()))
        for role, part in parts.items()
    }


_FAMILIES: dict[str, Callable[[Settings], Architecture]] = {
    **dict.fromkeys(("bert", "roberta", "xlm-roberta", "camembert"), _bert),
    **dict.fromkeys(("llama", "qwen2", "qwen3"), _llama),
    "modernbert": _modernbert,
    "gpt2": _gpt2,
    "gpt_neox": _gpt_neox,
}
