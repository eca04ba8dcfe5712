"""A noun in a case or a number that the word beside it does not allow."""

from collections.abc import Iterator
from itertools import pairwise

from ..agreement import Link
from ..trees import Tree
from .evidence import Change, Evidence
from .nouns import is_alone, is_plain_noun
from .readings import Cell


def changes(evidence: Evidence) -> Iterator[Change]:
    for tree in evidence.trees:
        yield from _by_adposition(tree, evidence)
        yield from _by_quantifier(tree, evidence)
        yield from _by_rule(tree, evidence)


def _by_adposition(tree: Tree, evidence: Evidence) -> Iterator[Change]:
    nouns, dependents = evidence.nouns, tree.dependents()
    for index, noun in enumerate(tree.nodes):
        own = dependents[index]
        if not (is_plain_noun(noun) and is_alone(own) and (cue := nouns.governor(noun, own))):
            continue
        link, cell = Link(tree, cue, noun, "adposition and noun"), Cell.of(noun)
        if link.distance > 1:
            continue
        for form in evidence.other_forms(link, "Case").values():
            if not nouns.readings.may_be(cell.gender, form, [Cell(case=cell.case)]):
                yield Change(link, "Case", form)


def _by_quantifier(tree: Tree, evidence: Evidence) -> Iterator[Change]:
    quantifiers = evidence.facts.singular_quantifiers.split()
    for cue, noun in pairwise(tree.nodes):
        if cue.form.lower() not in quantifiers or tree.head_of(cue) is not noun:
            continue
        # A plural ending can be the owner's: Turkish "iki oğulları" is "their two sons".
        if is_plain_noun(noun) and "Person[psor]" not in noun.features:
            link = Link(tree, cue, noun, "determiner and noun")
            if form := evidence.other_forms(link, "Number").get("Plur"):
                yield Change(link, "Number", form)


def _by_rule(tree: Tree, evidence: Evidence) -> Iterator[Change]:
    """The language's own, for treebanks that mark too little."""
    words = [tree.text[start:end] for start, end in tree.tokens]
    for noun, cue in pairwise(tree.nodes):
        if form := evidence.facts.wrong_case(noun, words[cue.token]):
            kind = "adposition" if cue.relation == "case" else "predicate"
            yield Change(Link(tree, cue, noun, f"{kind} and noun"), "Case", form)
