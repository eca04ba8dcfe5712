"""Matrix products through oneDNN, which on some x86 processors is twice as fast as the default."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


def is_usable(device: torch.device) -> bool:
    return (
        device.type == "cpu"
        and torch.backends.mkldnn.is_available()
        and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    )


class Linear:
    """x @ weight.T + bias, for inference. Where oneDNN is usable, the weight is laid out once."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self._packed = is_usable(weight.device)
        reorder = torch.ops.mkldnn._reorder_linear_weight if self._packed else None
        self._weight = reorder(weight.contiguous(), 1024) if reorder else weight
        self._bias = bias

    def __call__(self, x: Tensor, *, gelu: bool = False) -> Tensor:
        if self._packed:
            return _product(x, self._weight, self._bias, gelu)
        y = functional.linear(x, self._weight, self._bias)
        return functional.gelu(y) if gelu else y


def use_in_training(model: nn.Module) -> None:
    """For a float32 model on a processor where it is usable. bfloat16 goes this way by itself."""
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


def _product(x: Tensor, weight: Tensor, bias: Tensor | None = None, gelu: bool = False) -> Tensor:
    activation, variant = ("gelu", "none") if gelu else ("none", "")
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, activation, [], variant)  # type: ignore[no-any-return]
