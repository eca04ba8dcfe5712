"""The head in `fast`: the whole vocabulary roughly, and then its likeliest entries exactly.

The many unlikely entries have errors that cancel in their sum. The few likely ones do not.
"""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor

from ...base import host
from .. import onednn
from .head import Head

_NEAR = 3.5  # nats below a row's best logit, within which an entry is computed exactly
_MOST_NEAR = 32  # in a block. So many entries that are equally likely have errors that cancel.
_PART = 4096  # entries that are converted at a time


class FastHead:
    """Its logits differ from the head's by a constant a row, which changes no probability."""

    def __init__(self, head: Head, sample: Tensor) -> None:
        """`sample` has some features [row, hidden] of all layers."""
        self._head, self._in_bytes = head, onednn.is_usable(sample.device)
        # A few features are far larger than the rest, and would take all of the precision. So
        # both sides lose their means, and share what is left evenly.
        spread, self._mean_entry = torch.std_mean(head.decoder[:_PART], 0)
        own_spread, self._mean_features = torch.std_mean(sample, 0)
        self._balance = ((spread + 1e-6) / (own_spread + 1e-6)).sqrt()
        dtype = torch.uint8 if self._in_bytes else torch.bfloat16
        self._table = torch.empty_like(head.decoder, dtype=dtype)
        self._scale, self._bias = sample.new_empty(2, len(head.decoder), 1)
        for start in range(0, len(head.decoder), _PART):
            entries = slice(start, start + _PART)
            centred = head.decoder[entries] - self._mean_entry
            self._bias[entries, 0] = centred @ self._mean_features
            self._scale[entries] = onednn.steps(balanced := centred / self._balance, 127)
            scaled = balanced / self._scale[entries]
            self._table[entries] = scaled.round_().add_(128) if self._in_bytes else scaled
        if head.bias is not None:
            self._bias += head.bias[:, None]

    def logits(self, features: Tensor, size: int) -> Iterator[Tensor]:
        product = self._product((features - self._mean_features) * self._balance)
        best = features.new_full([len(features)], -torch.inf)
        for start in range(0, len(self._table), size):
            entries = slice(start, start + size)
            with host.current.step():
                block = product(self._table[entries])
            torch.addcmul(self._bias[entries], block, self._scale[entries], out=block)
            best = best.maximum(most := block.amax(0))
            if len(rows := (most > best - _NEAR).nonzero()[:, 0]):
                near = block.index_select(1, rows) > best[rows] - _NEAR
                found, among = (near & (near.sum(0) <= _MOST_NEAR)).nonzero().T
                block[found, rows[among]] = self.entry_logits(features[rows[among]], found + start)
            yield block

    def entry_logits(self, features: Tensor, entries: Tensor) -> Tensor:
        return self._head.entry_logits(features, entries) - features @ self._mean_entry

    def _product(self, features: Tensor) -> Callable[[Tensor], Tensor]:
        if self._in_bytes:
            return onednn.ByteLinear(features)
        halved = features.T.bfloat16()
        return lambda entries: (entries @ halved).float()
