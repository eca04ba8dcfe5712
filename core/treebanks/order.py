"""What a treebank says about word order."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from ..text.words import lexical_words
from .trees import Tree

# Between content words. UD hangs a preposition from its noun, which would call English head-final,
# and it orders conjuncts and names by decree.
_RELATIONS = {
    "nsubj", "obj", "iobj", "csubj", "ccomp", "xcomp", "obl",
    "advcl", "advmod", "nmod", "acl", "amod", "nummod",
}  # fmt: skip
VerbPhrase = tuple[str, str]


def traits(trees: Sequence[Tree]) -> dict[str, float]:
    """Nothing for a treebank that has no syntax."""
    if not _directions(trees):
        return {}
    found = {"order freedom": freedom(trees), "head-final share": head_final_share(trees)}
    return {name: round(value, 4) for name, value in found.items()}


def head_final_share(trees: Sequence[Tree]) -> float:
    counts = _directions(trees)
    return sum(n for (_, head_last), n in counts.items() if head_last) / counts.total()


def freedom(trees: Sequence[Tree]) -> float:
    """The entropy of a dependent's side given its relation: 0 bits is fixed, and 1 is a coin."""
    counts = _directions(trees)
    bits = (
        -n * math.log2(n / (counts[relation, True] + counts[relation, False]))
        for (relation, _), n in counts.items()
    )
    return sum(bits) / counts.total()


def usual_verb_phrase(trees: Sequence[Tree]) -> VerbPhrase:
    counts = _directions(trees)
    return ("noun", "verb") if counts["obj", True] > counts["obj", False] else ("verb", "noun")


def verb_object_pairs(tree: Tree, order: VerbPhrase) -> Iterator[int]:
    """The word pairs that are a verb and its object, side by side in this order."""
    words = lexical_words(tree.text)
    # The word proper that each token lies in.
    places = [
        next((i for i, word in enumerate(words) if word.start <= start < word.end), None)
        for start, _ in tree.tokens
    ]
    step = 1 if order[0] == "verb" else -1
    # Not by part of speech: Korean PUD tags many verbs as the nouns they are built on.
    for noun in tree.nodes:
        if noun.relation == "obj" and noun.head is not None:
            verb = tree.nodes[noun.head]
            at_verb, at_noun = places[verb.token], places[noun.token]
            if (
                at_verb is not None
                and at_noun == at_verb + step == at_verb + noun.token - verb.token
            ):
                yield min(at_verb, at_verb + step)


def _directions(trees: Sequence[Tree]) -> Counter[tuple[str, bool]]:
    """By relation, and by whether the head comes last."""
    return Counter(
        (node.relation, index < node.head)
        for tree in trees
        for index, node in enumerate(tree.nodes)
        if node.relation in _RELATIONS and node.head is not None
    )
