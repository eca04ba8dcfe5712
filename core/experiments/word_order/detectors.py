"""Which `pair` probe reads a typed sentence. Needs no torch."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ...data.corpora.sentences import ATLAS
from ...languages import Language
from ...readouts.probes.examples import Splits
from ...results import storage
from ...results.record import Request
from ...results.result import SHIPPED, WEIGHTS, Result
from .corpus import order_splits

if TYPE_CHECKING:
    from ...engine.vocabulary import Vocabulary


class Detector(NamedTuple):
    """A probe for one kind of swap."""

    experiment: str
    condition: str
    splits: Callable[[Language, "Vocabulary", int], Splits]  # to train one on, up to a limit

    def run(self, model: str, language: Language) -> Result | None:
        """The run that has its weights: shipped or, for a new language, the user's latest."""
        if not language.code3:
            runs = (run for run in reversed(storage.own(self.experiment)) if run.weights.exists())
            wanted = model, language.code
            return next((r for r in runs if (r.request.model, r.request.lang) == wanted), None)
        requests = (
            Request(self.experiment, model, language.code, dataset=x) for x in (None, ATLAS)
        )
        folders = (SHIPPED / storage.name_of(request) for request in requests)
        return next(
            (storage.load(folder) for folder in folders if (folder / WEIGHTS).exists()), None
        )


ANY_SWAP = Detector(
    "word-order",
    "task",
    lambda language, vocabulary, limit: order_splits(language, vocabulary, limit=limit),
)
