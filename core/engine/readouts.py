"""What the head is given of the states [layer, row, hidden]: all, fewer layers, or a lens's."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor

Readout = Callable[["Tensor"], "Tensor"]


def raw(states: "Tensor") -> "Tensor":
    return states


def last_layer(states: "Tensor") -> "Tensor":
    return states[-1:]
