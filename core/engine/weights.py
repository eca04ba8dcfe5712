"""A checkpoint's tensors, read without transformers, and the check that all are put to use."""

import zipfile
from collections.abc import Collection

import safetensors.torch
import torch
from torch import Tensor

from ..base.errors import ModelError, quoted
from .checkpoints import Checkpoint
from .downloads import WEIGHTS

_OLD_NAMES = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}
_NOT_WEIGHTS = ("position_ids", "token_type_ids")


def read(checkpoint: Checkpoint) -> dict[str, Tensor]:
    """They are mapped from their files, so only what is used is read from the disk."""
    tensors: dict[str, Tensor] = {}
    for name in _files(checkpoint):
        file = checkpoint.folder / name
        if file.suffix == ".safetensors":
            tensors |= safetensors.torch.load_file(file)
        else:  # a pickle, of which torch reads only the tensors
            tensors |= torch.load(file, "cpu", weights_only=True, mmap=zipfile.is_zipfile(file))
    for old, new in _OLD_NAMES.items():
        tensors = {name.replace(old, new): tensor for name, tensor in tensors.items()}
    return tensors


def check_encoder(
    checkpoint: Checkpoint, missing: Collection[str], unused: Collection[str]
) -> None:
    """Either way the model would run, and give numbers that are not its own."""
    lost = sorted(name for name in missing if "pooler" not in name)
    idle = sorted(x for x in unused if "pooler" not in x and not x.endswith(_NOT_WEIGHTS))
    if lost:
        raise ModelError(
            f"Model {quoted(checkpoint.name)} lacks {len(lost)} of its encoder's weights, such as "
            f"{lost[0]}. Save or download it again."
        )
    if idle:
        raise ModelError(
            f"Model {quoted(checkpoint.name)} has {len(idle)} encoder weights that would go "
            f"unused, such as {idle[0]}. Check its config.json, or use another model."
        )


def _files(checkpoint: Checkpoint) -> list[str]:
    for whole in (pattern.replace("*", "") for pattern in WEIGHTS):
        if (checkpoint.folder / whole).exists():
            return [whole]
        if index := checkpoint.settings(f"{whole}.index.json"):
            return sorted(set(index["weight_map"].values()))
    raise FileNotFoundError("it has no model.safetensors or pytorch_model.bin")
