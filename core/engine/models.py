"""Loading a model once a process, with a bound on how many stay in memory."""

import gc
import math
import os
import threading
from dataclasses import dataclass
from typing import Any

import torch
import transformers
from cachetools import LRUCache, cached

from ..base import host
from ..base.errors import LayerwiseError, ModelError, first_line, quoted
from ..base.model_names import BERT, label
from ..base.progress import Meter
from . import checkpoints, devices, tuned
from .checkpoints import Checkpoint
from .generic import GenericNetwork
from .network import Network
from .scorer import Scorer
from .vocabulary import Vocabulary, read_vocabulary

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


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
                f"Model {quoted(self.checkpoint.name)} was saved without its output head, so it "
                "cannot fill in words. Use a checkpoint that has one; word order works without."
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
    with _loading:
        with _listing:
            while not has_room():
                _loaded.popitem()
        gc.collect()
        return _build(checkpoint, device, dtype)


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
    model, missing = _read_weights(checkpoint)
    vocabulary = read_vocabulary(checkpoint, _max_length(model))
    if not vocabulary.can_mask or vocabulary.size > model.get_input_embeddings().num_embeddings:
        raise ModelError(
            f"Model {quoted(checkpoint.name)} has a tokenizer that does not fit its weights. "
            "Put the tokenizer that it was trained with in its folder."
        )
    network: Network
    if tuned.supports(model.config):
        packed = tuned.pack(model, device, dtype)
        # Weights are mapped from their file, and what was read of it stays in memory as long as
        # the mapping does. A new mapping, for the embeddings, lets go of the blocks' originals.
        del model
        model, _ = _read_weights(checkpoint)
        network = tuned.TunedNetwork(model, packed, device)
    else:
        network = GenericNetwork(model, device, vocabulary.encode("a").ids)
    meter.advance(1)
    return Model(checkpoint, vocabulary, network, has_head=not missing)


def _read_weights(checkpoint: Checkpoint) -> tuple[Any, set[str]]:
    """The transformers model, and the names of the head's weights that the files lack."""
    advice = f"Use a masked language model such as {BERT}."
    try:
        model, info = transformers.AutoModelForMaskedLM.from_pretrained(
            checkpoint.folder,
            dtype=torch.float32,
            trust_remote_code=False,
            output_loading_info=True,
            # The older format is a pickle. torch reads only its tensors, but visitors get none.
            weights_only=True,
            use_safetensors=host.current.is_shared or None,
        )
    except Exception as error:  # a bad file surfaces as any of a dozen types
        raise ModelError(
            f"Model {quoted(checkpoint.name)} does not load as a masked language model "
            f"({first_line(error)}). {advice}"
        ) from error
    if getattr(model.config, "is_decoder", False) or model.config.is_encoder_decoder:
        raise ModelError(f"Model {quoted(checkpoint.name)} generates text left to right. {advice}")
    missing = {name for name in info["missing_keys"] if "pooler" not in name}
    if lost := sorted(name for name in missing if name.startswith(f"{model.base_model_prefix}.")):
        raise ModelError(
            f"Model {quoted(checkpoint.name)} lacks {len(lost)} of its encoder's weights, such as "
            f"{lost[0]}. Save or download it again."
        )
    return model.eval().requires_grad_(False), missing


def _max_length(model: Any) -> int:
    positions = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(positions, "padding_idx", None)
    reserved = 0 if padding is None else padding + 1
    return int(getattr(model.config, "max_position_embeddings", 512) - reserved)
