"""A lexicon of gender and number from treebanks, for languages that have no analyser here."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..languages import Gendered, Morphology
from ..languages.base import Gender
from ..text.words import cased_like, without_marks
from .agreement import CUES, OPPOSITE, TARGETS
from .paradigms import Paradigms, in_token
from .trees import Node, Tree

GENDERS: dict[str | None, Gender] = {"Masc": "masculine", "Fem": "feminine"}
_KINDS = {**TARGETS, "PRON": "pronoun"}
_MAIN_READING = 0.3  # the share of a word's occurrences that must be gendered
_ONE_GENDER = 0.9  # the share of those that must have one gender: treebanks have slips


@dataclass(frozen=True)
class Lexicon(Morphology):
    """By word in lower case."""

    genders: dict[str, Gendered] = field(default_factory=dict)
    opposites: dict[str, str] = field(default_factory=dict)
    nouns: frozenset[str] = frozenset()

    def is_noun(self, word: str) -> bool:
        return _plain(word) in self.nouns

    def opposite_number(self, word: str) -> str | None:
        found = self.opposites.get(_plain(word))
        return found and cased_like(word, found)

    def gendered(self, word: str) -> Gendered | None:
        if pronoun := super().gendered(word):
            return pronoun
        found = self.genders.get(_plain(word))
        return found and found._replace(
            counterparts=tuple(cased_like(word, other) for other in found.counterparts)
        )


def build(trees: Sequence[Tree]) -> Lexicon:
    paradigms = Paradigms(trees)
    readings: dict[str, list[tuple[Tree, Node]]] = defaultdict(list)
    for tree in trees:
        for node in {node.token: node for node in tree.nodes}.values():  # each token's last
            readings[_plain(tree.surface(node))].append((tree, node))

    def commonest_change(word: str, feature: str) -> str | None:
        forms = Counter(
            _plain(token)
            for tree, node in readings[word]
            if (value := OPPOSITE.get(node.features.get(feature, "")))
            and (form := paradigms.changed(node, feature, value))
            and (token := in_token(tree, node, form))
        )
        return max(forms, key=forms.__getitem__, default=None)

    classes = {word: found for word in readings if (found := _gender_and_kind(readings[word]))}
    genders = {}
    for word, (gender, kind) in classes.items():
        other = commonest_change(word, "Gender")
        # A counterpart that is the same in both genders could win for the wrong one.
        unsure = other in readings and classes.get(other or "", (gender,))[0] == gender
        genders[word] = Gendered(gender, kind, (other,) if other and not unsure else ())
    opposites = {word: other for word in readings if (other := commonest_change(word, "Number"))}
    nouns = (word for word in opposites if any(node.pos in CUES for _, node in readings[word]))
    return Lexicon(genders=genders, opposites=opposites, nouns=frozenset(nouns))


def _gender_and_kind(readings: Sequence[tuple[Tree, Node]]) -> tuple[Gender, str] | None:
    # The singular decides, since a plural often serves every gender, as German "sie" does.
    nodes = [node for _, node in readings]
    nodes = [node for node in nodes if node.features.get("Number") != "Plur"] or nodes
    marked = [node for node in nodes if node.pos in _KINDS and "Gender" in node.features]
    if len(marked) < _MAIN_READING * len(nodes):
        return None
    # A word that serves the masculine and the neuter alike still tells masculine from feminine.
    values = Counter(n.features["Gender"].removesuffix(",Neut") for n in marked)
    del values["Neut"]
    value, times = next(iter(values.most_common()), (None, 0))
    if value not in GENDERS or times < _ONE_GENDER * values.total():
        return None
    return GENDERS[value], Counter(_KINDS[node.pos] for node in marked).most_common()[0][0]


def _plain(word: str) -> str:
    return without_marks(word).lower()
