"""From a state to the logits of the vocabulary's entries."""

from collections.abc import Iterator

from torch import Tensor

from ...base import host
from ..onednn import Linear
from .parts import Weights


class Head:
    def __init__(self, weights: Weights, words: Tensor) -> None:
        self.decoder, self.bias = weights.decoder(words)
        parts = weights.architecture.before_decoder
        self._dense = weights.linear(parts["dense"]) if parts else None
        self._norm = weights.norm(parts, "norm")

    def features(self, states: Tensor) -> Tensor:
        """What the decoder reads."""
        states = states.contiguous()
        return self._norm(self._dense(states, "gelu")) if self._dense else states

    def logits(self, features: Tensor, size: int) -> Iterator[Tensor]:
        """In blocks [entry, row] of `size` entries."""
        # The features take the weight's role: packing them is cheap, while a packed copy of the
        # decoder would double XLM-R's 770 MB of embeddings.
        by_features = Linear(features)
        for start in range(0, len(self.decoder), size):
            entries = slice(start, start + size)
            with host.current.step():
                block = by_features(self.decoder[entries])
            yield block if self.bias is None else block.add_(self.bias[entries, None])

    def entry_logits(self, features: Tensor, entries: Tensor) -> Tensor:
        logits = (features * self.decoder[entries]).sum(-1)
        return logits if self.bias is None else logits + self.bias[entries]
