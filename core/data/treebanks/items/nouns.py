"""What a noun could be in its place, whatever the treebank says that it is."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from ....languages.agreement import AgreementFacts
from ..agreement import OPPOSITE
from ..trees import Node, Tree
from .readings import Cell, Readings

_LEAST_CASES = 5  # of an adposition
_ONE_CASE = 0.9  # the share of its nouns that must have one case
_ONE_GENDER = 0.95  # the share of the nouns with an ending that must have one gender


class Nouns:
    def __init__(self, trees: Sequence[Tree], facts: AgreementFacts) -> None:
        nouns = [node for tree in trees for node in tree.nodes if is_plain_noun(node)]
        self.readings = Readings((Cell.of(n).gender, n.form, Cell.of(n)) for n in nouns)
        self._endings = Readings(("", n.form, Cell(gender=Cell.of(n).gender)) for n in nouns)
        self._genders: dict[str, set[str]] = defaultdict(set)
        for noun in nouns:
            self._genders[noun.lemma].update(Cell.of(noun).gender.split(","))
        self._governed = _governed_cases(trees, facts.free_adpositions.split())

    def governor(self, noun: Node, dependents: Sequence[Node]) -> Node | None:
        """The noun's adposition, if that allows no other case."""
        adpositions = [node for node in dependents if node.relation == "case"]
        case = len(adpositions) == 1 and self._governed.get(adpositions[0].form.lower())
        return adpositions[0] if case == Cell.of(noun).case else None

    def genders(self, noun: Node) -> set[str]:
        """A noun for a person may take either gender, as Spanish "periodista" does."""
        own = Cell.of(noun).gender
        found = {own} | (self._genders[noun.lemma] - {""})
        if own in OPPOSITE and (animacy := noun.features.get("Animacy")) != "Inan":
            alike = self._endings.alike("", noun.form)
            ours, theirs = (alike[Cell(gender=gender)] for gender in (own, OPPOSITE[own]))
            if animacy or ours < _ONE_GENDER * (ours + theirs):
                found.add(OPPOSITE[own])
        return found

    def cells(self, noun: Node, dependents: Sequence[Node]) -> set[Cell]:
        """German "Lehrer" is singular or plural, and "Frau" has any case."""
        own = Cell.of(noun)
        cells = {own} | self.readings.cells(own.gender, noun.form)
        if self.governor(noun, dependents):
            cells = {cell._replace(case=own.case) for cell in cells if cell.case in (own.case, "")}
        return {
            cell._replace(gender=x, person="") for cell, x in product(cells, self.genders(noun))
        }


def is_plain_noun(node: Node) -> bool:
    """Names, abbreviations and foreign words often do not inflect."""
    odd = node.form.isupper() or node.features.keys() & {"Abbr", "Foreign", "Typo"}
    return node.pos == "NOUN" and "Number" in node.features and not odd


def is_alone(dependents: Sequence[Node]) -> bool:
    """A numeral, or a second noun, can decide agreement in the noun's place."""
    return not any(node.relation in ("conj", "nummod", "flat") for node in dependents)


def _governed_cases(trees: Sequence[Tree], free: Sequence[str]) -> dict[str, str]:
    cases: dict[str, Counter[str]] = defaultdict(Counter)
    for word, case in _adpositions(trees):
        cases[word][case] += 1
    return {
        word: case
        for word, counts in cases.items()
        for case, count in counts.most_common(1)
        if word not in free and count >= max(_LEAST_CASES, _ONE_CASE * counts.total())
    }


def _adpositions(trees: Sequence[Tree]) -> Iterator[tuple[str, str]]:
    """Each with its noun's case, which is empty where it has no noun."""
    for tree in trees:
        dependents = tree.dependents()
        for node in tree.nodes:
            if node.relation == "case" and node.head is not None:
                noun = tree.nodes[node.head]
                if is_plain_noun(noun) and is_alone(dependents[node.head]):
                    yield node.form.lower(), Cell.of(noun).case
            elif node.relation == "advmod":
                yield node.form.lower(), ""
