"""The checkpoints of the BERT and RoBERTa families, under one set of names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from . import weights
from .checkpoints import Checkpoint
from .onednn import Linear

_FAMILIES = {"bert", "roberta", "xlm-roberta", "camembert"}
_RENAMED = {
    "bert.": "",
    "roberta.": "",
    "cls.predictions.transform.LayerNorm": "head.norm",
    "cls.predictions.transform": "head",
    "cls.predictions": "head",
    "lm_head.layer_norm": "head.norm",
    "lm_head": "head",
}
_EMBEDDINGS = ("word_embeddings", "position_embeddings", "token_type_embeddings")
_IN_A_BLOCK = (
    "attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense",
    "attention.output.LayerNorm", "intermediate.dense", "output.dense", "output.LayerNorm",
)  # fmt: skip
_WORDS, _DECODER = "embeddings.word_embeddings.weight", "head.decoder.weight"


def supports(settings: Mapping[str, Any]) -> bool:
    return settings.get("model_type") in _FAMILIES and settings.get("hidden_act", "gelu") == "gelu"


@dataclass(frozen=True)
class Config:
    """The parts of config.json that the weights' shapes do not tell, with their usual defaults."""

    model_type: str
    num_hidden_layers: int = 12
    num_attention_heads: int = 12
    layer_norm_eps: float = 1e-12
    pad_token_id: int | None = 1
    tie_word_embeddings: bool = True

    @property
    def first_position(self) -> int:
        """RoBERTa counts positions from just after its padding id."""
        return 0 if self.model_type == "bert" else (self.pad_token_id or 0) + 1


@dataclass(frozen=True)
class Weights:
    """It hands out each part on a device, in a dtype."""

    config: Config
    tensors: Mapping[str, Tensor]
    device: torch.device
    dtype: torch.dtype = torch.float32
    prefix: str = ""

    @property
    def is_tied(self) -> bool:
        """Whether the decoder is the embeddings. A file may hold that one table twice."""
        if (decoder := self.tensors.get(_DECODER)) is None or not self.config.tie_word_embeddings:
            return self.config.tie_word_embeddings
        return torch.equal(decoder[:256], self.tensors[_WORDS][:256])

    @property
    def has_head(self) -> bool:
        parts = {f"head.{x}.{part}" for x, part in product(("dense", "norm"), ("weight", "bias"))}
        needed = parts | {"head.bias", _WORDS if self.is_tied else _DECODER}
        return needed <= self.tensors.keys()

    def under(self, prefix: str) -> "Weights":
        return replace(self, prefix=prefix)

    def tensor(self, name: str) -> Tensor:
        return self.tensors[self.prefix + name].detach().to(self.device, self.dtype)

    def linear(self, *names: str) -> Linear:
        """One product, with the outputs of all these layers side by side."""
        weight, bias = ([self.tensor(f"{x}.{part}") for x in names] for part in ("weight", "bias"))
        return Linear(torch.cat(weight) if len(names) > 1 else weight[0], torch.cat(bias))

    def norm(self, name: str) -> Callable[[Tensor], Tensor]:
        weight, bias = (self.tensor(f"{name}.{part}").clone() for part in ("weight", "bias"))
        eps = self.config.layer_norm_eps
        return partial(
            functional.layer_norm, normalized_shape=weight.shape, weight=weight, bias=bias, eps=eps
        )


def read(checkpoint: Checkpoint, config: Config, device: torch.device) -> Weights:
    tensors = {_plain(name): tensor for name, tensor in weights.read(checkpoint).items()}
    # A file may keep a tied tensor under either of its names.
    if "head.decoder.bias" in tensors:
        tensors["head.bias"] = tensors["head.decoder.bias"]
    if _DECODER in tensors and config.tie_word_embeddings:
        tensors.setdefault(_WORDS, tensors[_DECODER])
    blocks = (
        f"encoder.layer.{n}.{x}" for n in range(config.num_hidden_layers) for x in _IN_A_BLOCK
    )
    needed = {
        f"{x}.{part}" for x in ("embeddings.LayerNorm", *blocks) for part in ("weight", "bias")
    }
    needed |= {f"embeddings.{table}.weight" for table in _EMBEDDINGS}
    encoder = {name for name in tensors if name.startswith(("embeddings.", "encoder."))}
    weights.check_encoder(checkpoint, needed - encoder, encoder - needed)
    if (width := tensors[_WORDS].shape[1]) % config.num_attention_heads:
        raise ValueError(f"{config.num_attention_heads} heads do not divide its width, {width}")
    return Weights(config, tensors, device)


def _plain(name: str) -> str:
    start = next((start for start in _RENAMED if name.startswith(start)), "")
    return _RENAMED.get(start, "") + name.removeprefix(start)
