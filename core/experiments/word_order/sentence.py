"""Word order in a typed sentence: were two words swapped, and which?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ... import languages
from ...base.errors import SentenceError, quoted
from ...base.model_names import label
from ...engine.setup import ModelSource, Setup
from ...figures.curves import Line
from ...figures.grids import pair_heatmap
from ...figures.view import View
from ...readouts.probes.swaps.examples import traceless
from ...text.findings import Finding, percent
from ...text.slots import has_slot
from ...text.swaps import swappable_pairs
from ...text.words import lexical_words, normalise
from ..shared.answers import answered, check_size
from ..shared.reading import Seen, compact, seen
from ..shared.typed import CurveAnswer, about, instrument
from .corpus import require_text
from .detectors import ANY_SWAP, Detector

_NOT_A_MISTAKE = (
    "A swap is not the same as a mistake: where word order is free, a swapped sentence can be good."
)
SYNTAX = "The children played in garden the all afternoon."


@dataclass(frozen=True)
class Detection:
    odds: list[list[float]]  # [layer, swappable pair]: log-odds against "nothing swapped"
    dev_accuracy: list[float]  # the probe's, by layer
    seen: Seen


@dataclass(frozen=True, repr=False)
class Order(CurveAnswer):
    lang: str
    pairs: dict[int, str]  # each swappable pair's number, and its two words
    detection: Detection

    VALUE, AXIS = "p_corrupted", "Probability of a swap"

    @property
    def best_layer(self) -> int:
        """The layer whose probe did best on development sentences."""
        return int(np.argmax(self.detection.dev_accuracy))

    @property
    def table(self) -> pd.DataFrame:
        """sentence, layer, p_corrupted, suspect (empty unless that is over 0.5), model, readout."""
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
                "model": self.model,
                "readout": "pair",
            }
        )

    @property
    def finding(self) -> Finding:
        best = self.table.iloc[self.best_layer]
        said = Finding(
            f"At layer {self.best_layer}, {{}} puts the chance of a swap at {{}}",
            label(self.model),
            percent(best["p_corrupted"]),
        )
        return (
            said.then(" and suspects {}.", best["suspect"]) if best["suspect"] else said.then(".")
        )

    @property
    def lines(self) -> list[Line]:
        return [Line("", self.table)]

    @property
    def marked_layer(self) -> int:
        return self.best_layer

    @property
    def notes(self) -> list[str]:
        accuracy = self.detection.dev_accuracy[self.best_layer]
        return [
            f"{label(self.model)}'s probe does best at layer {self.best_layer}: {accuracy:.0%} "
            "right on development sentences.",
            _NOT_A_MISTAKE,
            *self.detection.seen.notes(self.model),
        ]

    def where(self, chosen: int | None = None) -> View:
        """The heatmap, with any `chosen` pair outlined."""
        cells = self.heatmap.assign(sentence=self.sentence, model=self.model, readout="pair")
        return View("Where each layer suspects a swap", about([self]), pair_heatmap(cells, chosen))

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


@instrument
def order(
    sentences: list[str],
    *,
    model: ModelSource = None,
    lang: str = "en",
    device: str | None = None,
    precision: str = "exact",
) -> list[Order]:
    """How likely each layer finds it that two adjacent words were swapped, and which two.

    The answer has `table`, `finding` and `chart()`, and `heatmap` for each pair.
    """
    return detect(Setup.of(model, lang, device, precision), sentences, ANY_SWAP)


def with_a_swap(typed: Order, swapped: Order, others: Sequence[Order] = ()) -> View:
    """A sentence beside the same with a pair swapped, and any other model's reading of it."""
    after = percent(swapped.table["p_corrupted"][typed.best_layer])
    said = typed.finding.then(" With the pair swapped, it says {}.", after)
    view = Order.view_of([typed, swapped, *others])
    return replace(view, findings=[said, *(other.finding for other in others)])


def detect(setup: Setup, sentences: Sequence[str], detector: Detector) -> list[Order]:
    texts = [normalise(sentence) for sentence in sentences]
    pairs = {text: _pairs(setup, typed, text) for typed, text in zip(sentences, texts, strict=True)}
    # A language that has no text here is read by the probes of the user's latest run in it.
    own = None if setup.language.code3 else detector.run(setup.model, setup.language)
    if not own:
        require_text(setup.language)

    def compute(batch: Sequence[str]) -> list[Detection]:
        from .ready_made import pair_probe

        # This refuses a long sentence before any training.
        read = [seen(setup, text) for text in batch]
        probe = pair_probe(setup, detector)
        accuracy = compact(np.array(probe.dev_accuracy))
        return [
            Detection(compact(odds[:, list(pairs[text])]), accuracy, pieces)
            for text, odds, pieces in zip(
                batch, probe.odds(setup, batch).numpy(), read, strict=True
            )
        ]

    def question(text: str) -> object:
        return detector.experiment, detector.condition, text, own and own.name

    found = answered(Detection, setup, texts, compute, question, batch=32)
    return [
        Order(sentence, setup.model, setup.language.code, pairs[text], detection)
        for sentence, text, detection in zip(sentences, texts, found, strict=True)
    ]


def _pairs(setup: Setup, sentence: str, text: str) -> dict[int, str]:
    check_size(sentence)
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
    return {pair: f"{words[pair].text} {words[pair + 1].text}" for pair in pairs}
