"""Turning forms and sentences into masked inputs, by Kauf and Ivanova's (2023) definition."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from ..errors import SentenceError, quoted
from ..text.slots import Slot
from ..text.words import split_words
from .vocabulary import Vocabulary

_UNKNOWN, _ALIKE = "form not in the vocabulary", "forms that the model cannot tell apart"


class Cloze(NamedTuple):
    """A masked input, and the position to read."""

    ids: tuple[int, ...]
    position: int


class Term(NamedTuple):
    """The log-probability of one piece at one cloze. A score is a sum of these."""

    cloze: Cloze
    piece: int


def form_terms(vocabulary: Vocabulary, slot: Slot, form: str) -> list[Term]:
    """Each piece that the form has in the filled sentence, with it and the later ones masked."""
    text, span = slot.filled(form)
    encoded = vocabulary.encode(text, [span])
    terms = _left_to_right(vocabulary, encoded.ids, encoded.spans[0])
    if not terms or any(term.piece == vocabulary.unknown for term in terms):
        raise SentenceError(
            f"The form {quoted(form)} has characters that this model's vocabulary lacks, so it "
            "cannot be scored. Use another form, or a model for its language.",
            _UNKNOWN,
        )
    return terms


def listed_terms(vocabulary: Vocabulary, slot: Slot) -> list[list[Term]]:
    """The terms of each listed form, provided that the model can tell the forms apart."""
    scores = [form_terms(vocabulary, slot, form) for form in slot.forms]
    for (one, first), (other, second) in combinations(zip(slot.forms, scores, strict=True), 2):
        if first == second:
            raise SentenceError(
                f"This model cannot tell {quoted(one)} from {quoted(other)}: its tokenizer drops "
                "the capitals or accents that differ. Use a cased model.",
                _ALIKE,
            )
    return scores


def sentence_terms(vocabulary: Vocabulary, text: str) -> list[Term]:
    """Pseudo-log-likelihood: every word scored as a form."""
    encoded = vocabulary.encode(text, [word.span for word in split_words(text)])
    terms: list[Term] = []
    scored = 0  # a piece that straddles two words counts once
    for span in encoded.spans:
        terms += _left_to_right(vocabulary, encoded.ids, range(max(span.start, scored), span.stop))
        scored = max(scored, span.stop)
    return terms


def sentence_pair_terms(
    vocabulary: Vocabulary, good: str, bad: str
) -> tuple[list[Term], list[Term]]:
    """Both sentences' terms, provided that the model reads what differs between them."""
    first, second = sentence_terms(vocabulary, good), sentence_terms(vocabulary, bad)
    unknown = [sum(term.piece == vocabulary.unknown for term in side) for side in (first, second)]
    if unknown[0] != unknown[1]:
        raise SentenceError(f"{quoted(good)} or its pair has an unknown piece.", _UNKNOWN)
    if first == second:
        raise SentenceError(f"{quoted(good)} reads the same as its pair.", _ALIKE)
    return first, second


def blank(vocabulary: Vocabulary, slot: Slot) -> Cloze:
    """The slot as one mask. It is cut from a filled sentence, so that no stray piece appears."""
    text, span = slot.filled(slot.forms[0] if slot.forms else "a")
    encoded = vocabulary.encode(text, [span])
    ids, place = encoded.ids, encoded.spans[0]
    return Cloze((*ids[: place.start], vocabulary.mask, *ids[place.stop :]), place.start)


def one_entry(vocabulary: Vocabulary, slot: Slot, form: str) -> int:
    """The form as a single vocabulary entry, which for a split form is the unknown one."""
    pieces = _pieces_in_place(vocabulary, slot, form)
    if len(pieces) == 1:
        return pieces[0]
    if vocabulary.unknown is None:
        raise SentenceError(f"The form {quoted(form)} is not one piece.", _UNKNOWN)
    return vocabulary.unknown


def whole_word(vocabulary: Vocabulary, slot: Slot, piece: int) -> str | None:
    """The word that a piece spells on its own in the slot, or None for a fragment."""
    word = vocabulary.text(piece)
    try:
        return word if _pieces_in_place(vocabulary, slot, word) == [piece] else None
    except SentenceError:  # spelt in several pieces, it overran the model's length
        return None


def _pieces_in_place(vocabulary: Vocabulary, slot: Slot, form: str) -> list[int]:
    text, span = slot.filled(form)
    encoded = vocabulary.encode(text, [span])
    return [encoded.ids[position] for position in encoded.spans[0]]


def _left_to_right(vocabulary: Vocabulary, ids: Sequence[int], span: range) -> list[Term]:
    return [
        Term(Cloze((*ids[:i], *[vocabulary.mask] * (span.stop - i), *ids[span.stop :]), i), ids[i])
        for i in span
    ]
