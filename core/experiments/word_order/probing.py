"""What the two swap experiments share: training probes, and testing them on each test set."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ...base.resuming import resumable
from ...engine.setup import Setup
from ...readouts.probes.swaps import paper, training
from ...readouts.probes.swaps.examples import Source, Splits, Swap, Versions, versions
from ...readouts.probes.swaps.features import views
from ...readouts.probes.swaps.scoring import Probe, log_odds, p_corrupted
from ...readouts.probes.swaps.training import AVERAGE, SEEDS, TASK, texts_of
from ...results.measurement import Measurement
from ...results.table import Scores
from . import ready_made
from .detectors import Detector

Groups = Callable[[str, Versions], Mapping[str, str]]  # from a source's id and its examples


@dataclass(frozen=True)
class Outcome:
    """What one readout's probes made of each test source. Arrays are [source, layer, copy]."""

    about: Scores  # the test set's items, with no values yet
    p_intact: NDArray[np.float64]
    p_swapped: NDArray[np.float64]
    located: NDArray[np.float64]

    def accuracy(self, condition: str, copies: slice = TASK) -> Scores:
        """Each source counts once intact and once swapped, averaged over the seeds."""
        right = ((self.p_intact <= 0.5) * 0.5 + (self.p_swapped > 0.5) * 0.5)[..., copies]
        return replace(self.about, condition=condition, metric="accuracy", values=right.mean(-1))

    def by_seed(self, condition: str) -> list[Scores]:
        return [
            replace(
                self.accuracy(condition, slice(seed, seed + 1)),
                groups={"seed": [str(seed)] * len(self.about.ids)},
                overall=False,
            )
            for seed in range(SEEDS)
        ]

    def localisation(self, condition: str) -> Scores:
        values = self.located[..., TASK].mean(-1)
        return replace(self.about, condition=condition, metric="localisation", values=values)

    def errors(self, condition: str) -> list[Scores]:
        """The two sides of the accuracy, for the probe that typed sentences get."""
        sides = {"false_alarms": self.p_intact, "swaps_found": self.p_swapped}
        return [
            replace(
                self.about,
                condition=condition,
                metric=name,
                values=(p[..., AVERAGE.start] > 0.5).astype(float),
            )
            for name, p in sides.items()
        ]

    def probabilities(self, condition: str, copy: int = AVERAGE.start) -> list[Scores]:
        """The scores of the averaged probe, which is the one that typed sentences get."""
        return [
            replace(self.about, condition=condition, metric=name, values=p[..., copy])
            for name, p in (("p_intact", self.p_intact), ("p_swapped", self.p_swapped))
        ]


def no_groups(_id: str, _versions: Versions) -> Mapping[str, str]:
    return {}


def train_and_test(
    result: Measurement,
    setup: Setup,
    condition: str,
    splits: Splits,
    swap: Swap,
    readouts: Sequence[str],
    groups: Groups = no_groups,
    depth: int | None = None,
    has_product: bool = False,
) -> list[Outcome]:
    """Our probes: add their accuracy, best layers and weights to the result."""
    trained = training.train(
        setup.load(),
        splits.train,
        splits.dev,
        swap,
        readouts,
        identity=setup.identity(),
        depth=depth,
        has_product=has_product,
    )
    on_dev = {**trained.dev_accuracy, "localisation": trained.dev_localisation}
    for name, figures in on_dev.items():
        if figures is not None:
            result.best_layers[f"{condition}/{name}"] = int(figures[:, TASK].mean(1).argmax())
    if "pair" in readouts:
        result.weights |= ready_made.to_arrays(condition, trained, splits.train)
        if product := trained.probes["pair"].product:
            result.settings[f"{condition} rank of the product"] = product.mix.shape[-1]
    result.settings[f"{condition} swaps of each training sentence"] = training.swaps_per_source(
        len(splits.train)
    )
    return _test(result, setup, condition, splits, swap, trained.probes, groups, depth)


def try_the_ready_made(
    result: Measurement,
    setup: Setup,
    detector: Detector,
    splits: Splits,
    swap: Swap,
    groups: Groups = no_groups,
) -> None:
    """The probe that reads typed sentences: add its accuracy and localisation to the result."""
    ready, condition = ready_made.pair_probe(setup, detector), detector.condition
    (outcome,) = _outcomes(setup, splits, swap, {"pair": ready.probe}, groups, None)
    result.scores += [outcome.accuracy(condition), outcome.localisation(condition)]
    result.items += [*result.scores[-2:], *outcome.probabilities(condition, copy=0)]
    result.best_layers[f"{condition}/pair"] = int(np.argmax(ready.dev_accuracy))
    result.settings["probe"] = "the one for typed sentences; every sentence is a test"
    result.settings[f"{condition} probe's sha256"] = _checksum(ready.probe)


def repeat_the_paper(
    result: Measurement,
    setup: Setup,
    condition: str,
    splits: Splits,
    swap: Swap,
    examples_seen: int,
    groups: Groups = no_groups,
) -> None:
    """The paper's probes: add their accuracy to the result."""
    probe = paper.train(setup.load(), splits.train, swap, examples_seen, identity=setup.identity())
    result.settings |= {
        "examples seen": examples_seen,
        "learning rate": paper.LEARNING_RATE,
        "batch size": paper.BATCH,
    }
    _test(result, setup, condition, splits, swap, {"cls": probe}, groups, None)


def _test(
    result: Measurement,
    setup: Setup,
    condition: str,
    splits: Splits,
    swap: Swap,
    probes: Mapping[str, Probe],
    groups: Groups,
    depth: int | None,
) -> list[Outcome]:
    result.settings |= {"seeds": SEEDS, f"{condition} training sentences": len(splits.train)}
    outcomes = _outcomes(setup, splits, swap, probes, groups, depth)
    for outcome in outcomes:
        if not outcome.about.readout.endswith("bag"):  # a control, which its experiment names
            result.scores += [outcome.accuracy(condition), *outcome.by_seed(condition)]
            result.items.append(outcome.accuracy(condition))
    return outcomes


def _outcomes(
    setup: Setup,
    splits: Splits,
    swap: Swap,
    probes: Mapping[str, Probe],
    groups: Groups,
    depth: int | None,
) -> list[Outcome]:
    outcomes = []
    for dataset, sources in splits.tests.items():
        pairs = versions(sources, swap)
        labels = [groups(source.id, pair) for source, pair in zip(sources, pairs, strict=True)]
        about = _about(dataset, sources, labels, splits)
        verdicts = _verdicts(setup, dataset, probes, pairs, depth)
        for index, (readout, probe) in enumerate(probes.items()):
            parts = verdicts[:, index, :, : len(probe.weight)].swapaxes(0, 1)
            outcomes.append(Outcome(replace(about, readout=readout), *parts))
    return outcomes


def _about(
    dataset: str, sources: Sequence[Source], labels: Sequence[Mapping[str, str]], splits: Splits
) -> Scores:
    ids = [source.id for source in sources]
    groups = {name: [label[name] for label in labels] for name in labels[0]}
    return Scores(
        dataset,
        "",
        "",
        "",
        ids,
        [splits.units.get(id_, id_) for id_ in ids],
        np.empty(0),
        splits.skipped[dataset].total(),
        groups,
    )


def _checksum(probe: Probe) -> str:
    return hashlib.sha256(probe.weight.cpu().numpy().tobytes()).hexdigest()


def _verdicts(
    setup: Setup,
    dataset: str,
    probes: Mapping[str, Probe],
    pairs: Sequence[Versions],
    depth: int | None,
) -> NDArray[np.float64]:
    """[source, readout, (p_intact, p_swapped, located), layer, copy]."""
    model = setup.load()
    layers = max(len(probe.weight) for probe in probes.values())

    def judge(chunk: Sequence[Versions]) -> list[list[Any]]:
        truth = torch.tensor([swapped.pair for _, swapped in chunk], device=model.network.device)
        seen = views(model, texts_of(chunk), probes, depth)
        verdicts = []
        for name, probe in probes.items():
            odds = log_odds(probe.scores(seen[name]), seen[name].offered)
            p, located = p_corrupted(odds), odds[:, :, 1::2].argmax(-1) == truth
            verdict = torch.stack([p[..., 0::2], p[..., 1::2], located.float()])
            verdicts.append(verdict.expand(-1, layers, -1, -1))  # the bag has only one layer
        return torch.stack(verdicts).permute(4, 0, 1, 2, 3).tolist()

    weights = {name: _checksum(probe) for name, probe in probes.items()}
    identity = "verdicts", setup.identity(), list(weights.items()), depth
    verdicts = resumable(f"Testing on {dataset}", identity, pairs, 32, list, judge)
    # A probe with nothing to go on says one half. Rounding error must not break that tie, since it
    # varies with the place in the batch, and so with the label.
    return np.array(verdicts).round(3)
