"""What a test from a treebank needs to know of a language, and cannot learn from the treebank."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol


class Word(Protocol):
    """As a treebank gives it."""

    @property
    def form(self) -> str: ...
    @property
    def lemma(self) -> str: ...
    @property
    def pos(self) -> str: ...
    @property
    def features(self) -> Mapping[str, str]: ...
    @property
    def relation(self) -> str: ...


@dataclass(frozen=True)
class AgreementFacts:
    # Subjects whose verb may have either number, as "majority" has.
    either_number: str = ""
    # Determiners and numerals whose noun must be singular.
    singular_quantifiers: str = ""
    # Those that take several cases, or need no noun. A small treebank may not show that.
    free_adpositions: str = ""
    # By a singular noun's gender, each determiner with its form for another gender. This is for
    # treebanks that give the two no gender and different lemmas.
    determiners: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # A noun in a case that the following word rules out.
    wrong_case: Callable[[Word, str], str | None] = lambda *_: None
    # Of the words from a subject to its verb, the verb in a person that the subject rules out.
    # With this rule, the forms that a treebank attests are not used.
    wrong_person: Callable[[Sequence[Word]], str | None] | None = None
