"""Agreement in a typed sentence: which of the listed forms does each layer prefer?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import languages
from ..errors import SentenceError, quoted
from ..options import LENSES, Setup, check_choice
from ..text.slots import FORMS_SYNTAX, Slot, parse_slot
from ..text.words import Word, normalise
from ..treebanks import library
from .answers import answer, check_size
from .reading import Filler, Seen, check_script, compact, named_fillers, seen

FILLERS = 5
LENGTH_CAVEAT = "Below the last layer, the one with fewer pieces can lead whatever the grammar."


@dataclass(frozen=True)
class Form:
    text: str
    pieces: list[str]
    logprobs: list[float]  # by layer


@dataclass(frozen=True)
class FormScores:
    forms: list[Form]
    fillers: list[list[Filler]]  # [layer, rank]: the likeliest single pieces
    seen: Seen


@dataclass(frozen=True)
class Agreement:
    sentence: str  # as typed
    model: str
    scores: FormScores

    @property
    def ahead_from(self) -> int | None:
        """The layer from which the expected form stays strictly ahead, if it ends up ahead."""
        expected, *others = (np.array(form.logprobs) for form in self.scores.forms)
        behind = np.flatnonzero(expected <= np.max(others, axis=0))
        first = int(behind[-1]) + 1 if len(behind) else 0
        return first if first < len(expected) else None

    @property
    def equal_pieces(self) -> bool:
        return len({len(form.pieces) for form in self.scores.forms}) == 1

    @property
    def table(self) -> pd.DataFrame:
        """sentence, layer, form, logprob, share, pieces."""
        forms = self.scores.forms
        logprobs = np.array([form.logprobs for form in forms]).T
        shares = np.exp(logprobs - np.logaddexp.reduce(logprobs, axis=1, keepdims=True))
        rows = [
            (
                self.sentence,
                layer,
                form.text,
                logprobs[layer, i],
                shares[layer, i],
                len(form.pieces),
            )
            for layer in range(len(logprobs))
            for i, form in enumerate(forms)
        ]
        return pd.DataFrame(
            rows, columns=["sentence", "layer", "form", "logprob", "share", "pieces"]
        )


def agreement(
    sentence: str,
    *,
    model: str | None = None,
    lang: str = "en",
    lens: str = "raw",
    device: str | None = None,
    precision: str = "exact",
) -> Agreement:
    """Each form's score at every layer: `The keys [are|is] here.`, the expected one first."""
    setup = Setup.of(model, lang, device, precision)
    check_choice("Lens", lens, LENSES)
    check_size(sentence)
    slot = parse_slot(sentence)
    if not slot.forms:
        raise SentenceError(
            f"{quoted(sentence)} has a blank, and agreement compares listed forms. "
            f"Write it like this: {FORMS_SYNTAX}"
        )
    check_script(setup, str(slot), any_language=True)
    scores = answer(FormScores, setup, (slot, lens), lambda: _score(setup, slot, lens))
    return Agreement(sentence, setup.model, scores)


def propose(word: str, lang: str = "en") -> str | None:
    """The word in the opposite number, where the language's morphology knows it."""
    return library.morphology_to_hand(languages.get(lang)).opposite_number(normalise(word))


def with_forms(text: str, word: Word, other: str) -> str:
    """A plain sentence in the typed syntax, with one of its words set against another form."""
    return str(Slot(text[: word.start], (word.text, other), text[word.end :]))


def _score(setup: Setup, slot: Slot, lens: str) -> FormScores:
    from ..engine import masking, scoring
    from ..lenses.library import readout

    model = setup.load()
    vocabulary = model.vocabulary
    terms = masking.listed_terms(vocabulary, slot)
    reading = scoring.read(
        model, terms, [masking.blank(vocabulary, slot)], FILLERS, readout(setup, lens)
    )
    forms = [
        Form(text, vocabulary.pieces([term.piece for term in its]), compact(scores))
        for text, its, scores in zip(slot.forms, terms, reading.scores, strict=True)
    ]
    fillers = named_fillers(vocabulary, slot, reading.fillers[0])
    return FormScores(forms, fillers, seen(vocabulary, slot.filled(slot.forms[0])[0]))
