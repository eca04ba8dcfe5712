"""A word in its other number, with nothing else changed.

Equal features do not ensure that. A treebank may give "ha" and "había" one tense, leave out a
gender, or slip. So the spelling of the two forms has to support the pair too.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import compress
from os.path import commonprefix

from ...text.words import cased_like
from .paradigms import Features, Paradigms
from .trees import Node

_OTHER = {"Sing": "Plur", "Plur": "Sing"}
_LEAST_LEMMAS = 3  # that change in one way, for the change to be regular
_LEAST_CASES = 3  # of each form of an irregular pair, such as "is" and "are"
_SLIPS = 0.1  # the largest share of marks that could all be mistakes
Change = tuple[str, frozenset[str]]  # a part of speech, and the two endings


class NumberPairs:
    def __init__(self, paradigms: Paradigms, nodes: Sequence[Node]) -> None:
        """`nodes` show which changes are regular."""
        self._paradigms = paradigms
        self._gendered = _marked_for_gender(nodes)
        self._lemmas: dict[Change, set[str]] = defaultdict(set)
        for node in {(n.form, n.lemma, n.pos, str(n.features)): n for n in nodes}.values():
            if node.features.get("Number") in _OTHER and (found := self._partner(node, {})):
                self._lemmas[_change(node, found[0])].add(node.lemma)

    def opposite(self, node: Node, context: Features) -> str | None:
        """None where the treebank leaves a doubt."""
        if not (found := self._partner(node, context)):
            return None
        form, cases = found
        regular = len(self._lemmas[_change(node, form)]) >= _LEAST_LEMMAS
        return cased_like(node.form, form) if regular or cases >= _LEAST_CASES else None

    def _partner(self, node: Node, context: Features) -> tuple[str, int] | None:
        """The other form, and how often the rarer of the two occurs."""
        word, number = node.form.lower(), node.features["Number"]
        own, others = (
            self._paradigms.forms(node, "Number", value, context)
            for value in (number, _OTHER[number])
        )
        other = _nearest(word, others)
        if other is None or other in own or _nearest(other, own) != word:
            return None
        ours, theirs = (self._paradigms.usual_features(node, form) for form in (word, other))
        shared = (ours.keys() & theirs.keys()) - {"Number"}
        if any(ours[name].isdisjoint(theirs[name]) for name in shared):
            return None
        # The Russian plural has no gender. The Hindi one does, so there it was left out.
        if "Gender" in ours.keys() - theirs.keys() and (node.pos, _OTHER[number]) in self._gendered:
            return None
        return other, min(own[word], others[other])


def _marked_for_gender(nodes: Sequence[Node]) -> set[tuple[str, str | None]]:
    """Each part of speech and number that is given a gender more often than by a slip."""
    kinds = [(node.pos, node.features.get("Number")) for node in nodes]
    every = Counter(kinds)
    marked = Counter(compress(kinds, ("Gender" in node.features for node in nodes)))
    return {kind for kind in marked if marked[kind] > _SLIPS * every[kind]}


def _nearest(word: str, forms: Counter[str]) -> str | None:
    """The form that is spelt most like the word, and of two such the commoner."""
    different = [form for form, _ in forms.most_common() if form != word]
    return max(different, key=lambda form: SequenceMatcher(None, word, form).ratio(), default=None)


def _change(node: Node, other: str) -> Change:
    forms = [node.form.lower(), other]
    stem = commonprefix(forms)  # noqa: RUF071 (these are words, not paths)
    return node.pos, frozenset(form.removeprefix(stem) for form in forms)
