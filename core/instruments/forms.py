"""Listed forms and a slot's likeliest fillers, at every layer. Agreement and gender share them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..errors import SentenceError, quoted
from ..options import Setup
from ..text.findings import Finding
from ..text.slots import Slot
from .reading import Filler, compact, named_fillers

if TYPE_CHECKING:
    from ..engine.masking import Compared
    from ..engine.scoring import Readout

FILLERS = 5
# Whole sentences take a pass for each piece, so the work grows with the square of their length.
MOST_TYPED_PIECES = 100  # with two forms
EARLY_LEAD = (
    " It already leads at layer 0, which sees no context, so frequency or length may be the cause."
)
_WHOLE_SENTENCES = "In {}, the forms differ in pieces ({}), so the whole sentences are compared."
_FORMS_ALONE = "In {}, the forms differ in pieces ({}), and the shorter can win at any layer."
_EARLY_LENGTH = " In the early layers the shorter one can still lead, whatever the grammar."


@dataclass(frozen=True)
class Form:
    text: str
    pieces: list[str]
    logprobs: list[float]  # its own, by layer
    scores: list[float]  # what is compared: the same, or the whole sentence's


@dataclass(frozen=True)
class FormScores:
    forms: list[Form]
    scoring: str  # form or sentence; empty for a blank
    fillers: list[list[Filler]]  # [layer, rank]: the likeliest single pieces

    @property
    def equal_pieces(self) -> bool:
        return len({len(form.pieces) for form in self.forms}) <= 1

    def note_on_pieces(self, model: str) -> Finding | None:
        if self.equal_pieces:
            return None
        values = [model, " | ".join(" ".join(form.pieces) for form in self.forms)]
        if self.scoring == "form":
            return Finding(_FORMS_ALONE, values)
        return Finding(_WHOLE_SENTENCES + _EARLY_LENGTH, values)


def shares(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """The softmax of scores [layer, form]. A layer at which every score is -inf has none."""
    with np.errstate(invalid="ignore"):
        return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


def score_forms(
    setup: Setup,
    slots: Sequence[Slot],
    readout: "Readout",
    scoring: str = "auto",
    fillers: int = 0,
    typed: bool = False,
) -> list[FormScores]:
    """Each slot's forms, if it has any, and so many of its fillers. A `typed` one has a limit."""
    from ..engine import masking
    from ..engine.scoring import read

    model = setup.load()
    vocabulary = model.vocabulary
    compared = [
        masking.compared(vocabulary, slot, scoring) if slot.forms else masking.Compared("", [], [])
        for slot in slots
    ]
    if typed:
        for slot, one in zip(slots, compared, strict=True):
            _check_work(slot, one)
    sums = [terms for one in compared for terms in chain(*zip(one.own, one.terms, strict=True))]
    blanks = [masking.blank(vocabulary, slot) for slot in slots if fillers]
    reading = read(model, sums, blanks, fillers, readout)
    totals = iter(compact(reading.scores))  # each form's own, and then what is compared
    found = []
    for index, (slot, one) in enumerate(zip(slots, compared, strict=True)):
        forms = [
            Form(text, vocabulary.pieces([term.piece for term in own]), next(totals), next(totals))
            for text, own in zip(slot.forms, one.own, strict=True)
        ]
        named = named_fillers(vocabulary, slot, reading.fillers[index]) if fillers else []
        found.append(FormScores(forms, one.scoring, named))
    return found


def _check_work(slot: Slot, compared: "Compared") -> None:
    pieces = [len(terms) for terms in compared.terms]
    if compared.scoring == "sentence" and sum(n * n for n in pieces) > 2 * MOST_TYPED_PIECES**2:
        raise SentenceError(
            f"{quoted(slot)} has {max(pieces)} pieces and {len(pieces)} forms, too much to "
            f"compare as whole sentences: the limit is {MOST_TYPED_PIECES} pieces with two forms. "
            "Shorten it, compare the forms alone (--scoring form), or run it as a file."
        )
