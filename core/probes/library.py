"""The `pair` probe for a typed sentence: a shipped one, the user's, or one trained on first use."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from numpy.typing import NDArray

from .. import store, turns
from ..options import Setup
from ..results import storage
from . import training
from .linear import Probe, log_odds
from .order_data import order_splits, swap_for
from .phrase_data import phrase_splits
from .views import views

FIRST_USE_SENTENCES = 4000
_training = threading.Lock()  # a class that asks at once trains one probe, not thirty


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
        arrays = run.read_weights()
    else:
        arrays = _first_use(setup, experiment, condition)
    weight, bias = (
        torch.tensor(arrays[f"{condition}.{x}"], device=device).float() for x in ("weight", "bias")
    )
    return PairProbe(Probe(weight, bias), arrays[f"{condition}.accuracy"].tolist())


def to_arrays(condition: str, trained: training.Trained) -> dict[str, NDArray[Any]]:
    """The average of the seeds' `pair` probes, as it is stored."""
    probe = trained.probes["pair"].copies(training.AVERAGE)
    accuracy = trained.dev_accuracy["pair"][:, training.TASK].mean(1)
    parts = {"weight": probe.weight.half(), "bias": probe.bias, "accuracy": accuracy}
    return {f"{condition}.{name}": part.contiguous().cpu().numpy() for name, part in parts.items()}


def _first_use(setup: Setup, experiment: str, condition: str) -> store.Arrays:
    language, model = setup.language, setup.load()
    key = store.key("pair probe", setup.identity(), language.code, experiment, condition)
    if arrays := store.read_arrays(key):
        return arrays
    with _training, turns.background():
        if arrays := store.read_arrays(key):
            return arrays
        if experiment == "word-order":
            splits = order_splits(language, model.vocabulary, limit=FIRST_USE_SENTENCES)
        else:
            splits = phrase_splits(language, model.vocabulary, condition, limit=FIRST_USE_SENTENCES)
        trained = training.train(
            model,
            splits.train,
            splits.dev,
            swap_for(language, splits),
            ["pair"],
            identity=setup.identity(),
        )
        arrays = to_arrays(condition, trained)
        store.write_arrays(key, arrays)
        return arrays
