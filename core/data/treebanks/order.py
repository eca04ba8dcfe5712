"""What a treebank says about word order."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...text.words import lexical_words
from .trees import Tree

# Between content words. UD hangs a preposition from its noun, which would call English head-final,
# and it always takes the first of several conjuncts or names as their head.
_RELATIONS = {
    "nsubj", "obj", "iobj", "csubj", "ccomp", "xcomp", "obl",
    "advcl", "advmod", "nmod", "acl", "amod", "nummod",
}  # fmt: skip
_ARGUMENTS = {"nsubj": "S", "obj": "O"}
# Older runs have the fact "order freedom", which is another measure.
FREEDOM = "subject-verb-object entropy"
VerbPhrase = tuple[str, str]


def traits(trees: Sequence[Tree]) -> dict[str, float]:
    """Those that the treebank has the syntax for."""
    found = {}
    if orders := clause_orders(trees):
        found[FREEDOM] = entropy(orders)
    if _directions(trees):
        found["head-final share"] = head_final_share(trees)
    return {name: round(value, 4) for name, value in found.items()}


def head_final_share(trees: Sequence[Tree]) -> float:
    counts = _directions(trees)
    return sum(n for (_, head_last), n in counts.items() if head_last) / counts.total()


def clause_orders(trees: Sequence[Tree]) -> Counter[str]:
    """How often a verb, its subject and its object stand in each order, such as "SVO".

    Only nouns count. A pronoun often has a fixed place of its own, as in French "je le vois".
    """
    orders: Counter[str] = Counter()
    for tree in trees:
        clauses: dict[int | None, list[str]] = defaultdict(list)  # by the verb's place
        for place, node in enumerate(tree.nodes):
            if node.pos == "VERB":
                clauses[place].append("V")
            elif node.pos in ("NOUN", "PROPN") and node.relation in _ARGUMENTS:
                clauses[node.head].append(_ARGUMENTS[node.relation])
        orders.update("".join(parts) for parts in clauses.values() if sorted(parts) == list("OSV"))
    return orders


def entropy(counts: Counter[str]) -> float:
    """In bits: 0 for one fixed order, and 2.58 where all six are equally common."""
    total = counts.total()
    return sum(count / total * math.log2(total / count) for count in counts.values())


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
