"""A causal model reads a piece from those before it, after its start token."""

from collections.abc import Sequence

from ..base.sampling import draw
from .terms import Cloze, Term, Terms

_LENS_SHARE = 0.25  # of the positions. More of them would come from fewer sentences.


class CausalTerms(Terms):
    """A cloze holds nothing after its position, so sentences that begin alike share theirs."""

    def cloze(self, ids: tuple[int, ...], span: range, position: int) -> Cloze:
        return Cloze(ids[:position], position - 1)

    def gap(self, ids: tuple[int, ...], span: range) -> Cloze:
        return self.cloze(ids, span, span.start)

    def forms_suffice(self, own: Sequence[Sequence[Term]]) -> bool:
        """Never, since the word that decides between them may come later."""
        return False

    def some_predictions(self, text: str, turn: int) -> tuple[list[int], list[int]]:
        ids = self.vocabulary.encode(text).ids
        return list(ids), [at for at in range(len(ids)) if draw("lens", turn, at) < _LENS_SHARE]


class UnstartedTerms(CausalTerms):
    """As in many published scores: there is no start token, so the first piece is not scored."""

    def _left_to_right(self, ids: tuple[int, ...], span: range) -> list[Term]:
        return super()._left_to_right(ids[1:], range(max(span.start - 1, 1), span.stop - 1))
