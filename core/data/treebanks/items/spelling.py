"""Where spelling alone would tell the right form from the wrong one."""

from collections.abc import Sequence
from itertools import pairwise

import regex

from ....text.slots import Slot
from ....text.words import lexical_words
from ..trees import Node, Tree

_ELIDED = regex.compile(r"\b(\p{L}+)['’](?=[aeiouhàèé])")


class Spelling:
    def __init__(self, trees: Sequence[Tree]) -> None:
        # What is left of the words that lose a vowel before another, as French "ne" does.
        self._eliding = {stem.lower() for tree in trees for stem in _ELIDED.findall(tree.text)}
        self._tokens = {tree.surface(node).lower() for tree in trees for node in tree.nodes}
        self._fused: set[tuple[str, str]] = set()
        self._openings: set[tuple[str, str]] = set()
        for tree in trees:
            for first, second in pairwise(tree.nodes):
                one, other = first.form.lower(), second.form.lower()
                if first.token == second.token:
                    self._fused.add((one, other))
                self._openings.add((one, other[:2]))

    def elision_tells(self, slot: Slot) -> bool:
        """Whether the word before gives the form away: "n'est" against "n'sont", "ne est"."""
        before = _last_word(slot.before)
        joined = not slot.before.endswith(" ") and bool(lexical_words(before))
        starts = {form[0] for form in slot.forms}
        return (joined or before[:-1] in self._eliding) and len(starts) > 1

    def allows(self, slot: Slot, target: Node) -> bool:
        """Whether the wrong form would be written so. "de le" is "du", and there is no "dla"."""
        right, wrong = (form.lower() for form in slot.forms)
        is_real = right == target.form.lower() or wrong in self._tokens
        return is_real and (_last_word(slot.before), wrong) not in self._fused

    def may_stand(self, slot: Slot) -> bool:
        """Whether the wrong form occurs before such letters. Italian has "il sole", "lo stato"."""
        return (slot.forms[1].lower(), slot.after.lstrip()[:2].lower()) in self._openings


def _last_word(text: str) -> str:
    return text.rstrip().rpartition(" ")[2].lower()
