"""A determiner or adjective in a form that fits no reading of its noun."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from ....text.words import cased_like
from ..agreement import CUES, Link
from ..trees import Node, Tree
from .evidence import KINDS, Change, Evidence
from .nouns import is_alone, is_plain_noun
from .readings import Cell, Readings, has

_RELATIONS = {"DET": "det", "ADJ": "amod"}
# An adjective's number is tested only from far away.
_FEATURES = {"DET": ("Gender", "Case", "Number"), "ADJ": ("Gender", "Case")}


class _Modifier(NamedTuple):
    link: Link
    kind: Hashable
    siblings: Sequence[Node]  # all of the noun's dependents
    is_plain: bool  # whether nothing else has a say in its form


def changes(evidence: Evidence) -> Iterator[Change]:
    modifiers = [modifier for tree in evidence.trees for modifier in _modifiers(tree)]
    # The nouns that a form stands with say more than its own features, which may be few.
    readings = Readings((x.kind, x.link.target.form, Cell.of(x.link.cue)) for x in modifiers)
    standing_alone = _standing_alone(evidence.trees)
    for modifier in modifiers:
        if modifier.is_plain:
            yield from _listed(modifier.link, evidence)
            attested = _attested(modifier, readings, evidence)
            yield from (x for x in attested if x.form.lower() not in standing_alone)


def _listed(link: Link, evidence: Evidence) -> Iterator[Change]:
    word, noun = link.target.form, Cell.of(link.cue)
    other = evidence.facts.determiners.get(noun.gender, {}).get(word.lower())
    if other and noun.number == "Sing" and evidence.nouns.genders(link.cue) == {noun.gender}:
        yield Change(link, "Gender", cased_like(word, other))


def _attested(modifier: _Modifier, readings: Readings, evidence: Evidence) -> Iterator[Change]:
    link, kind, siblings, _ = modifier
    target, own = link.target, Cell.of(link.cue)
    found = [
        (feature, value, form)
        for feature in _FEATURES[target.pos]
        if target.features.get(feature) == link.cue.features.get(feature)
        for value, form in evidence.other_forms(link, feature).items()
    ]
    if not found or not readings.may_be(kind, target.form, [own]):
        return
    possible = evidence.nouns.cells(link.cue, siblings)
    for feature, value, form in found:
        is_usual = has(readings.alike(kind, form), [own.changed(feature, value)])
        if is_usual and not readings.may_be(kind, form, possible):
            # Of several forms, as "le" and "l'", the next word's first sound may choose one.
            has_variants = len(evidence.paradigms.forms(target, feature, value, {})) > 1
            if not has_variants or evidence.spelling.may_stand(link.slot(target.form, form)):
                yield Change(link, feature, form)


def _modifiers(tree: Tree) -> Iterator[_Modifier]:
    dependents = tree.dependents()
    for index, node in enumerate(tree.nodes):
        if node.head is None or _RELATIONS.get(node.pos) != node.relation:
            continue
        noun, siblings = tree.nodes[node.head], dependents[node.head]
        if is_plain_noun(noun) and is_alone(siblings):
            # A German adjective has other endings after the definite article.
            is_definite = any(x.features.get("Definite") == "Def" for x in siblings)
            kind = node.pos, node.pos == "ADJ" and is_definite
            is_plain = is_alone(dependents[index]) and not _has_rival(tree, index, node.head)
            link = Link(tree, noun, node, f"noun and {KINDS[node.pos]}")
            yield _Modifier(link, kind, siblings, is_plain)


def _has_rival(tree: Tree, modifier: int, noun: int) -> bool:
    """Whether the wrong form could belong to another noun: "le chef de l'armée français"."""
    first, last = sorted((modifier, noun))
    near = {*range(first, last), modifier + 1} - {modifier, noun}
    if any(tree.nodes[i].pos in (*CUES, "ADP") for i in near if i < len(tree.nodes)):
        return True
    return modifier > noun and tree.nodes[noun].relation in ("nmod", "compound", "conj")


def _standing_alone(trees: Sequence[Tree]) -> set[str]:
    """The words that usually need no noun. Russian "это" can turn a phrase into a clause."""
    balance: Counter[str] = Counter()
    for node in (node for tree in trees for node in tree.nodes):
        balance[node.form.lower()] += -1 if node.relation in _RELATIONS.values() else 1
    return set(+balance)
