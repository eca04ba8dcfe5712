"""Word order in a typed sentence: were two words swapped, and which?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import languages
from ..errors import SentenceError, quoted
from ..options import Setup
from ..probes.examples import traceless
from ..probes.order_data import require_text
from ..results import storage
from ..text.slots import has_slot
from ..text.swaps import swappable_pairs
from ..text.words import lexical_words, normalise
from .answers import answer, check_size
from .reading import Seen, compact, seen

SYNTAX = "The children played in garden the all afternoon."


@dataclass(frozen=True)
class Detection:
    odds: list[list[float]]  # [layer, swappable pair]: log-odds against "nothing swapped"
    dev_accuracy: list[float]  # the probe's, by layer
    seen: Seen


@dataclass(frozen=True)
class Order:
    sentence: str  # as typed
    model: str
    lang: str
    pairs: dict[int, str]  # each swappable pair's number, and its two words
    detection: Detection

    @property
    def best_layer(self) -> int:
        """The layer whose probe did best on development sentences."""
        return int(np.argmax(self.detection.dev_accuracy))

    @property
    def table(self) -> pd.DataFrame:
        """sentence, layer, p_corrupted, suspect (empty unless a swap is more likely than not)."""
        shares = self._shares()
        names, p_corrupted = list(self.pairs.values()), shares.sum(1).clip(max=1)
        return pd.DataFrame(
            {
                "sentence": self.sentence,
                "layer": range(len(shares)),
                "p_corrupted": p_corrupted,
                "suspect": [
                    names[best] if p > 0.5 else ""
                    for best, p in zip(shares.argmax(1), p_corrupted, strict=True)
                ],
            }
        )

    @property
    def heatmap(self) -> pd.DataFrame:
        """layer, pair, words, probability: p_corrupted, shared out over the pairs."""
        rows = [
            (layer, pair, words, share)
            for layer, shares in enumerate(self._shares())
            for (pair, words), share in zip(self.pairs.items(), shares, strict=True)
        ]
        return pd.DataFrame(rows, columns=["layer", "pair", "words", "probability"])

    def swapped(self, pair: int) -> str:
        """The sentence with one of its `pairs` swapped."""
        if pair not in self.pairs:
            raise SentenceError(f"Pair {pair} cannot be swapped. Use one of {list(self.pairs)}.")
        return traceless(languages.get(self.lang))(normalise(self.sentence), pair)

    def _shares(self) -> np.typing.NDArray[np.float64]:
        odds = np.array(self.detection.odds)
        total = np.logaddexp(0, np.logaddexp.reduce(odds, axis=1, keepdims=True))
        return np.exp(odds - total)  # type: ignore[no-any-return]


def order(
    sentence: str,
    *,
    model: str | None = None,
    lang: str = "en",
    device: str | None = None,
    precision: str = "exact",
) -> Order:
    """How likely each layer finds it that two adjacent words were swapped, and which two."""
    setup = Setup.of(model, lang, device, precision)
    return detect(setup, sentence, "word-order", "task")


def detect(setup: Setup, sentence: str, experiment: str, condition: str) -> Order:
    """Read a sentence with the `pair` probe of one experiment's condition."""
    check_size(sentence)
    text = normalise(sentence)
    if has_slot(text):
        raise SentenceError(
            f"{quoted(sentence)} has a blank or listed forms, and word order takes a plain "
            f"sentence, like this: {SYNTAX}"
        )
    words = lexical_words(text)
    if not (pairs := swappable_pairs(text, words)):
        raise SentenceError(
            f"{quoted(sentence)} has no two different words side by side, so nothing in it could "
            f"be swapped. Write a sentence like this: {SYNTAX}"
        )
    languages.check_script(setup.language, text)
    # A language that has no text here is read by the probes of the user's latest run in it.
    own = (
        None
        if setup.language.code3
        else storage.with_probes(experiment, setup.model, setup.language)
    )
    if not own:
        require_text(setup.language)

    def compute() -> Detection:
        from ..probes.library import pair_probe

        read = seen(setup.load().vocabulary, text)  # refuses a long sentence before any training
        probe = pair_probe(setup, experiment, condition)
        odds = probe.odds(setup, [text])[0].numpy()[:, pairs]
        return Detection(compact(odds), compact(np.array(probe.dev_accuracy)), read)

    detection = answer(Detection, setup, (experiment, condition, text, own and own.name), compute)
    named = {pair: f"{words[pair].text} {words[pair + 1].text}" for pair in pairs}
    return Order(sentence, setup.model, setup.language.code, named, detection)
