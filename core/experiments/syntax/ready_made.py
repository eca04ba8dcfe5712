"""The probes for a typed sentence: a run's, or ones that are trained on first use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import msgspec
import numpy as np

from ...base import store
from ...base.errors import LayerwiseError, quoted
from ...data.treebanks.surface import POS, Annotated
from ...engine.setup import Setup
from ...readouts import first_use
from ...readouts.probes import syntax
from ...readouts.probes.syntax import Probes, Reading
from ...results.result import Result
from . import corpus, measuring
from .names import TASK
from .provenance import Provenance

_OF_EACH_TREEBANK = 150  # sentences, on first use in a language that has none


@dataclass(frozen=True)
class ReadyMade:
    probes: Probes
    provenance: Provenance

    def read(self, setup: Setup, sentences: Sequence[Annotated]) -> list[Reading]:
        return self.probes.read(syntax.vectors(setup.load(), sentences), sentences)


def probes_for(setup: Setup, run: Result | None) -> ReadyMade:
    device = setup.load().network.device
    if run and run.record.revision == setup.identity()[1]:
        tensors = first_use.as_tensors(run.read_weights(), device)
        return ReadyMade(Probes.of(tensors), Provenance.of(run, setup.language.code))
    if run and not run.shipped:
        raise LayerwiseError(
            f"Model {quoted(setup.model)} has changed since these probes were trained. "
            f"Train them again: {run.command}"
        )
    own = setup.language.code if setup.language.code in corpus.treebanks() else None
    key = store.key("syntax probes", setup.identity(), own)
    tensors = first_use.fitted(key, partial(_train, setup, bool(own)), device)
    written = tensors["provenance"].cpu().numpy().tobytes()
    return ReadyMade(Probes.of(tensors), msgspec.json.decode(written, type=Provenance))


def _train(setup: Setup, has_treebank: bool) -> store.Arrays:
    dataset, limit = (None, None) if has_treebank else (corpus.EVERY_TREEBANK, _OF_EACH_TREEBANK)
    given = corpus.splits(setup.language, dataset, limit)._replace(test=[])
    _, train, dev, _ = measuring.usable(setup, given, {})
    held = syntax.vectors(setup.load(), train, "Reading the training sentences")
    classes = {POS: measuring.learnable(train)[POS]}
    probes = measuring.fit(setup, TASK, held, train, classes)
    provenance = Provenance(
        measuring.best_layers(setup, probes, dev), sorted({x.lang for x in train})
    )
    written = np.frombuffer(msgspec.json.encode(provenance), np.uint8)
    return {**probes.to_arrays(POS), "provenance": written}
