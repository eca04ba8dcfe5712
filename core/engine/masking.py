"""A masked model reads a piece with it and the word's later ones masked (Kauf & Ivanova 2023)."""

from collections.abc import Sequence

from ..base.sampling import draw
from ..text.words import split_words
from .corruption import HIDDEN_SHARE
from .terms import Cloze, Term, Terms


class MaskedTerms(Terms):
    def cloze(self, ids: tuple[int, ...], span: range, position: int) -> Cloze:
        masks = [self.vocabulary.mask] * (span.stop - position)
        return Cloze((*ids[:position], *masks, *ids[span.stop :]), position)

    def gap(self, ids: tuple[int, ...], span: range) -> Cloze:
        return Cloze((*ids[: span.start], self.vocabulary.mask, *ids[span.stop :]), span.start)

    def forms_suffice(self, own: Sequence[Sequence[Term]]) -> bool:
        """A form with fewer pieces has fewer chances to lose, so they must fill the same masks."""
        return len({terms[0].cloze for terms in own}) == 1

    def some_predictions(self, text: str, turn: int) -> tuple[list[int], list[int]]:
        """A word is masked from one of its pieces on, and that piece is read."""
        vocabulary = self.vocabulary
        encoded = vocabulary.encode(text, [word.span for word in split_words(text)])
        ids, read = list(encoded.ids), set()
        for number, span in enumerate(encoded.spans):
            lot = draw("lens", turn, number) / HIDDEN_SHARE
            if lot < 1 and span and vocabulary.unknown not in encoded.ids[span.start : span.stop]:
                first = span[int(lot * len(span))]
                ids[first : span.stop] = [vocabulary.mask] * (span.stop - first)
                read.add(first)
        return ids, sorted(read)
