"""The `pair` probe for a typed sentence: a shipped one, the user's, or one trained on first use."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ...base import store
from ...engine.setup import Setup
from ...readouts import first_use
from ...readouts.probes.swaps import training
from ...readouts.probes.swaps.examples import Source
from ...readouts.probes.swaps.features import views
from ...readouts.probes.swaps.scoring import Probe, log_odds
from .corpus import swap_for
from .detectors import Detector

FIRST_USE_SENTENCES = 4000


@dataclass(frozen=True)
class PairProbe:
    probe: Probe
    dev_accuracy: list[float]  # by layer
    learnt: torch.Tensor  # a fingerprint of each training sentence

    def has_learnt(self, texts: Sequence[str]) -> list[bool]:
        return np.isin(_fingerprints(texts), self.learnt.cpu().numpy()).tolist()  # type: ignore[no-any-return]

    def odds(self, setup: Setup, texts: Sequence[str]) -> torch.Tensor:
        """Each word pair's log-odds of being the swapped one: [sentence, layer, pair]."""
        view = views(setup.load(), texts, ["pair"])["pair"]
        return log_odds(self.probe.scores(view), view.offered)[:, 0].transpose(0, 1).cpu()


def pair_probe(setup: Setup, detector: Detector) -> PairProbe:
    device, condition = setup.load().network.device, detector.condition
    run = detector.run(setup.model, setup.language)
    if run and run.record.revision == setup.identity()[1]:
        tensors = first_use.as_tensors(run.read_weights(), device)
    else:
        data = setup.language.code, detector.experiment, condition, FIRST_USE_SENTENCES
        key = store.key("pair probe", setup.identity(), data)
        tensors = first_use.fitted(key, partial(_train, setup, detector), device)
    learnt = tensors.get(f"{condition}.learnt", torch.empty(0))  # a stored run may have none
    return PairProbe(
        Probe.of(tensors, condition), tensors[f"{condition}.accuracy"].tolist(), learnt
    )


def to_arrays(
    condition: str, trained: training.Trained, sources: Sequence[Source]
) -> dict[str, NDArray[Any]]:
    """The average of the seeds' `pair` probes, as it is stored, with what it was trained on."""
    probe = trained.probes["pair"].copies(training.AVERAGE)
    accuracy = trained.dev_accuracy["pair"][:, training.TASK].mean(1)
    parts = probe.tensors(condition) | {f"{condition}.accuracy": accuracy}
    parts |= {name: x.half() for name, x in parts.items() if name.endswith(("weight", "factors"))}
    learnt = np.unique(_fingerprints([source.text for source in sources]))
    return {name: x.cpu().numpy() for name, x in parts.items()} | {f"{condition}.learnt": learnt}


def _fingerprints(texts: Sequence[str]) -> NDArray[np.int32]:
    sums = [zlib.crc32(text.casefold().encode()) for text in texts]
    return np.array(sums, np.uint32).view(np.int32)


def _train(setup: Setup, detector: Detector) -> store.Arrays:
    language, model = setup.language, setup.load()
    splits = detector.splits(language, model.vocabulary, FIRST_USE_SENTENCES)
    swap = swap_for(language, splits)
    trained = training.train(
        model, splits.train, splits.dev, swap, ["pair"], identity=setup.identity()
    )
    return to_arrays(detector.condition, trained, splits.train)
