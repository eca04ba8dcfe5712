"""What the builders of items share."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....languages.agreement import AgreementFacts
from ..agreement import TARGETS, Link
from ..paradigms import Paradigms
from ..trees import Node, Tree
from .nouns import Nouns
from .pairs import FormPairs
from .readings import Cell, Readings, usual
from .spelling import Spelling

KINDS = {**TARGETS, "DET": "determiner"}
_PRONOUN_SLIPS = 0.05  # the largest share of a pronoun's marks that could all be mistakes
_INFLECTED = {
    "Number": (*KINDS, "NOUN"),
    "Gender": KINDS,
    "Person": ("VERB", "AUX"),
    "Case": ("DET", "ADJ", "NOUN"),
}


class Change(NamedTuple):
    """A form of a link's target that its cue rules out."""

    link: Link
    feature: str
    form: str


class Evidence:
    """What a treebank shows of its language's forms, with the facts that it cannot show."""

    def __init__(self, trees: Sequence[Tree], facts: AgreementFacts) -> None:
        self.trees, self.facts = trees, facts
        self.paradigms = Paradigms(trees)
        self.nouns, self.spelling = Nouns(trees, facts), Spelling(trees)
        self._pronouns = Readings(("", x.form, Cell.of(x)) for x in self.words("PRON"))
        self._pairs = {
            feature: FormPairs(self.paradigms, list(self.words(*parts)), feature)
            for feature, parts in _INFLECTED.items()
        }

    def words(self, *parts_of_speech: str) -> Iterator[Node]:
        return (node for tree in self.trees for node in tree.nodes if node.pos in parts_of_speech)

    def pronoun_cells(self, node: Node) -> list[Cell]:
        """German "sie" is singular or plural, and Hindi "वह" has either gender."""
        return usual(self._pronouns.own("", node.form), _PRONOUN_SLIPS)

    def other_forms(self, link: Link, feature: str) -> dict[str, str]:
        """The target's, by the feature's value. The cue settles a gender that it leaves open."""
        gender = {name: value for name, value in link.cue.features.items() if name == "Gender"}
        return self._pairs[feature].others(link.target, gender)
