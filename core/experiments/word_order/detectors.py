"""Which `pair` probe reads a typed sentence. Needs no torch."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ...data.corpora.sentences import EVERYDAY
from ...languages import Language
from ...readouts.probes.swaps.examples import Splits
from ...results import storage
from ...results.record import Request
from ...results.result import Result
from . import everyday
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
        lang, dataset = (language.code, None) if language.probe_text else ("en", EVERYDAY)
        plain = Request(self.experiment, model, lang, dataset=dataset)
        return storage.first_with_weights(plain.with_values(product=True), plain)


def _any_text(language: Language, vocabulary: "Vocabulary", limit: int) -> Splits:
    if language.probe_text:
        return order_splits(language, vocabulary, limit=limit)
    return everyday.splits([language], vocabulary, limit)


ANY_SWAP = Detector("word-order", "task", _any_text)
