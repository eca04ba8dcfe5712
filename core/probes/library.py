"""The `pair` probe for a typed sentence: a shipped one, the user's, or one trained on first use."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from .. import first_use, store
from ..options import Setup
from ..results import storage
from . import training
from .examples import Source
from .linear import Probe, log_odds
from .order_data import order_splits, swap_for
from .phrase_data import phrase_splits
from .views import views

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


def pair_probe(setup: Setup, experiment: str, condition: str) -> PairProbe:
    device = setup.load().network.device
    run = storage.with_probes(experiment, setup.model, setup.language)
    if run and run.record.revision == setup.identity()[1]:
        tensors = first_use.as_tensors(run.read_weights(), device)
    else:
        data = setup.language.code, experiment, condition, FIRST_USE_SENTENCES
        key = store.key("pair probe", setup.identity(), data)
        tensors = first_use.fitted(key, partial(_train, setup, experiment, condition), device)
    weight, bias, accuracy = (tensors[f"{condition}.{x}"] for x in ("weight", "bias", "accuracy"))
    learnt = tensors.get(f"{condition}.learnt", torch.empty(0))  # a stored run may have none
    return PairProbe(Probe(weight, bias), accuracy.tolist(), learnt)


def to_arrays(
    condition: str, trained: training.Trained, sources: Sequence[Source]
) -> dict[str, NDArray[Any]]:
    """The average of the seeds' `pair` probes, as it is stored, with what it was trained on."""
    probe = trained.probes["pair"].copies(training.AVERAGE)
    accuracy = trained.dev_accuracy["pair"][:, training.TASK].mean(1)
    parts = {"weight": probe.weight.half(), "bias": probe.bias, "accuracy": accuracy}
    arrays = {name: part.contiguous().cpu().numpy() for name, part in parts.items()}
    arrays["learnt"] = np.unique(_fingerprints([source.text for source in sources]))
    return {f"{condition}.{name}": array for name, array in arrays.items()}


def _fingerprints(texts: Sequence[str]) -> NDArray[np.int32]:
    sums = [zlib.crc32(text.casefold().encode()) for text in texts]
    return np.array(sums, np.uint32).view(np.int32)


def _train(setup: Setup, experiment: str, condition: str) -> store.Arrays:
    language, model = setup.language, setup.load()
    if experiment == "word-order":
        splits = order_splits(language, model.vocabulary, limit=FIRST_USE_SENTENCES)
    else:
        splits = phrase_splits(language, model.vocabulary, condition, limit=FIRST_USE_SENTENCES)
    swap = swap_for(language, splits)
    trained = training.train(
        model, splits.train, splits.dev, swap, ["pair"], identity=setup.identity()
    )
    return to_arrays(condition, trained, splits.train)
