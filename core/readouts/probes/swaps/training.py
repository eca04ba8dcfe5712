"""Training probes in one pass over the text, so that no features are kept.

Memory is the same for any amount of text, and a checkpoint is only the probes' own weights.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ....base import store
from ....base.errors import ModelError, quoted
from ....base.progress import Meter, chunks
from ....base.sampling import SEED
from ....engine.models import Model
from .. import trainer
from .examples import INTACT, Example, Source, Swap, Versions, versions
from .features import View, views
from .scoring import JOINTS, Probe, Product, log_odds, p_corrupted

SEEDS = 5
# The copies of a trained probe: a seed each, their average, and a seed each on shuffled labels.
TASK, AVERAGE, SHUFFLED = slice(0, SEEDS), slice(SEEDS, SEEDS + 1), slice(SEEDS + 1, None)

BATCH_SOURCES = 20
_WARM_UP_BATCHES = 8  # read first, for the vectors' mean and covariance
_SHRINKAGE = 1.0  # whitening only in part keeps rare directions from being overfitted
_STEP_BUDGET = 0.035  # the learning rate, times the square root of the number of steps
_RANK = 32  # of a product
_LEFT_OUT = 0.1  # of the sources, a different part for each seed


@dataclass(frozen=True)
class Trained:
    probes: dict[str, Probe]  # by readout
    dev_accuracy: dict[str, Tensor]  # [layer, copy], without the shuffled copies
    dev_localisation: Tensor | None  # likewise, for "pair"


class _Learner:
    """One readout's probes while they learn, with weights kept in whitened coordinates."""

    def __init__(
        self, sample: Sequence[View], generator: torch.Generator, has_product: bool
    ) -> None:
        layers = zip(*(view.vectors for view in sample), strict=True)
        moments = zip(*(_mean_and_whitening(torch.cat(parts)) for parts in layers), strict=True)
        self.mean, self.whitening = map(torch.stack, moments)
        shape = (*self.mean.shape, 2 * SEEDS, sample[0].windows.shape[-1])
        self.weight = (1e-3 * torch.randn(shape, generator=generator)).to(self.mean.device)
        self.bias = self.mean.new_zeros(len(self.mean), 2 * SEEDS)
        self.product: list[Tensor] = []
        if has_product:
            # The seeds share the factors. Those learn from true labels, so no control has them.
            factors = 0.02 * torch.randn(*self.mean.shape, 2 * _RANK, generator=generator)
            mix = self.mean.new_zeros(len(self.mean), SEEDS, len(JOINTS), _RANK)
            self.product = [factors.to(mix.device), mix]
        self.parameters = [self.weight, self.bias, *self.product]

    def probe(self) -> Probe:
        weight = (self.whitening @ self.weight.flatten(2)).view_as(self.weight)
        # Not an einsum, whose backward pass on CUDA needs a C compiler.
        at_the_mean = (self.mean[:, :, None, None] * weight).sum((1, 3))
        # Adam moves every parameter at one pace, and the bias and the mix have further to go.
        return Probe(weight, 10 * self.bias - at_the_mean, self._product())

    def _product(self) -> Product | None:
        if not self.product:
            return None
        factors, mix = self.product
        plain = self.whitening @ factors
        return Product(plain, -(self.mean[..., None] * plain).sum(1, keepdim=True), 4 * mix)


def _mean_and_whitening(vectors: Tensor) -> tuple[Tensor, Tensor]:
    mean, spread = vectors.mean(0), vectors.std(0, correction=0) + 1e-3
    standard = (vectors - mean) / spread
    # Shrunk first and in float64 (which MPS lacks): layer 0's first token is the same for every
    # sentence, and the eigenvectors of next to nothing can come out as NaN.
    covariance = (standard.T @ standard / len(standard)).cpu().double()
    shrunk = (covariance + _SHRINKAGE * torch.eye(len(mean))) / (1 + _SHRINKAGE)
    values, axes = torch.linalg.eigh(shrunk)
    return mean, ((axes * values.rsqrt()) @ axes.T).float().to(mean.device) / spread[:, None]


def train(
    model: Model,
    train_sources: Sequence[Source],
    dev_sources: Sequence[Source],
    swap: Swap,
    readouts: Sequence[str],
    *,
    identity: object,
    depth: int | None = None,
    has_product: bool = False,
) -> Trained:
    """Train and calibrate probes. `identity` names the model in the checkpoints' keys.

    With `has_product`, "pair" also reads a product of neighbouring words, which needs much text.
    """
    swaps = swaps_per_source(len(train_sources))
    batches = chunks(versions(train_sources, swap, swaps), BATCH_SOURCES)
    dev = versions(dev_sources, swap)
    key = store.key(
        "swap probes",
        identity,
        batches,
        dev,
        readouts,
        depth,
        has_product,
        _SHRINKAGE,
        _STEP_BUDGET,
    )
    if (done := store.read_arrays(f"{key}:calibrated")) is None:
        probes = _fit(model, batches, readouts, depth, key, has_product)
        done = {k: v.cpu().numpy() for k, v in _calibrate(model, probes, dev, depth).items()}
        if not all(np.isfinite(part).all() for part in done.values()):
            raise ModelError(
                f"Model {quoted(model.checkpoint.name)} gives states that are not numbers, so no "
                "probe can be trained. Check its weights, or use --precision exact."
            )
        store.write_arrays(f"{key}:calibrated", done)
    parts = {k: torch.tensor(v, device=model.network.device) for k, v in done.items()}
    return Trained(
        {name: Probe.of(parts, name) for name in readouts},
        {name: parts[f"{name}.accuracy"] for name in readouts},
        parts.get("pair.localisation"),
    )


def swaps_per_source(sources: int) -> int:
    """Swapped examples are the scarce ones, so a small corpus gives more of them."""
    return 2 if sources > 3500 else 4


def texts_of(batch: Sequence[Versions]) -> list[str]:
    return [example.text for group in batch for example in group]


def _fit(
    model: Model,
    batches: Sequence[Sequence[Versions]],
    readouts: Sequence[str],
    depth: int | None,
    key: str,
    has_product: bool,
) -> dict[str, Probe]:
    read = {
        step: views(model, texts_of(batch), readouts, depth)
        for step, batch in enumerate(batches[:_WARM_UP_BATCHES])
    }
    generator = torch.Generator().manual_seed(SEED)
    learners = {
        name: _Learner([x[name] for x in read.values()], generator, has_product and name == "pair")
        for name in readouts
    }

    def losses(step: int) -> Iterator[Tensor]:
        pairs, weights = _labels(batches[step], step)
        seen = read.pop(step, None) or views(model, texts_of(batches[step]), readouts, depth)
        for name, view in seen.items():
            odds = log_odds(learners[name].probe().scores(view), view.offered)
            yield _loss(odds, view.offered, pairs, weights, step)

    parameters = [part for learner in learners.values() for part in learner.parameters]
    rates = trainer.falling(_STEP_BUDGET / math.sqrt(max(len(batches), 50)), len(batches))
    trainer.train("Training probes", parameters, losses, rates, checkpoint=key)
    return {name: learner.probe() for name, learner in learners.items()}


def _labels(batch: Sequence[Versions], step: int) -> tuple[Tensor, Tensor]:
    """Each copy's swapped pair and weight for each example: [copy, example]."""
    generator = torch.Generator().manual_seed(SEED + step)
    examples: list[Example] = [example for group in batch for example in group]
    pairs = torch.tensor([example.pair for example in examples])
    # A source's swapped versions together weigh as much as its intact one: even odds.
    weights = torch.tensor([1 if e.pair == INTACT else 1 / (len(g) - 1) for g in batch for e in g])
    kept = torch.rand(SEEDS, len(batch), generator=generator) >= _LEFT_OUT
    kept = kept.repeat_interleave(torch.tensor([len(group) for group in batch]), dim=1)
    shuffles = torch.rand(SEEDS, len(examples), generator=generator).argsort(1)
    return (
        torch.cat([pairs.expand(SEEDS, -1), pairs[shuffles]]),
        torch.cat([weights * kept, weights[shuffles]]),
    )


def _loss(odds: Tensor, offered: Tensor, pairs: Tensor, weights: Tensor, step: int) -> Tensor:
    """Cross-entropy over "nothing swapped" and the candidates, summed over layers and copies."""
    pairs, weights = pairs.to(odds.device), weights.to(odds.device)
    candidate = pairs.clamp(0, odds.shape[-1] - 1)
    # A shuffled label came from another sentence, so it points at one of this one's at random.
    lots = torch.rand(SEEDS, *offered.shape, generator=torch.Generator().manual_seed(-1 - step))
    candidate[SEEDS:] = (lots.to(odds.device) + offered).argmax(-1)
    target = torch.where(pairs == INTACT, 0, candidate + 1)
    log_p = functional.pad(odds, (1, 0)).log_softmax(-1)
    chosen = log_p.gather(-1, target.expand(len(odds), -1, -1)[..., None])[..., 0]
    return -(chosen * weights).sum() / BATCH_SOURCES


def _calibrate(
    model: Model, probes: dict[str, Probe], dev: Sequence[Versions], depth: int | None
) -> dict[str, Tensor]:
    """Add the seeds' average, and fit each copy's scale and offset to the dev sentences."""
    probes = {name: _with_average(probe) for name, probe in probes.items()}
    real = slice(0, SEEDS + 1)  # the shuffled copies must never see a true label
    batches = chunks(dev, BATCH_SOURCES)
    meter = Meter("Calibrating", len(batches))
    scored: dict[str, list[tuple[Tensor, Tensor]]] = {name: [] for name in probes}
    for batch in batches:
        for name, view in views(model, texts_of(batch), probes, depth).items():
            scored[name].append((probes[name].copies(real).scores(view), view.offered))
        meter.advance(1)
    result: dict[str, Tensor] = {}
    if "pair" in scored:
        top = torch.cat(
            [log_odds(*batch)[:, :, 1::2].argmax(-1) for batch in scored["pair"]], dim=2
        )
        truth = torch.tensor([swapped.pair for _, swapped in dev], device=top.device)
        result["pair.localisation"] = (top == truth).float().mean(-1)
    for name, probe in probes.items():
        scale, offset, accuracy = _scale_and_offset(scored[name])
        probe.weight[:, :, real] *= scale[:, None, :, None]
        probe.bias[:, real] = probe.bias[:, real] * scale + offset
        if probe.product:
            probe.product.mix.mul_(scale[..., None, None])
        result |= probe.tensors(name) | {f"{name}.accuracy": accuracy}
    return result


def _with_average(probe: Probe) -> Probe:
    def along(copies: Tensor, dim: int) -> Tensor:
        task, *shuffled = copies.split(SEEDS, dim)
        return torch.cat([task, task.mean(dim, keepdim=True), *shuffled], dim)

    product = probe.product and probe.product._replace(mix=along(probe.product.mix, 1))
    return Probe(along(probe.weight, 2), along(probe.bias, 1), product)


def _scale_and_offset(scored: list[tuple[Tensor, Tensor]]) -> tuple[Tensor, Tensor, Tensor]:
    """Platt scaling of p_corrupted, and the accuracy after it: each [layer, copy]."""
    width = max(offered.shape[1] for _, offered in scored)
    scores = torch.cat([functional.pad(s, (0, width - s.shape[-1])) for s, _ in scored], dim=2)
    offered = torch.cat([functional.pad(o, (0, width - o.shape[-1])) for _, o in scored])
    swapped = (torch.arange(len(offered), device=scores.device) % 2).expand(scores.shape[:3])
    knobs = scores.new_zeros(2, *scores.shape[:2], 1, 1, requires_grad=True)
    optimiser = torch.optim.LBFGS([knobs], max_iter=20, line_search_fn="strong_wolfe")

    def odds() -> Tensor:
        return log_odds(scores * knobs[0].exp() + knobs[1], offered)

    def loss() -> Tensor:
        optimiser.zero_grad()
        errors = functional.binary_cross_entropy_with_logits(
            odds().logsumexp(-1), swapped.float(), reduction="sum"
        )
        # The mild prior keeps a handful of dev sentences from driving the scale to infinity.
        value = (errors + knobs.square().sum()) / len(offered)
        value.backward()
        return value

    optimiser.step(loss)
    with torch.no_grad():
        accuracy = ((p_corrupted(odds()) > 0.5) == swapped).float().mean(-1)
        return knobs[0, ..., 0, 0].exp(), knobs[1, ..., 0, 0].clone(), accuracy
