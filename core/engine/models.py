"""Loading a model once a process, with a bound on how many stay in memory."""

import gc
import math
import os
import threading
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import msgspec
import torch
from cachetools import LRUCache, cached

from ..base.errors import LayerwiseError, ModelError, quoted
from ..base.model_names import BERT, label
from ..base.progress import Meter
from . import bert_weights, checkpoints, devices, memory, tuned
from .checkpoints import Checkpoint
from .imports import import_transformers
from .network import Network
from .scorer import Scorer
from .tokenizer_files import read_vocabulary
from .vocabulary import Vocabulary

_ADVICE = f"Use a masked language model such as {BERT}."


@dataclass(frozen=True)
class Model:
    checkpoint: Checkpoint
    vocabulary: Vocabulary
    network: Network
    has_head: bool

    @property
    def scorer(self) -> Scorer:
        if not self.has_head:
            raise ModelError(
                f"Model {quoted(self.checkpoint.name)} was saved without its output head, or was "
                "not trained to fill in words. "
                "Use a checkpoint that has one; word order works without."
            )
        return Scorer(self.vocabulary, self.network)


# `_in_memory` makes room itself, before it loads, so that one more model is never held.
_loaded: LRUCache[Any, Model] = LRUCache(math.inf)
_loading, _listing = threading.Lock(), threading.Condition()


def load(name: str, device: str | None = None, precision: str = "exact") -> Model:
    """The model, from memory if it is there. The least recently used one makes room."""
    target = devices.choose(device)
    return _in_memory(checkpoints.fetch(name), target, compute_dtype(precision, target))


@cached(_loaded, condition=_listing)
def _in_memory(checkpoint: Checkpoint, device: torch.device, dtype: torch.dtype) -> Model:
    def keeping(most: int) -> Model:
        with _listing:
            dropped = [_loaded.popitem() for _ in range(len(_loaded) - most)]
        if dropped:
            del dropped
            gc.collect()
        return _build(checkpoint, device, dtype)

    with _loading, memory.as_mistake():
        return memory.or_else(partial(keeping, _capacity() - 1), partial(keeping, 0))


def has_room() -> bool:
    """Whether another model would load without pushing one out."""
    return len(_loaded) < _capacity()


def _capacity() -> int:
    setting = os.environ.get("LAYERWISE_MAX_MODELS", "2")
    if not setting.isdecimal() or int(setting) < 1:
        raise LayerwiseError(
            f"LAYERWISE_MAX_MODELS is {quoted(setting)}, which is not a count. Use 1 or more."
        )
    return int(setting)


def compute_dtype(precision: str, device: torch.device) -> torch.dtype:
    """bfloat16 for `fast`, but only on hardware where it is faster."""
    if precision != "fast":
        return torch.float32
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def _build(checkpoint: Checkpoint, device: torch.device, dtype: torch.dtype) -> Model:
    meter = Meter(f"Loading {label(checkpoint.name)}", 1)
    try:
        settings = checkpoint.settings("config.json")
        _check_kind(checkpoint, settings)
        if bert_weights.supports(settings):
            model = _tuned(
                checkpoint, msgspec.convert(settings, bert_weights.Config), device, dtype
            )
        else:
            model = _generic(checkpoint, device)
    except Exception as error:  # a bad file surfaces as any of a dozen types
        if isinstance(error, LayerwiseError) or memory.ran_out(error):
            raise
        raise ModelError(
            f"Model {quoted(checkpoint.name)} does not load as a masked language model "
            f"({checkpoint.cause(error)}). {_ADVICE}"
        ) from error
    meter.advance(1)
    return model


def _check_kind(checkpoint: Checkpoint, settings: dict[str, Any]) -> None:
    name = quoted(checkpoint.name)
    if settings.get("is_decoder") or settings.get("is_encoder_decoder"):
        raise ModelError(f"Model {name} generates text left to right. {_ADVICE}")
    if str(kind := settings.get("position_embedding_type")).startswith("relative_key"):
        raise ModelError(
            f"Model {name} has {kind} positions, which transformers no longer computes, so its "
            f"numbers would be wrong. {_ADVICE}"
        )


def _tuned(
    checkpoint: Checkpoint, config: bert_weights.Config, device: torch.device, dtype: torch.dtype
) -> Model:
    weights = replace(bert_weights.read(checkpoint, config, device), dtype=dtype)
    blocks = [tuned.Block(weights, number) for number in range(config.num_hidden_layers)]
    # What was read of a mapped file stays in memory as long as the mapping does. A new mapping,
    # for the embeddings, lets go of the blocks' originals.
    weights = bert_weights.read(checkpoint, config, device)
    network = tuned.TunedNetwork(weights, blocks, dtype)
    vocabulary = _vocabulary(checkpoint, network.max_length, len(network.embeddings))
    return Model(checkpoint, vocabulary, network, weights.has_head)


def _generic(checkpoint: Checkpoint, device: torch.device) -> Model:
    import_transformers()
    from . import generic

    model, has_head = generic.read(checkpoint)
    entries = model.get_input_embeddings().num_embeddings
    vocabulary = _vocabulary(checkpoint, generic.max_length(model), entries)
    network = generic.GenericNetwork(model, device, vocabulary.encode("a").ids)
    return Model(checkpoint, vocabulary, network, has_head)


def _vocabulary(checkpoint: Checkpoint, max_length: int, entries: int) -> Vocabulary:
    vocabulary = read_vocabulary(checkpoint, max_length)
    if not vocabulary.can_mask or vocabulary.size > entries:
        raise ModelError(
            f"Model {quoted(checkpoint.name)} has a tokenizer that does not fit its weights. "
            "Put the tokenizer that it was trained with in its folder."
        )
    return vocabulary
