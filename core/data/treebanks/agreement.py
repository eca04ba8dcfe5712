"""The words of a treebank that agree with each other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...text.slots import Slot
from .trees import Node, Tree

OPPOSITE = {"Sing": "Plur", "Plur": "Sing", "Masc": "Fem", "Fem": "Masc"}
TARGETS = {"VERB": "verb", "AUX": "verb", "ADJ": "adjective"}
CUES = ("NOUN", "PROPN", "PRON")
_RELIABLE = 0.85  # of a construction's cues must agree, in each value of the feature
_LEAST_CASES = 3


class Link(NamedTuple):
    """A cue, and a word whose form it decides."""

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


def links(trees: Sequence[Tree], feature: str) -> list[Link]:
    """The pairs that agree in a feature, in constructions where this treebank's nearly all do."""
    found = [
        (link, link.cue.features[feature], link.target.features[feature])
        for tree in trees
        for link in candidates(tree)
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


def with_plurals_marked(trees: Sequence[Tree]) -> Sequence[Tree]:
    """English treebanks may mark "is" as singular and leave "are" without a number."""
    finite = [n for tree in trees for n in tree.nodes if n.features.get("VerbForm") == "Fin"]
    if any(node.features.get("Number") == "Plur" for node in finite):
        return trees
    bare = {id(node) for node in finite if "Number" not in node.features}

    def marked(tree: Tree) -> Tree:
        links = (link for link in candidates(tree) if link.cue.features.get("Number") == "Plur")
        plural = bare & {id(link.target) for link in links}
        added = {"Number": "Plur", "Person": "3"}
        nodes = [
            n._replace(features={**n.features, **added}) if id(n) in plural else n
            for n in tree.nodes
        ]
        return tree._replace(nodes=nodes)

    return list(map(marked, trees))


def candidates(tree: Tree) -> Iterator[Link]:
    nodes = tree.nodes
    dependents = tree.dependents()
    taken = set()
    for index, cue in enumerate(nodes):
        own = dependents[index]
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
