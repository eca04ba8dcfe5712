"""The `pair` probe for a typed sentence: a shipped one, the user's, or one trained on first use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from numpy.typing import NDArray

from .. import first_use, store
from ..options import Setup
from ..results import storage
from . import training
from .linear import Probe, log_odds
from .order_data import order_splits, swap_for
from .phrase_data import phrase_splits
from .views import views

FIRST_USE_SENTENCES = 4000


@dataclass(frozen=True)
class PairProbe:
    probe: Probe
    dev_accuracy: list[float]  # by layer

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
    return PairProbe(Probe(weight, bias), accuracy.tolist())


def to_arrays(condition: str, trained: training.Trained) -> dict[str, NDArray[Any]]:
    """The average of the seeds' `pair` probes, as it is stored."""
    probe = trained.probes["pair"].copies(training.AVERAGE)
    accuracy = trained.dev_accuracy["pair"][:, training.TASK].mean(1)
    parts = {"weight": probe.weight.half(), "bias": probe.bias, "accuracy": accuracy}
    return {f"{condition}.{name}": part.contiguous().cpu().numpy() for name, part in parts.items()}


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
    return to_arrays(condition, trained)
