"""Agreement in a typed sentence: which of the listed forms does each layer prefer?"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ... import languages
from ...base.errors import SentenceError, quoted
from ...base.model_names import label
from ...engine.setup import ModelSource, Setup
from ...figures.base import (
    GREY,
    PALETTE,
)
from ...figures.curves import Line
from ...figures.grids import word_grid
from ...figures.view import View
from ...text.findings import Finding, joined, percent
from ...text.slots import FORMS_SYNTAX, Slot, parse_slot
from ...text.words import Word, normalise
from ..shared import lexicons
from ..shared.answers import answered, check_size
from ..shared.forms import FILLERS, FormScores, early_lead, score_forms, shares
from ..shared.options import check_options, lens_notes
from ..shared.reading import Seen, check_script, seen
from ..shared.typed import CurveAnswer, about, instrument


@dataclass(frozen=True)
class Preferences:
    scores: FormScores
    seen: Seen


@dataclass(frozen=True, repr=False)
class Agreement(CurveAnswer):
    scores: FormScores
    seen: Seen
    lens: str = "raw"

    VALUE, AXIS = "share", "Share of the probability"

    @property
    def ahead_from(self) -> int | None:
        """The layer from which the expected form stays strictly ahead, if it ends up ahead."""
        behind = np.flatnonzero(~self._ahead)
        first = int(behind[-1]) + 1 if len(behind) else 0
        return first if first < len(self._ahead) else None

    @property
    def equal_pieces(self) -> bool:
        return self.scores.equal_pieces

    @property
    def table(self) -> pd.DataFrame:
        """sentence, layer, form, logprob, share, pieces, score, scoring, model, readout."""
        rows = [
            {
                "sentence": self.sentence,
                "layer": layer,
                "form": form.text,
                "logprob": form.logprobs[layer],
                "share": share,
                "pieces": len(form.pieces),
                "score": form.scores[layer],
                "scoring": self.scores.scoring,
            }
            for layer, by_form in enumerate(shares(self._scores))
            for form, share in zip(self.scores.forms, by_form, strict=True)
        ]
        return pd.DataFrame(rows).assign(model=self.model, readout=self.lens)

    @property
    def lines(self) -> list[Line]:
        forms = zip(self.table.groupby("form", sort=False), cycle(PALETTE))
        return [Line(str(form), rows, colour) for (form, rows), colour in forms]

    @property
    def chance(self) -> float:
        return 1 / len(self.scores.forms)

    @property
    def marked_layer(self) -> int | None:
        return self.ahead_from or None

    @property
    def notes(self) -> list[str]:
        return [
            *self.scores.notes(self.model, self.seen.is_causal),
            *self.seen.notes(self.model),
            *lens_notes(self.lens),
        ]

    def fillers(self) -> View:
        """Each layer's likeliest single pieces in the forms' place."""
        rows = [
            (self.sentence, layer, rank, filler.text, filler.probability, filler.whole)
            for layer, ranked in enumerate(self.scores.fillers)
            for rank, filler in enumerate(ranked, 1)
        ]
        cells = pd.DataFrame(
            rows, columns=["sentence", "layer", "rank", "word", "probability", "whole"]
        )
        cells = cells.assign(model=self.model, readout=self.lens)
        listed = dict(zip((form.text for form in self.scores.forms), cycle(PALETTE)))
        colours = cells["word"].map(listed).where(cells["whole"]).fillna(GREY)
        letters = cells["word"].str.removeprefix("##")
        shown = cells["word"].mask(~cells["whole"] & letters.map(str.isalnum), "…" + letters)
        figure = word_grid(cells, list(shown), list(colours))
        context = ", from the words before" if self.seen.is_causal else ""
        title = f"{label(self.model)}'s likeliest one-piece fillers{context} (… is a fragment)"
        return View(title, about([self]), figure)

    @property
    def finding(self) -> Finding:
        forms, last = self.scores.forms, shares(self._scores)[-1]
        said = Finding("In {}, {} ", label(self.model), forms[0].text)
        if self.ahead_from is None:
            leader = int(np.argmax(last))
            if leader == 0:
                return said.then("does not end up ahead: the last layer has a tie.")
            ending = "does not end up ahead: the last layer gives {} a share of {}."
            return said.then(ending, forms[leader].text, percent(last[leader]))
        if self._ahead[0]:
            said = said.then("ends with a share of {}.", percent(last[0]))
            return joined([said, early_lead(self._ahead, self.seen.is_causal)], "")
        ending = "stays ahead from {} on, and ends with a share of {}."
        return said.then(ending, f"layer {self.ahead_from}", percent(last[0]))

    @property
    def _scores(self) -> NDArray[np.float64]:
        """[layer, form]."""
        return np.array([form.scores for form in self.scores.forms]).T

    @property
    def _ahead(self) -> NDArray[np.bool]:
        return self._scores[:, 0] > self._scores[:, 1:].max(1)  # type: ignore[no-any-return]


@instrument
def agreement(
    sentences: list[str],
    *,
    model: ModelSource = None,
    lang: str = "en",
    protocol: str = "default",
    lens: str = "raw",
    scoring: str = "auto",
    device: str | None = None,
    precision: str = "exact",
) -> list[Agreement]:
    """Each form's score at every layer: `The keys [are|is] here.`, the expected one first.

    The answer has `table`, `finding` and `chart()`.
    """
    setup = Setup.of(model, lang, device, precision)
    check_options(protocol, lens, scoring)
    how = "entries" if protocol == "paper" and scoring != "sentence" else scoring
    slots = [_slot(setup, sentence) for sentence in sentences]

    def compute(batch: Sequence[Slot]) -> list[Preferences]:
        from ...readouts.lenses.library import readout

        scored = score_forms(setup, batch, readout(setup, lens), how, FILLERS, typed=True)
        return [
            Preferences(scores, seen(setup, slot.filled(slot.forms[0])[0]))
            for slot, scores in zip(batch, scored, strict=True)
        ]

    found = answered(Preferences, setup, slots, compute, lambda slot: (slot, how), lens=lens)
    return [
        Agreement(sentence, setup.model, one.scores, one.seen, lens)
        for sentence, one in zip(sentences, found, strict=True)
    ]


def _slot(setup: Setup, sentence: str) -> Slot:
    check_size(sentence)
    slot = parse_slot(sentence)
    if not slot.forms:
        raise SentenceError(
            f"{quoted(sentence)} has a blank, and agreement compares listed forms. "
            f"Write it like this: {FORMS_SYNTAX}"
        )
    check_script(setup, str(slot), any_language=True)
    return slot


def propose(word: str, lang: str = "en") -> str | None:
    """The word in the opposite number, where the language's morphology knows it."""
    return lexicons.morphology_to_hand(languages.get(lang)).opposite_number(normalise(word))


def with_forms(text: str, word: Word, other: str) -> str:
    """A plain sentence in the typed syntax, with one of its words set against another form."""
    return str(Slot(text[: word.start], (word.text, other), text[word.end :]))
