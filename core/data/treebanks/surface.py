"""A tree over a sentence's surface words, which are what a model's pieces can be matched with."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...text.words import Span
from .trees import Node, Tree

POS, FEATURES = "upos", ("Case", "Number", "Gender", "Tense")
ROOT = -1  # as a head


class Annotated(NamedTuple):
    """A sentence with what is known of each of its words."""

    id: str
    unit: str  # it stays on one side of a split
    text: str
    spans: Sequence[Span]
    labels: Mapping[str, Sequence[str]]  # by kind: each word's, or "" where it has none
    heads: Sequence[int] = ()  # none for a sentence without a tree
    relations: Sequence[str] = ()
    punctuation: Sequence[bool] = ()  # of a sentence with a tree
    lang: str = ""

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]


def annotated(tree: Tree, id_: str, unit: str, lang: str = "") -> Annotated:
    """A word of several parts, such as Hebrew's "in-the-house", counts as its highest part."""
    depths = _depths(tree.nodes)
    highest: dict[int, Node] = {}
    for index in sorted(range(len(tree.nodes)), key=lambda at: depths[at] if depths else 0):
        highest.setdefault(tree.nodes[index].token, tree.nodes[index])
    nodes = [highest[token] for token in sorted(highest)]
    labels = {POS: [node.pos.strip("_") for node in nodes]}
    labels |= {name: [node.features.get(name, "") for node in nodes] for name in FEATURES}
    heads = [ROOT if x.head is None else tree.nodes[x.head].token for x in nodes] if depths else []
    relations, punctuation = [x.relation for x in nodes], [x.pos == "PUNCT" for x in nodes]
    return Annotated(id_, unit, tree.text, tree.tokens, labels, heads, relations, punctuation, lang)


def _depths(nodes: Sequence[Node]) -> list[int]:
    """Empty unless the nodes make one tree."""
    depths = []
    for node in nodes:
        depth = 0
        while node.head is not None and depth <= len(nodes):
            node, depth = nodes[node.head], depth + 1
        depths.append(depth)
    return depths if depths.count(0) == 1 and max(depths) < len(nodes) else []
