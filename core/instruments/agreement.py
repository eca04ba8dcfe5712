"""Agreement in a typed sentence: which of the listed forms does each layer prefer?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import languages
from ..engine.checkpoints import label
from ..errors import SentenceError, quoted
from ..options import LENSES, SCORINGS, Setup, check_choice
from ..text.findings import Finding, percent
from ..text.slots import FORMS_SYNTAX, Slot, parse_slot
from ..text.words import Word, normalise
from ..treebanks import library
from .answers import answer, check_size
from .forms import EARLY_LEAD, FILLERS, FormScores, score_forms, shares
from .reading import Seen, check_script, seen


@dataclass(frozen=True)
class Preferences:
    scores: FormScores
    seen: Seen


@dataclass(frozen=True)
class Agreement:
    sentence: str  # as typed
    model: str
    scores: FormScores
    seen: Seen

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
        """sentence, layer, form, logprob, share, pieces, score, scoring."""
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
        return pd.DataFrame(rows)

    @property
    def finding(self) -> Finding:
        forms, last = self.scores.forms, shares(self._scores)[-1]
        said = Finding("In {}, {} ", [label(self.model), forms[0].text])
        if self.ahead_from is None:
            leader = int(np.argmax(last))
            ending = "does not end up ahead: the last layer gives {} a share of {}."
            return said.then(ending, forms[leader].text, percent(last[leader]))
        if self._ahead[0]:
            said = said.then("ends with a share of {}." + EARLY_LEAD, percent(last[0]))
            regained = " It loses that lead on the way, and has it again from {} on."
            return said.then(regained, f"layer {self.ahead_from}") if self.ahead_from else said
        ending = "stays ahead from {} on, and ends with a share of {}."
        return said.then(ending, f"layer {self.ahead_from}", percent(last[0]))

    @property
    def _scores(self) -> NDArray[np.float64]:
        """[layer, form]."""
        return np.array([form.scores for form in self.scores.forms]).T

    @property
    def _ahead(self) -> NDArray[np.bool]:
        return self._scores[:, 0] > self._scores[:, 1:].max(1)  # type: ignore[no-any-return]


def agreement(
    sentence: str,
    *,
    model: str | None = None,
    lang: str = "en",
    lens: str = "raw",
    scoring: str = "auto",
    device: str | None = None,
    precision: str = "exact",
) -> Agreement:
    """Each form's score at every layer: `The keys [are|is] here.`, the expected one first."""
    setup = Setup.of(model, lang, device, precision)
    check_choice("Lens", lens, LENSES)
    check_choice("Scoring", scoring, SCORINGS)
    check_size(sentence)
    slot = parse_slot(sentence)
    if not slot.forms:
        raise SentenceError(
            f"{quoted(sentence)} has a blank, and agreement compares listed forms. "
            f"Write it like this: {FORMS_SYNTAX}"
        )
    check_script(setup, str(slot), any_language=True)

    def compute() -> Preferences:
        from ..lenses.library import readout

        (scores,) = score_forms(setup, [slot], readout(setup, lens), scoring, FILLERS, typed=True)
        return Preferences(scores, seen(setup.load().vocabulary, slot.filled(slot.forms[0])[0]))

    found = answer(Preferences, setup, (slot, scoring), compute, lens=lens)
    return Agreement(sentence, setup.model, found.scores, found.seen)


def propose(word: str, lang: str = "en") -> str | None:
    """The word in the opposite number, where the language's morphology knows it."""
    return library.morphology_to_hand(languages.get(lang)).opposite_number(normalise(word))


def with_forms(text: str, word: Word, other: str) -> str:
    """A plain sentence in the typed syntax, with one of its words set against another form."""
    return str(Slot(text[: word.start], (word.text, other), text[word.end :]))
