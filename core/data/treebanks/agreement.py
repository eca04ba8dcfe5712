"""A long-distance agreement test from a treebank, after Gulordava et al. (2018)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from ...text.slots import Slot
from ...text.words import lexical_words
from .number import NumberPairs
from .paradigms import Paradigms, in_token
from .trees import Node, Tree

LEAST_DISTANCE = 3  # tokens from the cue to the target
OPPOSITE = {"Sing": "Plur", "Plur": "Sing", "Masc": "Fem", "Fem": "Masc"}
TARGETS = {"VERB": "verb", "AUX": "verb", "ADJ": "adjective"}
CUES = ("NOUN", "PROPN", "PRON")
_RELIABLE = 0.85  # of a construction's cues must agree, in each value of the feature
_LEAST_CASES = 3
_ELIDED = regex.compile(r"\b(\p{L}+)['’](?=[aeiouhàèé])")


class Link(NamedTuple):
    """A cue, and a word that agrees with it."""

    tree: Tree
    cue: Node
    target: Node
    construction: str

    def slot(self, *forms: str) -> Slot:
        start, end = self.tree.tokens[self.target.token]
        return Slot(self.tree.text[:start], forms, self.tree.text[end:])

    @property
    def distance(self) -> int:
        return abs(self.target.token - self.cue.token)

    @property
    def has_attractor(self) -> bool:
        """Whether a noun of the other number stands between the two."""
        first, last = sorted((self.cue.token, self.target.token))
        other = OPPOSITE[self.cue.features["Number"]]
        return any(
            first < node.token < last and node.pos in CUES and node.features.get("Number") == other
            for node in self.tree.nodes
        )


def number_items(trees: Sequence[Tree]) -> Iterator[tuple[Link, Slot]]:
    """Each distant target that has an attested opposite, with the two as forms."""
    trees = _with_plurals_marked(trees)
    targets = [node for tree in trees for node in tree.nodes if node.pos in TARGETS]
    pairs, eliding = NumberPairs(Paradigms(trees), targets), _eliding(trees)
    for link in links(trees, "Number"):
        tree, cue, target, _ = link
        gender = {name: value for name, value in cue.features.items() if name == "Gender"}
        opposite = pairs.opposite(target, gender)
        wrong = opposite and in_token(tree, target, opposite)
        if wrong and link.distance >= LEAST_DISTANCE:
            slot = link.slot(tree.surface(target), wrong)
            if not _spelling_tells(slot, eliding):
                yield link, slot


def links(trees: Sequence[Tree], feature: str) -> list[Link]:
    """The pairs that agree in a feature, in constructions where this treebank's nearly all do."""
    found = [
        (link, link.cue.features[feature], link.target.features[feature])
        for tree in trees
        for link in _candidates(tree)
        if all(node.features.get(feature) in OPPOSITE for node in (link.cue, link.target))
    ]
    counts = Counter((link.construction, cue, target) for link, cue, target in found)

    def reliable(construction: str, value: str) -> bool:
        agree, differ = (counts[construction, value, x] for x in (value, OPPOSITE[value]))
        return agree >= max(_LEAST_CASES, _RELIABLE * (agree + differ))

    return [
        link
        for link, cue, target in found
        if cue == target and all(reliable(link.construction, x) for x in (cue, OPPOSITE[cue]))
    ]


def _eliding(trees: Sequence[Tree]) -> set[str]:
    """What is left of the words that lose a vowel before another, as French "ne" does."""
    return {stem.lower() for tree in trees for stem in _ELIDED.findall(tree.text)}


def _spelling_tells(slot: Slot, eliding: set[str]) -> bool:
    """Whether the word before gives the form away: "n'est" against "n'sont", "ne est"."""
    before = slot.before.rstrip().rpartition(" ")[2].lower()
    joined = not slot.before.endswith(" ") and bool(lexical_words(before))
    return (joined or before[:-1] in eliding) and len({form[0] for form in slot.forms}) > 1


def _with_plurals_marked(trees: Sequence[Tree]) -> Sequence[Tree]:
    """English treebanks may mark "is" as singular and leave "are" without a number."""
    finite = [n for tree in trees for n in tree.nodes if n.features.get("VerbForm") == "Fin"]
    if any(node.features.get("Number") == "Plur" for node in finite):
        return trees
    bare = {id(node) for node in finite if "Number" not in node.features}

    def marked(tree: Tree) -> Tree:
        links = (link for link in _candidates(tree) if link.cue.features.get("Number") == "Plur")
        plural = bare & {id(link.target) for link in links}
        added = {"Number": "Plur", "Person": "3"}
        nodes = [
            n._replace(features={**n.features, **added}) if id(n) in plural else n
            for n in tree.nodes
        ]
        return tree._replace(nodes=nodes)

    return list(map(marked, trees))


def _candidates(tree: Tree) -> Iterator[Link]:
    nodes = tree.nodes
    dependents: dict[int | None, list[Node]] = {}
    for node in nodes:
        dependents.setdefault(node.head, []).append(node)
    taken = set()
    for index, cue in enumerate(nodes):
        own = dependents.get(index, [])
        # "The cat and the dog" is plural, whatever its first noun is.
        if cue.pos not in CUES or any(node.relation == "conj" for node in own):
            continue
        targets = [(node, "noun and") for node in own if node.relation == "amod"]
        if cue.relation == "nsubj" and cue.head is not None:
            helpers = [node for node in dependents[cue.head] if node.relation in ("aux", "cop")]
            # In an ergative clause the verb agrees with the object, or with nothing.
            if cue.features.get("Case", "Nom") == "Nom":
                targets += [(node, "subject and") for node in (nodes[cue.head], *helpers)]
        for target, role in targets:
            if target.pos in TARGETS and target.token not in taken:
                taken.add(target.token)
                kind = "auxiliary" if target.pos == "AUX" else TARGETS[target.pos]
                # A French participle agrees after one auxiliary and not after the other.
                kind = "participle" if target.features.get("VerbForm") == "Part" else kind
                yield Link(tree, cue, target, f"{role} {kind}")
