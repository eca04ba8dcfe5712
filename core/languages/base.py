"""What a language file declares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..engine.checkpoints import MBERT, XLM_R
from ..text.words import cased_like, without_marks

Gender = Literal["masculine", "feminine"]


class Example(NamedTuple):
    name: str
    sentence: str
    gloss: str = ""


class Gendered(NamedTuple):
    """A word's gender, and the same word in the other gender (English "her" has two)."""

    gender: Gender
    kind: str  # pronoun, verb or adjective
    counterparts: tuple[str, ...]


class Morpheme(NamedTuple):
    form: str
    tag: str  # the analyser's own
    role: str  # noun, verb, adjective, or empty for anything else
    word: int  # the word proper that it is part of, or -1 for punctuation


Analyser = Callable[[str], list[Morpheme]]


@dataclass(frozen=True)
class Morphology:
    """What is known about a language's words. A language overrides what it can answer."""

    pronouns: tuple[tuple[str, str], ...] = ()  # (masculine, feminine)

    def is_name(self, word: str) -> bool:
        """Whether a word that opens a sentence would keep its capital elsewhere."""
        return False

    def opposite_number(self, word: str) -> str | None:
        return None

    def gendered(self, word: str) -> Gendered | None:
        """None for a word that has no gender, or is the same in both."""
        plain = without_marks(word).lower()
        if found := [cased_like(word, she) for he, she in self.pronouns if he == plain]:
            return Gendered("masculine", "pronoun", tuple(found))
        if found := [cased_like(word, he) for he, she in self.pronouns if she == plain]:
            return Gendered("feminine", "pronoun", tuple(found))
        return None


@dataclass(frozen=True)
class Language:
    code: str  # ISO 639-1
    code3: str  # ISO 639-3, which names the corpora's files
    name: str
    script: str = ""  # a Unicode script name
    right_to_left: bool = False
    model: str = XLM_R
    vocabularies: tuple[str, ...] = (MBERT, XLM_R)  # what the Pieces page compares
    morphology: Morphology = field(default_factory=Morphology)
    # How gender can be tested: by a blank (the morphology finds gendered words), by listed forms
    # only, or not as agreement at all.
    gender: Literal["blank", "listed", "none"] = "listed"
    probe_text: tuple[str, ...] = ()  # the corpora that its word-order probes train on
    verb_phrase: tuple[str, str] | None = None  # the usual order of "verb" and "noun"
    agglutinative: bool = False
    analysers: Mapping[str, Analyser] = field(default_factory=dict)  # by protocol
    examples: Mapping[str, tuple[Example, ...]] = field(default_factory=dict)  # by instrument
