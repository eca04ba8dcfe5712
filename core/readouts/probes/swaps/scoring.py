"""A trained swap probe, and what its scores mean."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from .features import View

# Where a pair's window passes from one word to the next: a last piece, and the first after it.
JOINTS = ((1, 2), (3, 4), (5, 6))


class Product(NamedTuple):
    """How well each word goes with the next, which no sum of their two vectors can tell."""

    factors: Tensor  # [layer, hidden, 2 × rank]: for a word on the left, and on the right
    offsets: Tensor  # [layer, 1, 2 × rank]
    mix: Tensor  # [layer, copy, joint, rank]. Any copy past these has no product

    def scores(self, view: View) -> Tensor:
        """[layer, copy, sentence, candidate]."""
        left, right = (view.vectors @ self.factors + self.offsets).chunk(2, dim=-1)
        before, after = (
            view.windows[..., list(side)].flatten() for side in zip(*JOINTS, strict=True)
        )
        products = left.index_select(1, before) * right.index_select(1, after)
        by_candidate = products.view(len(left), view.offered.numel(), -1)
        return torch.unflatten(self.mix.flatten(2) @ by_candidate.mT, 2, view.offered.shape)


@dataclass(frozen=True)
class Probe:
    """Probes for every layer, in several copies (seeds and controls) side by side."""

    weight: Tensor  # [layer, hidden, copy, place in the window]
    bias: Tensor  # [layer, copy]
    product: Product | None = None  # without one they are linear

    def scores(self, view: View) -> Tensor:
        """Evidence against "nothing swapped": [layer, copy, sentence, candidate]."""
        copies, places = self.weight.shape[2:]
        by_place = (view.vectors @ self.weight.flatten(2)).unflatten(2, (copies, places)).unbind(3)
        in_place = [x[:, view.windows[..., place]] for place, x in enumerate(by_place)]
        scores = torch.stack(in_place).sum(0).permute(0, 3, 1, 2) + self.bias[:, :, None, None]
        if not self.product:
            return scores
        more = self.product.scores(view)
        return scores + functional.pad(more, (0, 0, 0, 0, 0, copies - more.shape[1]))

    def copies(self, chosen: slice) -> "Probe":
        product = self.product and self.product._replace(mix=self.product.mix[:, chosen])
        return Probe(self.weight[:, :, chosen], self.bias[:, chosen], product)

    def tensors(self, prefix: str) -> dict[str, Tensor]:
        parts = {"weight": self.weight, "bias": self.bias}
        parts |= self.product._asdict() if self.product else {}
        return {f"{prefix}.{name}": part.contiguous() for name, part in parts.items()}

    @classmethod
    def of(cls, tensors: dict[str, Tensor], prefix: str) -> "Probe":
        """Undo `tensors`."""
        parts = [tensors[key] for x in Product._fields if (key := f"{prefix}.{x}") in tensors]
        product = Product(*parts) if parts else None
        return cls(tensors[f"{prefix}.weight"], tensors[f"{prefix}.bias"], product)


def log_odds(scores: Tensor, offered: Tensor) -> Tensor:
    """Each candidate's log-odds against "nothing swapped", when a swap has even odds overall."""
    prior = -offered.sum(-1, keepdim=True).log()
    return (scores + prior).masked_fill(~offered, -torch.inf)


def p_corrupted(odds: Tensor) -> Tensor:
    return odds.logsumexp(-1).sigmoid()
