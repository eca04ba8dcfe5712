"""Fitting a lens by ridge regression on predicted positions, and checking it on held-out text."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, count, cycle

import torch
from torch import Tensor

from ...base.errors import ModelError, SentenceError, quoted
from ...base.progress import Meter
from ...base.sampling import by_family, shuffled
from ...data.corpora.sentences import Sentence
from ...engine.models import Model
from ...engine.network import Network

HELD_OUT_POSITIONS = 200
_PENALTIES = (1e-3, 1e-2, 1e-1, 1.0)  # for each position, on standardised states
Input = tuple[list[int], list[int]]  # an input, and the positions to read in it


@dataclass(frozen=True)
class Lens:
    weight: Tensor  # [layer below the last, hidden, hidden]
    bias: Tensor  # [layer below the last, 1, hidden]

    def __call__(self, states: Tensor) -> Tensor:
        """[layer, row, hidden]. The last layer stays as it is."""
        return torch.cat([self.bias.baddbmm(states[:-1], self.weight), states[-1:]])

    @cached_property
    def checksum(self) -> str:
        """A lens that is fitted again may differ, and so may its answers."""
        parts = (part.cpu().numpy().tobytes() for part in (self.weight, self.bias))
        return hashlib.sha256(b"".join(parts)).hexdigest()


def read_states(model: Model, text: Sequence[Sentence], positions: int) -> list[Tensor]:
    """To train on, to choose the penalty on, and to test on: each [layer, position, hidden]."""
    split = by_family(text, test=0.1, dev=0.1)
    sizes = {"train": positions, "dev": positions // 12, "test": HELD_OUT_POSITIONS}
    meter = Meter("Fitting the lens", sum(sizes.values()))
    return [
        _states(model.network, _inputs(model, split[name], size), meter)
        for name, size in sizes.items()
    ]


def fit(train: Tensor, dev: Tensor) -> Lens:
    maps = [_ridge(x, train[-1], dev_x, dev[-1]) for x, dev_x in zip(train[:-1], dev, strict=False)]
    return Lens(*map(torch.stack, zip(*maps, strict=True)))


def moments(x: Tensor) -> tuple[Tensor, Tensor]:
    """The mean and the spread of states [position, hidden]."""
    spread, mean = torch.std_mean(x.float(), 0, correction=0)
    return mean, spread + 0.01 * spread.mean() + 1e-4  # layer 0's masks hardly differ


def divergence(network: Network, states: Tensor) -> list[float]:
    """For states [layer, row, hidden]: the mean KL divergence of the last layer from each."""
    total = states.new_zeros(len(states))
    for part in states.split(16, dim=1):
        logits = torch.cat(list(network.logits(part.flatten(0, 1)))).T
        log_p = logits.contiguous().log_softmax(-1).unflatten(0, part.shape[:2])
        total += (log_p[-1] - log_p).mul_(log_p[-1].exp()).sum((1, 2))
    return [round(value, 4) for value in (total / states.shape[1]).tolist()]


def _inputs(model: Model, text: Sequence[Sentence], positions: int) -> list[Input]:
    """The text, over again with other positions if it is short, until there are enough."""
    inputs, total = [], 0
    for turn, sentence in zip(count(), cycle(shuffled(text, lambda s: (s.id, s.text)))):
        if total >= positions or (turn == 4 * len(text) and not total):
            break
        try:
            ids, read = model.scorer.some_predictions(sentence.text, turn)
        except SentenceError:
            continue
        if read:
            inputs.append((ids, read))
            total += len(read)
    if not inputs:
        raise ModelError(
            f"Model {quoted(model.checkpoint.name)} cannot read the text that a lens is fitted on. "
            "Choose the model's own language, or the raw readout."
        )
    return inputs


def _states(network: Network, inputs: Sequence[Input], meter: Meter) -> Tensor:
    """[layer, position, hidden], in half precision."""

    def batches() -> Iterator[Tensor]:
        for batch in network.batches([ids for ids, _ in inputs]):
            chosen, read = zip(*(inputs[index] for index in batch), strict=True)
            starts = accumulate(map(len, chosen), initial=0)
            rows = [
                start + at for start, places in zip(starts, read, strict=False) for at in places
            ]
            yield network.states(chosen, torch.tensor(rows, device=network.device)).half().cpu()
            meter.advance(len(rows))

    return torch.cat(list(batches()), dim=1)


def _ridge(x: Tensor, y: Tensor, dev_x: Tensor, dev_y: Tensor) -> tuple[Tensor, Tensor]:
    """The map from x to y, at the penalty that does best on dev."""
    x, y = x.float(), y.float()
    mean, spread = moments(x)
    standard, centre = (x - mean) / spread, y.mean(0)
    gram, products = ((standard.T @ z).double() / len(x) for z in (standard, y - centre))

    def solved(penalty: float) -> tuple[Tensor, Tensor]:
        weight = torch.linalg.solve(gram + penalty * torch.eye(len(gram)), products)
        # Rounded as it will be stored, so that the bias makes up for the rounding.
        weight = (weight / spread[:, None]).half().float()
        return weight, (centre - mean @ weight)[None]

    def error(fitted: tuple[Tensor, Tensor]) -> float:
        return float((dev_x.float() @ fitted[0] + fitted[1] - dev_y).square().mean())

    return min(map(solved, _PENALTIES), key=error)
