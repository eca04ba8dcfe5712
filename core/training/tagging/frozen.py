"""A linear head on each layer of a frozen model."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor

from ...base import host
from ...base.progress import Meter
from ...base.sampling import SEED
from ...engine.network import Network
from . import heads
from .heads import Input
from .labels import Labels, Sentence

MOST_WORDS = 300_000  # their vectors take 6 GB in a base-sized model
EPOCHS = 4
LEAST_STEPS = 600  # a small training set takes more epochs
BATCH = 512
LEARNING_RATE = 4e-3


def vectors(network: Network, inputs: Sequence[Input], label: str = "") -> Tensor:
    """Each token's vector at each layer: [layer, token, hidden], in half precision.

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
            torch.stack([heads.token_vectors(x, chosen, starts) for x in states]).half().cpu()
        )
        meter.advance(len(batch))
    return found


def train(
    name: str,
    labels: Labels,
    sentences: Sequence[Sentence],
    inputs: Tensor,
    device: torch.device,
    dtype: torch.dtype,
) -> Tensor:
    """From vectors [layer, token, hidden] to heads [layer, hidden + 1, label], the bias last."""
    truth, open_labels = (x(labels, sentences).to(device) for x in (heads.targets, heads.allowed))
    generator = torch.Generator().manual_seed(SEED)
    sample = torch.randperm(len(truth), generator=generator)[:8192]
    moments = (torch.std_mean(x[sample].float(), 0, correction=0, keepdim=True) for x in inputs)
    spread, mean = (torch.stack(part).to(device) for part in zip(*moments, strict=True))
    spread += 1e-3
    weight = mean.new_zeros(len(inputs), inputs.shape[2], sum(labels.sizes), requires_grad=True)
    bias = _log_frequencies(labels, truth).repeat(len(inputs), 1, 1).requires_grad_()
    optimiser = torch.optim.AdamW([weight, bias], fused=True)
    epochs = max(EPOCHS, min(LEAST_STEPS * BATCH // len(truth), 20))
    batches = [
        b
        for _ in range(epochs)
        for b in torch.randperm(len(truth), generator=generator).split(BATCH)
    ]
    meter = Meter(f"Training heads for {name}", len(batches))
    for step, batch in enumerate(batches):
        host.current.give_way()
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / len(batches))
        optimiser.zero_grad()
        scores = ((inputs[:, batch].to(device) - mean) / spread).to(dtype) @ weight.to(dtype) + bias
        heads.loss(labels, scores, open_labels[batch], truth[batch]).backward()
        optimiser.step()
        meter.advance(1)
    plain = weight.detach() / spread.mT
    return torch.cat([plain, bias.detach() - mean @ plain], dim=1).cpu()


def scores(head: Tensor, inputs: Tensor) -> Tensor:
    """One layer's head on that layer's vectors: [token, label]."""
    return inputs.float() @ head[:-1] + head[-1]


def _log_frequencies(labels: Labels, truth: Tensor) -> Tensor:
    """A start for the bias, which would otherwise take most of the training to get there."""
    counts = (
        column[column >= 0].bincount(minlength=n)
        for column, n in zip(truth.T, labels.sizes, strict=True)
    )
    return torch.cat([(count + 1).log().log_softmax(0) for count in counts])
