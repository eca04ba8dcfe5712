"""A trained probe, and what its scores mean."""

from dataclasses import dataclass

import torch
from torch import Tensor

from .features import View


@dataclass(frozen=True)
class Probe:
    """Linear probes for every layer, in several copies (seeds and controls) side by side."""

    weight: Tensor  # [layer, hidden, copy, place in the window]
    bias: Tensor  # [layer, copy]

    def scores(self, view: View) -> Tensor:
        """Evidence against "nothing swapped": [layer, copy, sentence, candidate]."""
        copies, places = self.weight.shape[2:]
        products = (view.vectors @ self.weight.flatten(2)).unflatten(2, (copies, places))
        in_place = [products[..., place][:, view.windows[..., place]] for place in range(places)]
        return torch.stack(in_place).sum(0).permute(0, 3, 1, 2) + self.bias[:, :, None, None]

    def copies(self, chosen: slice) -> "Probe":
        return Probe(self.weight[:, :, chosen], self.bias[:, chosen])


def log_odds(scores: Tensor, offered: Tensor) -> Tensor:
    """Each candidate's log-odds against "nothing swapped", when a swap has even odds overall."""
    prior = -offered.sum(-1, keepdim=True).log()
    return (scores + prior).masked_fill(~offered, -torch.inf)


def p_corrupted(odds: Tensor) -> Tensor:
    return odds.logsumexp(-1).sigmoid()
