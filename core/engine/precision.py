"""What `exact` and `fast` come to on a device."""

from typing import NamedTuple

import torch

from . import onednn


class Arithmetic(NamedTuple):
    dtype: torch.dtype = torch.float32  # of the blocks' products
    has_fast_head: bool = False


def arithmetic(precision: str, device: torch.device) -> Arithmetic:
    """`fast` gives up precision only where the hardware gains by it."""
    if precision != "fast":
        return Arithmetic()
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    dtype = torch.bfloat16 if native else torch.float32
    return Arithmetic(dtype, native or onednn.is_usable(device))
