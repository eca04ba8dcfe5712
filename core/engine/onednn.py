"""Matrix products through oneDNN, which on some x86 processors is twice as fast as the default."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

_NARROW = 128  # outputs


class Activation(NamedTuple):
    function: Callable[[Tensor], Tensor]
    fused: str  # oneDNN's name for it
    variant: str = ""


_TANH_GELU = Activation(partial(functional.gelu, approximate="tanh"), "gelu", "tanh")
ACTIVATIONS = {  # by transformers' names
    "none": Activation(lambda x: x, "none"),
    "gelu": Activation(functional.gelu, "gelu", "none"),
    "gelu_new": _TANH_GELU,
    "gelu_pytorch_tanh": _TANH_GELU,
    "silu": Activation(functional.silu, "swish"),
}


def is_usable(device: torch.device) -> bool:
    return (
        device.type == "cpu"
        and torch.backends.mkldnn.is_available()
        and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    )


def is_faster(device: torch.device, outputs: int = _NARROW) -> bool:
    """Than the default product, which leaves AMD's AVX-512 unused and is slow when narrow."""
    return is_usable(device) and (
        outputs < _NARROW or torch.backends.cpu.get_cpu_capability() == "AVX512"
    )


class Linear:
    """x @ weight.T + bias, for inference. Where oneDNN is faster, the weight is laid out once."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self.outputs, self.inputs = weight.shape
        self._packed = is_faster(weight.device, self.outputs)
        reorder = torch.ops.mkldnn._reorder_linear_weight if self._packed else None
        self._weight = reorder(weight.contiguous(), 1024) if reorder else weight
        self._bias = bias

    def __call__(self, x: Tensor, activation: str = "none") -> Tensor:
        if self._packed:
            return _product(x, self._weight, self._bias, activation)
        return ACTIVATIONS[activation].function(functional.linear(x, self._weight, self._bias))


class ByteLinear:
    """Roughly x @ weight.T, for an x in bytes of which 128 is zero. It is twice as fast."""

    def __init__(self, weight: Tensor) -> None:
        # Only seven bits: with eight, the sums overflow on processors without VNNI.
        self._steps = steps(weight, 63)[:, 0].contiguous()
        whole = (weight / self._steps[:, None]).round().to(torch.int8)
        self._weight = torch.ops.onednn.qlinear_prepack(whole, [1024, weight.shape[1]])
        self._zeros = torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, x: Tensor) -> Tensor:
        weight, as_floats = (self._weight, self._steps, self._zeros, None), (1.0, 0, torch.float32)
        return torch.ops.onednn.qlinear_pointwise(x, 1.0, 128, *weight, *as_floats, "none", [], "")  # type: ignore[no-any-return]


def steps(rows: Tensor, most: int) -> Tensor:
    """For each row, the step of which its largest number is `most`: [row, 1]."""
    return rows.abs().amax(1, keepdim=True).clamp(min=1e-12) / most


def use_in_training(model: nn.Module) -> None:
    """For a float32 model on a processor where it is faster. bfloat16 goes this way by itself."""
    for module in model.modules():
        if type(module) is nn.Linear and module.bias is not None:
            module.__class__ = _TrainedLinear


class _TrainedLinear(nn.Linear):
    def forward(self, x: Tensor) -> Tensor:
        y = _Product.apply(x.flatten(0, -2), self.weight, self.bias)  # type: ignore[no-untyped-call]
        return y.unflatten(0, x.shape[:-1])  # type: ignore[no-any-return]


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.save_for_backward(x, weight)
        return _product(x, weight, bias)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        (x, weight), (gradient,) = context.saved_tensors, gradients
        gradient = gradient.contiguous()
        return _product(gradient, weight.T), _product(gradient.T, x.contiguous().T), gradient.sum(0)


def _product(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, activation: str = "none"
) -> Tensor:
    _, name, variant = ACTIVATIONS[activation]
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, name, [], variant)  # type: ignore[no-any-return]
