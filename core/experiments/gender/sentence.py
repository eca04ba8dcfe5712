"""Gender in a typed sentence: a masculine and a feminine completion, compared at each layer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from ...base.errors import CorpusError
from ...base.model_names import label
from ...engine.setup import ModelSource, Setup
from ...figures.base import (
    GENDER_COLOURS,
    GENDER_SIGNS,
)
from ...figures.curves import Line
from ...languages import Morphology
from ...text.findings import Finding, joined, percent
from ...text.slots import BLANK_SYNTAX, Slot, parse_slot
from ..shared import lexicons
from ..shared.answers import answered, check_size
from ..shared.forms import early_lead
from ..shared.listed_genders import LISTED_SYNTAX, check_slot, masculine_first, takes_a_blank
from ..shared.options import check_options, lens_notes
from ..shared.reading import Seen, check_script, seen
from ..shared.typed import CurveAnswer, instrument
from .completions import GENDERS, Completions, complete

_ASSUMED = " Their genders are not known here: {} is only assumed to be the masculine one."
_NO_VERDICT = (
    "No verdict: {} expects words such as {} here, and no pair of genders clearly fits. "
    "List two forms to compare, in square brackets."
)


@dataclass(frozen=True)
class Completed:
    completions: Completions
    seen: Seen
    assumed: bool  # whether listed forms have their genders from their order, and not as words


@dataclass(frozen=True, repr=False)
class Gender(CurveAnswer):
    completions: Completions
    seen: Seen
    assumed: bool
    lens: str = "raw"

    VALUE, AXIS = "share", "Share of the two"

    @property
    def equal_pieces(self) -> bool:
        return self.completions.scores.equal_pieces

    @property
    def has_verdict(self) -> bool:
        return not np.isnan(self.completions.shares[-1]).any()

    @property
    def table(self) -> pd.DataFrame:
        """sentence, layer, gender, word, probability, share, pieces, score, scoring, gender_from,
        model, readout.

        `share` is the softmax of `score`. Where there is no verdict, it and `word` are empty.
        """
        found = self.completions
        has_words = any(one.word for pair in found.layers for one in pair)
        rows = [
            {
                "sentence": self.sentence,
                "layer": layer,
                "gender": gender,
                "word": one.word,
                "probability": float(one.probability) if has_words else np.nan,
                "share": share,
                "pieces": one.pieces,
                "score": np.nan if one.score is None else one.score,
                "scoring": (found.scores.scoring or "form") if one.word else "",
                "gender_from": "order" if self.assumed else "word" if one.word else "",
            }
            for layer, (pair, shares) in enumerate(zip(found.layers, found.shares, strict=True))
            for gender, one, share in zip(GENDERS, pair, shares, strict=True)
        ]
        return pd.DataFrame(rows).assign(model=self.model, readout=self.lens)

    @property
    def lines(self) -> list[Line]:
        """Each is named by its word, if every layer has the same, and by its gender, if known."""
        lines = []
        for gender, rows in self.table.groupby("gender", sort=False):
            words, sign = rows["word"].unique(), GENDER_SIGNS[str(gender)]
            name = words[0] if len(words) == 1 and words[0] else str(gender)
            lines.append(
                Line(name if self.assumed else f"{sign} {name}", rows, GENDER_COLOURS[str(gender)])
            )
        return lines

    @property
    def notes(self) -> list[str]:
        said = self.completions.scores.notes(self.model, self.seen.is_causal)
        said += self.seen.notes(self.model)
        if fillers := [f"{x.text} ({percent(x.probability)})" for x in self.completions.fillers]:
            said.append(f"{label(self.model)}'s likeliest one-piece fillers: {', '.join(fillers)}.")
        return [*said, *lens_notes(self.lens)]

    @property
    def finding(self) -> Finding:
        if not self.has_verdict:
            likeliest = (filler.text for filler in self.completions.fillers[:3])
            return Finding(_NO_VERDICT, label(self.model), ", ".join(likeliest))
        last = self.completions.shares[-1]
        won = int(np.argmax(last))
        winner, loser = (self.completions.layers[-1][index].word for index in (won, 1 - won))
        gender = "" if self.assumed else f"the {GENDERS[won]} "
        said = Finding(f"{{}} ends on {gender}{{}}", label(self.model), winner)
        said = said.then(", with a share of {}", percent(last[won]))
        said = said.then(" against {}.", loser) if loser else said.then(".")
        if self.assumed:
            said = said.then(_ASSUMED, self.completions.layers[-1][0].word)
        if (fillers := self.completions.fillers) and fillers[0].text not in (winner, loser):
            how = " in the whole sentence" if self.seen.is_causal else ""
            said = said.then(f" Its own first choice there{how} is {{}}.", fillers[0].text)
        ahead = self.completions.shares[:, won] > 0.5
        return (
            joined([said, early_lead(ahead, self.seen.is_causal)], "")
            if ahead[0] and ahead[-1]
            else said
        )


@instrument
def gender(
    sentences: list[str],
    *,
    model: ModelSource = None,
    lang: str = "en",
    protocol: str = "default",
    lens: str = "raw",
    scoring: str = "auto",
    device: str | None = None,
    precision: str = "exact",
) -> list[Gender]:
    """Complete a blank (`___`) in both genders, or compare two listed forms, in either order.

    The answer has `table`, `finding` and `chart()`.
    """
    setup = Setup.of(model, lang, device, precision)
    check_options(protocol, lens, scoring)
    language, slots = setup.language, [_slot(setup, sentence) for sentence in sentences]

    def with_words(
        morphology: Callable[[], Morphology], treebanks: list[str] | None
    ) -> list[Completed]:
        def question(slot: Slot) -> object:
            # The paper's protocol is a way to read a blank.
            return slot, "default" if slot.forms else protocol, scoring, treebanks

        def compute(batch: Sequence[Slot]) -> list[Completed]:
            words = morphology()
            ordered, known = zip(*(masculine_first(slot, words) for slot in batch), strict=True)
            found = complete(setup, words, ordered, protocol, lens, scoring, typed=True)
            return [
                Completed(one, _as_filled(setup, slot, one), not is_known)
                for slot, one, is_known in zip(batch, found, known, strict=True)
            ]

        return answered(Completed, setup, slots, compute, question, lens=lens)

    try:
        found = with_words(partial(lexicons.morphology, language), lexicons.own_treebanks(language))
    except CorpusError:
        if not all(slot.forms for slot in slots):
            raise
        found = with_words(lambda: language.morphology, None)  # listed forms can do without them
    return [
        Gender(sentence, setup.model, one.completions, one.seen, one.assumed, lens)
        for sentence, one in zip(sentences, found, strict=True)
    ]


def _slot(setup: Setup, sentence: str) -> Slot:
    check_size(sentence)
    slot = parse_slot(sentence, BLANK_SYNTAX if takes_a_blank(setup.language) else LISTED_SYNTAX)
    check_script(setup, str(slot), any_language=bool(slot.forms))
    check_slot(sentence, slot, setup.language)
    return slot


def _as_filled(setup: Setup, slot: Slot, found: Completions) -> Seen:
    word = found.layers[-1][int(np.argmax(found.shares[-1]))].word or "…"
    return seen(setup, slot.filled(word)[0])
