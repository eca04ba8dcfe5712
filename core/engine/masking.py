"""Turning forms and sentences into masked inputs, by Kauf and Ivanova's (2023) definition."""

from collections.abc import Sequence
from itertools import combinations, groupby
from typing import NamedTuple

from ..base.errors import SentenceError, quoted
from ..base.sampling import draw
from ..text.slots import Slot
from ..text.words import Span, is_unspaced, split_finely, split_words
from .corruption import HIDDEN_SHARE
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


class Compared(NamedTuple):
    """Listed forms, each with its own terms and with those that it is compared by."""

    scoring: str  # form or sentence
    own: list[list[Term]]
    terms: list[list[Term]]


def compared(vocabulary: Vocabulary, slot: Slot, scoring: str = "auto") -> Compared:
    """A form with fewer pieces has fewer chances to lose, so `auto` compares forms on their own
    only where they fill the same masks. Otherwise it compares the whole sentences.
    """
    own = listed_terms(vocabulary, slot)
    same_masks = len({terms[0].cloze for terms in own}) == 1
    if scoring == "form" or (scoring == "auto" and same_masks):
        return Compared("form", own, own)
    sentences = [sentence_terms(vocabulary, slot.filled(form)[0]) for form in slot.forms]
    return Compared("sentence", own, sentences)


def word_terms(vocabulary: Vocabulary, text: str, span: Span) -> list[Term]:
    """Each piece that the span touches, with it and the later ones masked."""
    encoded = vocabulary.encode(text, [span])
    return _left_to_right(vocabulary, encoded.ids, encoded.spans[0])


def form_terms(vocabulary: Vocabulary, slot: Slot, form: str) -> list[Term]:
    """The form's terms in the filled sentence, provided that the model can spell it."""
    terms = word_terms(vocabulary, *slot.filled(form))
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
    """Pseudo-log-likelihood: every word scored as a form.

    As in the published scores, masking also stops where the tokenizer ends a word: BERT reads
    "aren't" as three. In a script without spaces each piece is a word.
    """
    encoded = vocabulary.encode(text, [word.span for word in split_finely(text)])
    terms: list[Term] = []
    scored = 0  # a piece that straddles two words counts once
    for span in encoded.spans:
        unscored = range(max(span.start, scored), span.stop)
        for _, group in groupby(unscored, encoded.words.__getitem__):
            word = list(group)
            terms += _left_to_right(vocabulary, encoded.ids, range(word[0], word[-1] + 1))
        scored = max(scored, span.stop)
    return terms


def compared_sentences(vocabulary: Vocabulary, good: str, bad: str) -> Compared:
    """Two sentences as wholes, provided that the model reads what differs between them."""
    first, second = sentence_terms(vocabulary, good), sentence_terms(vocabulary, bad)
    unknown = [sum(term.piece == vocabulary.unknown for term in side) for side in (first, second)]
    if unknown[0] != unknown[1]:
        raise SentenceError(f"{quoted(good)} or its pair has an unknown piece.", _UNKNOWN)
    if first == second:
        raise SentenceError(f"{quoted(good)} reads the same as its pair.", _ALIKE)
    return Compared("sentence", [first, second], [first, second])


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
    if is_unspaced(word):
        return word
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


def some_words(vocabulary: Vocabulary, text: str, turn: int) -> tuple[list[int], list[int]]:
    """As a form is scored: a word is masked from one of its pieces on, and that piece is read."""
    encoded = vocabulary.encode(text, [word.span for word in split_words(text)])
    ids, read = list(encoded.ids), set()
    for number, span in enumerate(encoded.spans):
        lot = draw("lens", turn, number) / HIDDEN_SHARE
        if lot < 1 and span and vocabulary.unknown not in encoded.ids[span.start : span.stop]:
            first = span[int(lot * len(span))]
            ids[first : span.stop] = [vocabulary.mask] * (span.stop - first)
            read.add(first)
    return ids, sorted(read)
