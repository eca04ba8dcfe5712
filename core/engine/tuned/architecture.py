"""What tells one family of models from another."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from torch import Tensor


class Part(NamedTuple):
    """Where a checkpoint keeps one of the parts of the pass."""

    names: str  # several, between spaces, are put side by side
    has_bias: bool = True
    arrange: Callable[[Tensor], Tensor] = lambda tensor: tensor  # its weight, and its bias

    def tensors(self, kind: str) -> list[str]:
        """The names of its weights, or of its biases."""
        absent = kind == "bias" and not self.has_bias
        return [] if absent else [f"{name}.{kind}" for name in self.names.split()]


Parts = Mapping[str, Part]


class Layer(NamedTuple):
    # qkv, merge, widen, narrow, and any of gate, first_norm, second_norm, query_norm and key_norm
    parts: Parts
    rotation: float | None = None  # the base of its rotary positions
    reach: int | None = None  # how far to each side a token attends


@dataclass(frozen=True)
class Architecture:
    prefix: str  # of all tensors but the head's. A checkpoint without a head leaves it out.
    # words, and any of positions, token_types, embedding_norm and final_norm
    around_layers: Parts
    layers: Sequence[Layer]
    heads: int
    eps: float
    activation: str
    decoder: str
    is_tied: bool  # whether the decoder is the table of words
    decoder_bias: Sequence[str] = ()  # a file may keep it under any of these names
    before_decoder: Parts = field(default_factory=dict)  # dense and norm
    is_causal: bool = True
    norm_first: bool = True  # or after each sum, as in BERT
    rms_norm: bool = False
    side_by_side: bool = False  # whether attention and the feed-forward part read the same input
    rotated_share: float = 1.0  # of each head
    first_position: int = 0
    scores_need_float32: bool = False  # whether bfloat16 blocks would change its decisions
    max_length: int | None = None  # where no table of positions tells it


def tensor_names(*groups: Parts) -> set[str]:
    parts = (part for group in groups for part in group.values())
    return {name for part in parts for kind in ("weight", "bias") for name in part.tensors(kind)}
