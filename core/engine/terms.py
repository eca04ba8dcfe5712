"""From forms and sentences to the log-probabilities that add up to their scores."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import chain, combinations, groupby
from typing import NamedTuple

from ..base.errors import SentenceError, quoted
from ..text.slots import Slot
from ..text.words import Span, is_unspaced, split_finely
from .vocabulary import Encoded, Vocabulary

_UNKNOWN, _ALIKE = "form not in the vocabulary", "forms that the model cannot tell apart"


class Cloze(NamedTuple):
    """An input, and the position whose state predicts a piece."""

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


class Terms(ABC):
    """What both kinds of model share. They differ in how a piece is hidden from them."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    @abstractmethod
    def cloze(self, ids: tuple[int, ...], span: range, position: int) -> Cloze:
        """What predicts the piece at a position, among a word's `span`."""

    @abstractmethod
    def gap(self, ids: tuple[int, ...], span: range) -> Cloze:
        """What predicts one piece in the place of a word."""

    @abstractmethod
    def forms_suffice(self, own: Sequence[Sequence[Term]]) -> bool:
        """Whether it is fair to compare these forms without the rest of their sentences."""

    @abstractmethod
    def some_predictions(self, text: str, turn: int) -> tuple[list[int], list[int]]:
        """An input to fit a lens on, and some positions at which a piece is predicted in it."""

    def compared(self, slot: Slot, scoring: str = "auto") -> Compared:
        own = self.listed(slot)
        if scoring == "form" or (scoring == "auto" and self.forms_suffice(own)):
            return Compared("form", own, own)
        return Compared("sentence", own, [self.sentence(slot.filled(x)[0]) for x in slot.forms])

    def word(self, text: str, span: Span) -> list[Term]:
        """Each piece that the span touches."""
        encoded = self.vocabulary.encode(text, [span])
        return self._left_to_right(encoded.ids, encoded.spans[0])

    def form(self, slot: Slot, form: str) -> list[Term]:
        """The form's terms in the filled sentence, provided that the model can spell it."""
        terms = self.word(*slot.filled(form))
        if not terms or any(term.piece == self.vocabulary.unknown for term in terms):
            raise SentenceError(
                f"The form {quoted(form)} has characters that this model's vocabulary lacks, so it "
                "cannot be scored. Use another form, or a model for its language.",
                _UNKNOWN,
            )
        return terms

    def listed(self, slot: Slot) -> list[list[Term]]:
        """The terms of each listed form, provided that the model can tell the forms apart."""
        scores = [self.form(slot, form) for form in slot.forms]
        for (one, first), (other, second) in combinations(zip(slot.forms, scores, strict=True), 2):
            if first == second:
                raise SentenceError(
                    f"This model cannot tell {quoted(one)} from {quoted(other)}: its tokenizer "
                    "drops the capitals or accents that differ. Use a cased model.",
                    _ALIKE,
                )
        return scores

    def by_word(self, encoded: Encoded) -> list[list[Term]]:
        """The terms of each span. A piece that straddles two words counts for the first.

        As in the published scores, masking also stops where the tokenizer ends a word: BERT reads
        "aren't" as three.
        """
        words, scored = [], 0
        for span in encoded.spans:
            unscored = range(max(span.start, scored), span.stop)
            parts = (list(part) for _, part in groupby(unscored, encoded.words.__getitem__))
            terms = (self._left_to_right(encoded.ids, range(x[0], x[-1] + 1)) for x in parts)
            words.append(list(chain.from_iterable(terms)))
            scored = max(scored, span.stop)
        return words

    def sentence(self, text: str) -> list[Term]:
        """Every word, scored as a form. In a script without spaces each piece is a word."""
        encoded = self.vocabulary.encode(text, [word.span for word in split_finely(text)])
        return list(chain.from_iterable(self.by_word(encoded)))

    def compared_sentences(self, good: str, bad: str) -> Compared:
        """Two sentences as wholes, provided that the model reads what differs between them."""
        both = [self.sentence(good), self.sentence(bad)]
        unknown = [sum(term.piece == self.vocabulary.unknown for term in side) for side in both]
        if unknown[0] != unknown[1]:
            raise SentenceError(f"{quoted(good)} or its pair has an unknown piece.", _UNKNOWN)
        if both[0] == both[1]:
            raise SentenceError(f"{quoted(good)} reads the same as its pair.", _ALIKE)
        return Compared("sentence", both, both)

    def blank(self, slot: Slot) -> Cloze:
        """The slot as one piece. It is cut from a filled sentence, so no stray piece appears."""
        text, span = slot.filled(slot.forms[0] if slot.forms else "a")
        encoded = self.vocabulary.encode(text, [span])
        return self.gap(encoded.ids, encoded.spans[0])

    def one_entry(self, slot: Slot, form: str) -> int:
        """The form as a single vocabulary entry, which for a split form is the unknown one."""
        pieces = self._pieces_in_place(slot, form)
        if len(pieces) == 1:
            return pieces[0]
        if self.vocabulary.unknown is None:
            raise SentenceError(
                f"The form {quoted(form)} is not one piece, and this model has no unknown piece "
                "to read it as, which the paper's method needs. Use the default protocol.",
                _UNKNOWN,
            )
        return self.vocabulary.unknown

    def whole_word(self, slot: Slot, piece: int) -> str | None:
        """The word that a piece spells on its own in the slot, or None for a fragment."""
        word = self.vocabulary.text(piece)
        if is_unspaced(word):
            return word
        try:
            return word if self._pieces_in_place(slot, word) == [piece] else None
        except SentenceError:  # spelt in several pieces, it overran the model's length
            return None

    def _pieces_in_place(self, slot: Slot, form: str) -> list[int]:
        text, span = slot.filled(form)
        encoded = self.vocabulary.encode(text, [span])
        return [encoded.ids[position] for position in encoded.spans[0]]

    def _left_to_right(self, ids: tuple[int, ...], span: range) -> list[Term]:
        return [Term(self.cloze(ids, span, position), ids[position]) for position in span]
