"""Linear probes on words' vectors, one a layer: for labels, for trees and for the Hebrew tasks."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor

from ...base.progress import Meter
from ...base.sampling import SEED
from ...engine.network import Network
from ...training.tagging.heads import Input, token_vectors
from . import trainer

MOST_WORDS = 300_000  # their vectors take 6 GB in a base-sized model
_SAMPLE = 8192  # words that give each feature's mean and spread
_WEIGHT_DECAY = 0.01

# From a batch's outputs [layer, word, output] and its number.
Loss = Callable[[Tensor, int], Tensor]


def vectors(network: Network, inputs: Sequence[Input], label: str = "") -> Tensor:
    """Each word's vector at each layer: [layer, word, hidden], in half precision.

    They stay in the main memory, since many GPUs have no room for them.
    """
    places = list(accumulate((len(one.read) for one in inputs), initial=0))
    meter = Meter(label, len(inputs) if label else 0)
    found = torch.empty(0)
    for batch in network.batches([one.ids for one in inputs]):
        chosen = [inputs[index] for index in batch]
        states = network.states([one.ids for one in chosen])
        starts = list(accumulate((len(one.ids) for one in chosen), initial=0))[:-1]
        if not len(found):
            found = torch.empty(len(states), places[-1], states.shape[2], dtype=torch.half)
        rows = [row for index in batch for row in range(places[index], places[index + 1])]
        found[:, rows] = (
            torch.stack([token_vectors(x, chosen, starts) for x in states]).half().cpu()
        )
        meter.advance(len(batch))
    return found


class Scale(NamedTuple):
    """Each feature's mean and spread: [layer, 1, hidden]."""

    mean: Tensor
    spread: Tensor

    @classmethod
    def of(cls, held: Tensor, generator: torch.Generator, device: torch.device) -> "Scale":
        sample = torch.randperm(held.shape[1], generator=generator)[:_SAMPLE]
        moments = (torch.std_mean(x[sample].float(), 0, correction=0, keepdim=True) for x in held)
        spread, mean = (torch.stack(part).to(device) for part in zip(*moments, strict=True))
        return cls(mean, spread + 1e-3)

    def undone(self, probe: Tensor) -> Tensor:
        """A probe of standardised vectors as one of plain vectors."""
        weight = probe[:, :-1] / self.spread.mT
        return torch.cat([weight, probe[:, -1:] - self.mean @ weight], dim=1)


def train(
    label: str,
    held: Tensor,
    scale: Scale,
    start: Tensor,
    batches: Sequence[Tensor],
    loss: Loss,
    *,
    rate: float,
    dtype: torch.dtype,
    dropout: float = 0,
) -> Tensor:
    """A probe of standardised vectors for each layer: [layer, hidden + 1, output], the bias last.

    `held` are the vectors, and each of the `batches` has some of their rows. Every layer's probe
    begins as `start`. At each step the share `dropout` of the features is left out.
    """
    device, generator = scale.mean.device, torch.Generator().manual_seed(SEED)
    weight, bias = (x.to(device).repeat(len(held), 1, 1) for x in (start[:-1], start[-1:]))

    def losses(step: int) -> Iterator[Tensor]:
        kept = torch.rand(held.shape[2], generator=generator) >= dropout
        factor = kept.to(device) / (1 - dropout) / scale.spread
        standard = (held[:, batches[step]].to(device) - scale.mean).mul_(factor)
        yield loss(standard.to(dtype) @ weight.to(dtype) + bias, step)

    rates = trainer.falling(rate, len(batches))
    trainer.train(label, [weight, bias], losses, rates, weight_decay=_WEIGHT_DECAY)
    return torch.cat([weight, bias], dim=1)


def outputs(probe: Tensor, held: Tensor) -> Tensor:
    """A probe of plain vectors on some of them, for one layer or for each: [..., word, output]."""
    return held.float() @ probe[..., :-1, :] + probe[..., -1:, :]


def log_frequencies(truth: Tensor, sizes: Sequence[int]) -> Tensor:
    """From labels [word, softmax], a start for the bias, which would be slow to get there."""
    counts = (
        column[column >= 0].bincount(minlength=n) for column, n in zip(truth.T, sizes, strict=True)
    )
    return torch.cat([(count + 1).log().log_softmax(0) for count in counts])
