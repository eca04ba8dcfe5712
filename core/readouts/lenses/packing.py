"""A lens in about four bits a weight, so that several can be shipped."""

import gzip

import safetensors.torch
import torch
from torch import Tensor

from .fitting import Lens, moments

_STEPS = 4  # in a weight's usual size. Rounding then adds 0.5% to the weights' variance.


def pack(lens: Lens, states: Tensor) -> bytes:
    """`states` [layer, position, hidden] are a sample of what the lens reads."""
    weight, bias = lens.weight.cpu(), lens.bias.cpu()
    mean, spread = (torch.stack(part) for part in zip(*map(moments, states[:-1]), strict=True))
    standard = weight * spread[..., None]
    usual = standard.square().mean(1, keepdim=True).sqrt()
    step = torch.maximum(usual / _STEPS, standard.abs().amax(1, keepdim=True) / 127) + 1e-12
    parts = {"steps": (standard / step).round().to(torch.int8), "step": step, "spread": spread}
    # The bias makes up for what rounding does to the mean state.
    parts["bias"] = bias + mean[:, None] @ (weight - _weight(parts))
    return gzip.compress(safetensors.torch.save(parts), mtime=0)


def unpack(data: bytes, device: torch.device) -> Lens:
    parts = safetensors.torch.load(gzip.decompress(data))
    return Lens(_weight(parts).to(device), parts["bias"].to(device))


def _weight(parts: dict[str, Tensor]) -> Tensor:
    return parts["steps"] * parts["step"] / parts["spread"][..., None]
