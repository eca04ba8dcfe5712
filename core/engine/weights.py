"""A checkpoint's tensors, read without transformers, and the check that all are put to use."""

import zipfile
import zlib
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any

import safetensors
import torch
from torch import Tensor

from ..base.errors import ModelError, quoted
from .checkpoints import Checkpoint
from .downloads import WEIGHTS

Tensors = dict[str, Callable[[], Tensor]]  # each is touched only when it is asked for
_OLD_NAMES = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}
_NOT_WEIGHTS = (
    "position_ids", "token_type_ids", "inv_freq", "masked_bias", ".attn.bias", ".attention.bias",
)  # fmt: skip


def reader(checkpoint: Checkpoint) -> Callable[[], Tensors]:
    """Each call maps the tensors from their files, so only what is used is read from the disk."""
    files = [checkpoint.folder / name for name in _files(checkpoint)]
    # torch's oldest format cannot be mapped, so it is read once.
    old = {x: _unpickled(x, mapped=False) for x in files if _is_old(x)}

    def read() -> Tensors:
        tensors = {
            name: x for file in files for name, x in (old.get(file) or _mapped(file)).items()
        }
        for before, now in _OLD_NAMES.items():
            tensors = {name.replace(before, now): x for name, x in tensors.items()}
        if checkpoint.untrained:
            return {name: partial(as_before_training, name, x) for name, x in tensors.items()}
        return tensors

    return read


def as_before_training(name: str, tensor: Callable[[], Tensor]) -> Tensor:
    """Random matrices, biases of 0 and norms of 1, as BERT began. The name is the seed."""
    shape = tensor().shape
    if len(shape) < 2:
        return torch.full(shape, 0.0 if name.endswith("bias") else 1.0)
    generator = torch.Generator().manual_seed(zlib.crc32(name.encode()))
    return torch.empty(shape).normal_(std=0.02, generator=generator)


def count(checkpoint: Checkpoint) -> int:
    """How many numbers its files hold. None of them is read."""
    total = 0
    for file in (checkpoint.folder / name for name in _files(checkpoint)):
        if _is_old(file):
            total += file.stat().st_size // 4
        else:  # a pickle may name one table twice
            tensors = [tensor() for tensor in _mapped(file).values()]
            total += sum({x.data_ptr(): x.numel() for x in tensors}.values())
    return total


def _is_old(file: Path) -> bool:
    return file.suffix != ".safetensors" and not zipfile.is_zipfile(file)


def _mapped(file: Path) -> Tensors:
    if file.suffix != ".safetensors":
        return _unpickled(file, mapped=True)
    opened: Any = safetensors.safe_open(file, "pt")
    return {name: partial(opened.get_tensor, name) for name in opened.offset_keys()}


def _unpickled(file: Path, mapped: bool) -> Tensors:
    """torch reads only the tensors, and runs nothing."""
    tensors = torch.load(file, "cpu", weights_only=True, mmap=mapped)
    return {name: tensor.detach for name, tensor in tensors.items()}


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
