"""Listed forms and a slot's likeliest fillers, at every layer. Agreement and gender share them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ...base.errors import SentenceError, quoted
from ...base.model_names import label
from ...engine.setup import Setup
from ...text.direction import isolated
from ...text.findings import Caution, Finding
from ...text.slots import Slot
from .reading import Filler, compact, named_fillers

if TYPE_CHECKING:
    from ...engine.readouts import Readout
    from ...engine.scorer import Compared

FILLERS = 5
# Whole sentences take a pass for each piece, so the work grows with the square of their length.
MOST_TYPED_PIECES = 100  # with two forms
_EARLY_LEAD = (
    " It already leads at layer 0, which sees {}, so frequency or length may be the cause."
)
_WHOLE_SENTENCES = "In {}, the forms differ in pieces ({}), so the whole sentences are compared."
_LATER_WORDS = (
    "{} reads the whole sentence once with each form, and the likelier sentence wins. So a later "
    "word can decide, by being more expected after one form."
)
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

    def notes(self, model: str, is_causal: bool) -> list[str]:
        if self.equal_pieces:
            return (
                [_LATER_WORDS.format(label(model))] if is_causal and self.scoring != "form" else []
            )
        values = label(model), " | ".join(isolated(" ".join(form.pieces)) for form in self.forms)
        if self.scoring == "form":
            return [Caution(_FORMS_ALONE.format(*values))]
        return [_WHOLE_SENTENCES.format(*values) + _EARLY_LENGTH]


def shares(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """The softmax of scores [layer, form]. A layer at which every score is -inf has none."""
    with np.errstate(invalid="ignore"):
        return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


def early_lead(ahead: NDArray[np.bool], is_causal: bool) -> Finding:
    """Of a form that is ahead at the first layer and the last."""
    said = Finding(_EARLY_LEAD.format("only the piece before" if is_causal else "no context"))
    behind = np.flatnonzero(~ahead)
    if not len(behind):
        return said
    if behind[-1] == len(ahead) - 2:
        return said.then(" It loses that lead on the way, and has it again only at the last layer.")
    regained = " It loses that lead on the way, and has it again from {} on."
    return said.then(regained, f"layer {behind[-1] + 1}")


def score_forms(
    setup: Setup,
    slots: Sequence[Slot],
    readout: "Readout",
    scoring: str = "auto",
    fillers: int = 0,
    typed: bool = False,
) -> list[FormScores]:
    """Each slot's forms, if it has any, and so many of its fillers. A `typed` one has a limit."""
    scorer = setup.load().scorer
    compared = [scorer.compare(slot, scoring) for slot in slots]
    if typed and not scorer.network.is_causal:  # that takes one pass for a sentence
        for slot, one in zip(slots, compared, strict=True):
            _check_work(slot, one)
    totals, likeliest = scorer.read(compared, slots if fillers else [], fillers, readout)
    each_form = iter(compact(totals))
    found = []
    for index, (slot, one) in enumerate(zip(slots, compared, strict=True)):
        forms = [
            Form(text, scorer.vocabulary.pieces([term.piece for term in own]), *next(each_form))
            for text, own in zip(slot.forms, one.own, strict=True)
        ]
        named = named_fillers(scorer, slot, likeliest[index]) if fillers else []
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
