"""A word with another value of one feature, and nothing else changed.

Equal features do not ensure that. A treebank may give "ha" and "había" one tense, leave out a
gender, or slip. So the spelling of the two forms has to support the pair too.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import compress
from os.path import commonprefix

from ....text.words import cased_like
from ..paradigms import Features, Paradigms
from ..trees import Node

_LEAST_LEMMAS = 3  # that change in one way, for the change to be regular
_LEAST_CASES = 3  # of each form of an irregular pair, such as "is" and "are"
_SLIPS = 0.1  # the largest share of marks that could all be mistakes
_Alternation = tuple[str, frozenset[str]]  # a part of speech, and the two endings


class FormPairs:
    def __init__(self, paradigms: Paradigms, nodes: Sequence[Node], feature: str) -> None:
        """`nodes` show which changes are regular."""
        self._paradigms, self._feature = paradigms, feature
        marked = [node for node in nodes if _is_tested(feature, node.features.get(feature))]
        self._values = sorted({node.features[feature] for node in marked})
        self._gendered = _marked_for_gender(marked, feature)
        self._found: dict[object, dict[str, tuple[str, int]]] = {}
        self._lemmas: dict[_Alternation, set[str]] = defaultdict(set)
        for node in marked:
            for form, _ in self._partners(node, {}).values():
                self._lemmas[_alternation(node, form)].add(node.lemma)

    def others(self, node: Node, context: Features) -> dict[str, str]:
        """The word's form for each other value, where the treebank leaves no doubt."""
        return {
            value: cased_like(node.form, form)
            for value, (form, cases) in self._partners(node, context).items()
            if cases >= _LEAST_CASES or len(self._lemmas[_alternation(node, form)]) >= _LEAST_LEMMAS
        }

    def _partners(self, node: Node, context: Features) -> dict[str, tuple[str, int]]:
        key = node.form, node.lemma, node.pos, *node.features.items(), None, *context.items()
        if key not in self._found:
            own = node.features.get(self._feature)
            self._found[key] = {
                value: found
                for value in (self._values if own in self._values else ())
                if value != own and (found := self._partner(node, value, context))
            }
        return self._found[key]

    def _partner(self, node: Node, value: str, context: Features) -> tuple[str, int] | None:
        """The other form, and how often the rarer of the two occurs."""
        word, feature = node.form.lower(), self._feature
        others = self._paradigms.forms(node, feature, value, context)
        if (other := _nearest(word, others)) is None:
            return None
        own = self._paradigms.forms(node, feature, node.features[feature], context)
        if other in own or _nearest(other, own) != word:
            return None
        ours, theirs = (self._paradigms.usual_features(node, form) for form in (word, other))
        shared = (ours.keys() & theirs.keys()) - {feature}
        if any(ours[name].isdisjoint(theirs[name]) for name in shared):
            return None
        # The Russian plural has no gender. The Hindi one does, so there it was left out.
        if "Gender" in ours.keys() - theirs.keys() and (node.pos, value) in self._gendered:
            return None
        return other, min(own[word], others[other])


def _is_tested(feature: str, value: str | None) -> bool:
    """One value and not a list. A plural can often stand for a dual, so that is left out."""
    return value in ("Sing", "Plur") if feature == "Number" else bool(value and value.isalnum())


def _marked_for_gender(nodes: Sequence[Node], feature: str) -> set[tuple[str, str]]:
    """Each part of speech and value that is given a gender more often than by a slip."""
    kinds = [(node.pos, node.features[feature]) for node in nodes]
    every = Counter(kinds)
    marked = Counter(compress(kinds, ("Gender" in node.features for node in nodes)))
    return {kind for kind in marked if marked[kind] > _SLIPS * every[kind]}


def _nearest(word: str, forms: Counter[str]) -> str | None:
    """The form that is spelt most like the word, and of two such the commoner."""
    different = [form for form, _ in forms.most_common() if form != word]
    if len(different) == 1:  # as a rule, and comparing spellings is slow
        return different[0]
    return max(different, key=lambda form: SequenceMatcher(None, word, form).ratio(), default=None)


def _alternation(node: Node, other: str) -> _Alternation:
    forms = [node.form.lower(), other]
    stem = commonprefix(forms)  # noqa: RUF071 (these are words, not paths)
    return node.pos, frozenset(form.removeprefix(stem) for form in forms)
