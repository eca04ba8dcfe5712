"""Loading a model once a process, with a bound on how many stay in memory."""

import gc
import math
import os
import threading
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import torch
from cachetools import LRUCache, cached

from ..base.errors import LayerwiseError, ModelError, quoted
from ..base.model_names import BERT, GPT2, label
from ..base.progress import Meter
from . import checkpoints, devices, memory, weights
from .causal import CausalTerms
from .checkpoints import Checkpoint
from .imports import import_transformers
from .masking import MaskedTerms
from .network import Network
from .precision import Arithmetic, arithmetic
from .scorer import Scorer
from .tokenizer_files import read_vocabulary
from .tuned import families
from .tuned.network import TunedNetwork
from .tuned.parts import Weights
from .vocabulary import Vocabulary

_ADVICE = f"Use a masked model such as {BERT}, or a causal one such as {GPT2}."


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
        terms = CausalTerms if self.network.is_causal else MaskedTerms
        return Scorer(terms(self.vocabulary), self.network.for_scores())


# `_in_memory` makes room itself, before it loads, so that one more model is never held.
_loaded: LRUCache[Any, Model] = LRUCache(math.inf)
_loading, _listing = threading.Lock(), threading.Condition()


def load(
    name: str, device: str | None = None, precision: str = "exact", untrained: bool = False
) -> Model:
    """The model, from memory if it is there. The least recently used one makes room."""
    target = devices.choose(device)
    checkpoint = replace(checkpoints.fetch(name), untrained=untrained)
    return _in_memory(checkpoint, target, arithmetic(precision, target))


@cached(_loaded, condition=_listing)
def _in_memory(checkpoint: Checkpoint, device: torch.device, numbers: Arithmetic) -> Model:
    def keeping(most: int) -> Model:
        with _listing:
            dropped = [_loaded.popitem() for _ in range(len(_loaded) - most)]
        if dropped:
            del dropped
            gc.collect()
        return _build(checkpoint, device, numbers)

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


def _build(checkpoint: Checkpoint, device: torch.device, numbers: Arithmetic) -> Model:
    meter = Meter(f"Loading {label(checkpoint.name)}", 1)
    try:
        settings = checkpoint.settings("config.json")
        _check_kind(checkpoint, settings)
        architecture = families.architecture(settings)
        size = (
            weights.count(checkpoint) * (numbers.dtype if architecture else torch.float32).itemsize
        )
        memory.check_room(checkpoint.name, size, devices.free_memory(device))
        if architecture:
            model = _tuned(checkpoint, Weights(checkpoint, architecture, device), numbers)
        else:
            model = _generic(checkpoint, device)
    except Exception as error:  # a bad file surfaces as any of a dozen types
        if isinstance(error, LayerwiseError) or memory.ran_out(error):
            raise
        raise ModelError(
            f"Model {quoted(checkpoint.name)} does not load as a language model "
            f"({checkpoint.cause(error)}). {_ADVICE}"
        ) from error
    meter.advance(1)
    return model


def _check_kind(checkpoint: Checkpoint, settings: dict[str, Any]) -> None:
    name = quoted(checkpoint.name)
    if settings.get("is_encoder_decoder"):
        raise ModelError(f"Model {name} turns one text into another, with two stacks. {_ADVICE}")
    if "quantization_config" in settings:
        raise ModelError(
            f"Model {name} has quantised weights. Use the model that it was made from."
        )
    if str(kind := settings.get("position_embedding_type")).startswith("relative_key"):
        raise ModelError(
            f"Model {name} has {kind} positions, which transformers no longer computes, so its "
            f"numbers would be wrong. {_ADVICE}"
        )


def _tuned(checkpoint: Checkpoint, parts: Weights, numbers: Arithmetic) -> Model:
    network = TunedNetwork(parts, numbers)
    vocabulary = _vocabulary(checkpoint, network.max_length, len(network.embeddings))
    return Model(checkpoint, vocabulary, network, parts.has_head)


def _generic(checkpoint: Checkpoint, device: torch.device) -> Model:
    import_transformers()
    from . import generic

    model, has_head = generic.read(checkpoint)
    entries = model.get_input_embeddings().num_embeddings
    vocabulary = _vocabulary(checkpoint, generic.max_length(model), entries)
    sample = vocabulary.encode("a b").ids
    network = generic.GenericNetwork(model, device, sample, checkpoint.is_causal)
    return Model(checkpoint, vocabulary, network, has_head)


def _vocabulary(checkpoint: Checkpoint, max_length: int, entries: int) -> Vocabulary:
    vocabulary = read_vocabulary(checkpoint, max_length)
    if not (vocabulary.can_mask or vocabulary.is_causal) or vocabulary.size > entries:
        raise ModelError(
            f"Model {quoted(checkpoint.name)} has a tokenizer that does not fit its weights. "
            "Put the tokenizer that it was trained with in its folder."
        )
    return vocabulary
