"""Head direction in a typed sentence: swap each verb with its noun, and score each swap."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from ... import languages
from ...base.errors import SentenceError, quoted
from ...base.model_names import label
from ...engine.setup import ModelSource, Setup
from ...figures.base import (
    GREY,
)
from ...figures.curves import Line
from ...languages import Morpheme
from ...text.findings import Finding, joined, percent
from ...text.words import lexical_words, normalise
from ..shared.answers import answered, check_size
from ..shared.typed import CurveAnswer, instrument
from ..word_order.sentence import Order, detect
from . import phrases
from .corpus import detector


@dataclass(frozen=True)
class Morphemes:
    morphemes: list[Morpheme]


@dataclass(frozen=True)
class Swaps:
    """A sentence as words or as morphemes, intact and with each pair swapped."""

    intact: Order
    swapped: dict[int, Order]

    def name(self, pair: int) -> str:
        """With its place, if the same two units stand together twice."""
        units = self.intact.pairs[pair]
        repeats = sum(self.intact.pairs[other] == units for other in self.swapped) > 1
        return units.replace(" ", " ⇄ ") + (f" (pair {pair + 1})" if repeats else "")

    def finding(self, condition: str) -> Finding:
        layer = self.intact.best_layer
        scores = {pair: one.table["p_corrupted"][layer] for pair, one in self.swapped.items()}
        noticed = sum(score > 0.5 for score in scores.values())
        if len(scores) == 1:
            verdict = "notices the swap" if noticed else "misses the swap"
        else:
            verdict = {0: "misses every swap", len(scores): "notices every swap"}.get(
                noticed, "notices some swaps"
            )
        ends = dict.fromkeys(
            percent(score) for score in (min(scores.values()), max(scores.values()))
        )
        return Finding(
            f"Swapping {condition}: at layer {layer}, {{}} {{}} ({{}}), "
            "and gives the intact sentence {}.",
            label(self.intact.model),
            verdict,
            " to ".join(ends),
            percent(self.intact.table["p_corrupted"][layer]),
        )


@dataclass(frozen=True, repr=False)
class HeadDirection(CurveAnswer):
    morphemes: list[Morpheme]
    conditions: dict[str, Swaps]

    VALUE, AXIS = "p_corrupted", "Probability of a swap"

    @property
    def words(self) -> pd.DataFrame:
        """word, role, morphemes."""
        roles = phrases.roles(self.morphemes)
        rows = [
            (
                word.text,
                roles.get(i, ""),
                " + ".join(f"{m.form}/{m.tag}" for m in self.morphemes if m.word == i),
            )
            for i, word in enumerate(lexical_words(normalise(self.sentence)))
        ]
        return pd.DataFrame(rows, columns=["word", "role", "morphemes"])

    @property
    def table(self) -> pd.DataFrame:
        """sentence, condition, swap (empty when intact), text, layer, p_corrupted, and more."""
        frames = (
            self._rows(c, pair) for c, x in self.conditions.items() for pair in (None, *x.swapped)
        )
        return pd.concat(frames, ignore_index=True)

    @property
    def lines(self) -> list[Line]:
        lines = []
        for condition, swaps in self.conditions.items():
            of = f" ({condition})" if len(self.conditions) > 1 else ""
            lines += [
                Line(swaps.name(pair) + of, self._rows(condition, pair)) for pair in swaps.swapped
            ]
            lines.append(Line(f"intact{of}", self._rows(condition, None), GREY))
        return lines

    @property
    def marked_layer(self) -> int | None:
        first, *others = self.conditions.values()
        return None if others else first.intact.best_layer

    @property
    def finding(self) -> Finding:
        return joined(swaps.finding(condition) for condition, swaps in self.conditions.items())

    @property
    def notes(self) -> list[str]:
        return next(iter(self.conditions.values())).intact.detection.seen.notes(self.model)

    def only(self, condition: str) -> "HeadDirection":
        return replace(self, conditions={condition: self.conditions[condition]})

    def _rows(self, condition: str, pair: int | None) -> pd.DataFrame:
        swaps = self.conditions[condition]
        version = swaps.intact if pair is None else swaps.swapped[pair]
        about = {"sentence": self.sentence, "condition": condition}
        about |= {
            "swap": "" if pair is None else swaps.intact.pairs[pair],
            "text": version.sentence,
        }
        return version.table.assign(**about)[[*about, "layer", "p_corrupted", "model", "readout"]]


@instrument
def head_direction(
    sentences: list[str],
    *,
    model: ModelSource = None,
    lang: str = "ru",
    device: str | None = None,
    precision: str = "exact",
) -> list[HeadDirection]:
    """A Russian or Korean sentence's morphemes, and each layer's score for each verb-noun swap.

    The answer has `table`, `finding` and `chart()`, and `words` for the analysis.
    """
    setup = Setup.of(model, lang, device, precision)
    conditions = phrases.conditions(setup.language)
    check_size(*sentences)
    texts = [normalise(sentence) for sentence in sentences]
    for text in texts:
        languages.check_script(setup.language, text)
    # Kiwi takes seconds to start, so the analysis is stored as an answer is.
    analyse = setup.language.analysers["default"]
    read = answered(Morphemes, setup, texts, lambda batch: [Morphemes(analyse(x)) for x in batch])
    morphemes = [one.morphemes for one in read]
    units = {
        "words": [(x, _word_pairs(setup, x, own)) for x, own in zip(texts, morphemes, strict=True)]
    }
    if "morphemes" in conditions:
        both = zip(morphemes, units["words"], strict=True)
        units["morphemes"] = [phrases.in_morphemes(own, pairs) for own, (_, pairs) in both]
    found = {condition: _swaps(setup, condition, units[condition]) for condition in conditions}
    return [
        HeadDirection(sentence, setup.model, morphemes[i], {c: found[c][i] for c in conditions})
        for i, sentence in enumerate(sentences)
    ]


def _word_pairs(setup: Setup, text: str, morphemes: Sequence[Morpheme]) -> list[int]:
    language = setup.language
    if not (pairs := phrases.verb_noun_pairs(language, text, morphemes)):
        raise SentenceError(
            f"{quoted(text)} has no {' directly before a '.join(language.verb_phrase or ())}. "
            f"Write a sentence like this: {language.examples['head-direction'][0].sentence}"
        )
    return pairs


def _swaps(setup: Setup, condition: str, units: Sequence[tuple[str, list[int]]]) -> list[Swaps]:
    """For each text, with the pairs to swap in it."""
    texts, pairs = zip(*units, strict=True)
    intact = list(zip(detect(setup, texts, detector(condition)), pairs, strict=True))
    changed = [one.swapped(pair) for one, own in intact for pair in own]
    swapped = iter(detect(setup, changed, detector(condition)))
    return [Swaps(one, {pair: next(swapped) for pair in own}) for one, own in intact]
