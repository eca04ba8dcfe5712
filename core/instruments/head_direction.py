"""Head direction in a typed sentence: swap each verb with its noun, and score each swap."""

from dataclasses import dataclass

import pandas as pd

from .. import languages
from ..errors import SentenceError, quoted
from ..languages import Morpheme
from ..options import Setup
from ..probes import phrases
from ..text.words import lexical_words, normalise
from .answers import answer, check_size
from .order import Order, detect


@dataclass(frozen=True)
class Morphemes:
    morphemes: list[Morpheme]


@dataclass(frozen=True)
class Swaps:
    """A sentence as words or as morphemes, intact and with each pair swapped."""

    intact: Order
    swapped: dict[int, Order]


@dataclass(frozen=True)
class HeadDirection:
    sentence: str  # as typed
    model: str
    morphemes: list[Morpheme]
    conditions: dict[str, Swaps]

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
        """sentence, condition, swap (empty when intact), text, layer, p_corrupted."""
        frames = [
            version.table.assign(
                sentence=self.sentence,
                condition=condition,
                swap=swaps.intact.pairs.get(pair, ""),
                text=version.sentence,
            )
            for condition, swaps in self.conditions.items()
            for pair, version in {-1: swaps.intact, **swaps.swapped}.items()
        ]
        columns = ["sentence", "condition", "swap", "text", "layer", "p_corrupted"]
        return pd.concat(frames, ignore_index=True)[columns]


def head_direction(
    sentence: str,
    *,
    model: str | None = None,
    lang: str = "ru",
    device: str | None = None,
    precision: str = "exact",
) -> HeadDirection:
    """A sentence's words and morphemes, and each layer's score for each verb-noun swap."""
    setup = Setup.of(model, lang, device, precision)
    language = setup.language
    conditions = phrases.conditions(language)
    check_size(sentence)
    text = normalise(sentence)
    languages.check_script(language, text)
    # Kiwi takes seconds to start, so the analysis is stored as an answer is.
    analyse = language.analysers["default"]
    morphemes = answer(Morphemes, setup, text, lambda: Morphemes(analyse(text))).morphemes
    if not (word_pairs := phrases.verb_noun_pairs(language, text, morphemes)):
        raise SentenceError(
            f"{quoted(sentence)} has no {' directly before a '.join(language.verb_phrase or ())}. "
            f"Write a sentence like this: {language.examples['head-direction'][0].sentence}"
        )
    found = {}
    for condition in conditions:
        units, pairs = (
            (text, word_pairs)
            if condition == "words"
            else phrases.in_morphemes(morphemes, word_pairs)
        )
        intact = detect(setup, units, "head-direction", condition)
        swapped = {p: detect(setup, intact.swapped(p), "head-direction", condition) for p in pairs}
        found[condition] = Swaps(intact, swapped)
    return HeadDirection(sentence, setup.model, morphemes, found)
