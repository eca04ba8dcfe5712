"""A lexicon of gender and number from treebanks, for languages that have no analyser here."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..languages import Gendered, Morphology
from ..languages.base import Gender
from ..text.words import cased_like, shared_start, without_marks
from .agreement import CUES, OPPOSITE, TARGETS
from .paradigms import Paradigms, in_token
from .trees import Node, Tree

GENDERS: dict[str | None, Gender] = {"Masc": "masculine", "Fem": "feminine"}
_KINDS = {**TARGETS, "PRON": "pronoun"}
_MAIN_READING = 0.3  # the share of a word's occurrences that must be gendered
_ONE_GENDER = 0.9  # the share of those that must have one gender: treebanks have slips
_ONE_GENDER_ENDING = 0.8  # the same, of the different words that have an ending
_FINAL_VOWEL = re.compile("[aeiouyáéíóúý]?$")


class _Class(NamedTuple):
    gender: Gender
    kind: str
    plural: bool  # whether it has no reading in the singular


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

    classes = _classes({word: [node for _, node in its] for word, its in readings.items()})
    genders = {}
    for word, own in classes.items():
        other = commonest_change(word, "Gender")
        # A counterpart that is the same in both genders could win for the wrong one.
        theirs = classes.get(other or "", own)
        sure = other not in readings or (
            theirs.gender != own.gender and theirs.plural == own.plural
        )
        genders[word] = Gendered(own.gender, own.kind, (other,) if other and sure else ())
    opposites = {word: other for word in readings if (other := commonest_change(word, "Number"))}
    nouns = (word for word in opposites if any(node.pos in CUES for _, node in readings[word]))
    return Lexicon(genders=genders, opposites=opposites, nouns=frozenset(nouns))


def _classes(readings: dict[str, list[Node]]) -> dict[str, _Class]:
    """The words that have one gender.

    A treebank may hold German "guter" only as a feminine, so the other words in -er have a say.
    """
    by_ending: dict[object, set[tuple[str, str]]] = defaultdict(set)
    for node in (node for nodes in readings.values() for node in _marked(nodes)):
        by_ending[_ending(node)].add((node.lemma, node.features["Gender"]))
    endings = {
        ending: _one_gender((value for _, value in its), _ONE_GENDER_ENDING)
        for ending, its in by_ending.items()
    }
    found = {}
    for word, nodes in readings.items():
        # The singular decides, since a plural often serves every gender, as German "sie" does.
        singular = [node for node in nodes if not _is_plural(node)]
        marked = _marked(singular or nodes)
        gender = _one_gender((node.features["Gender"] for node in marked), _ONE_GENDER)
        if gender and len(marked) >= _MAIN_READING * len(singular or nodes):
            ((kind, ending), _), *_ = Counter(
                (_KINDS[node.pos], _ending(node)) for node in marked
            ).most_common()
            if kind == "pronoun" or endings[ending] == gender:
                found[word] = _Class(gender, kind, not singular)
    return found


def _marked(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if node.pos in _KINDS and "Gender" in node.features]


def _one_gender(values: Iterable[str], share: float) -> Gender | None:
    # A word that serves the masculine and the neuter alike still tells masculine from feminine.
    counts = Counter(value.removesuffix(",Neut") for value in values if value != "Neut")
    value, times = next(iter(counts.most_common()), (None, 0))
    return GENDERS.get(value) if times >= share * counts.total() else None


def _ending(node: Node) -> tuple[object, ...]:
    """What a form adds to its lemma, and to what: "jeunes" is like "rouges" and not "grands"."""
    form, lemma = _plain(node.form), _plain(node.lemma)
    stem = form[: shared_start(form, lemma)]
    base = lemma.removeprefix(stem) or _FINAL_VOWEL.findall(lemma)[0]
    cell = _KINDS[node.pos], _is_plural(node), node.features.get("Person")
    return cell, base, form.removeprefix(stem)


def _is_plural(node: Node) -> bool:
    return node.features.get("Number") == "Plur"


def _plain(word: str) -> str:
    return without_marks(word).lower()
