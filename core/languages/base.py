"""What a language file declares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..base.model_names import MBERT, XLM_R
from .morphology import Morphology


class Example(NamedTuple):
    name: str
    sentence: str
    gloss: str = ""
    cue: tuple[str, str] = ("", "")  # for tracing: its words, and what the contrast has for them


class Morpheme(NamedTuple):
    form: str
    tag: str  # the analyser's own
    role: str  # noun, verb, adjective, or empty for anything else
    word: int  # the word proper that it is part of, or -1 for punctuation


Analyser = Callable[[str], list[Morpheme]]


@dataclass(frozen=True)
class Language:
    code: str  # ISO 639-1
    code3: str  # ISO 639-3, which names the corpora's files; empty if they lack the language
    name: str
    script: str = ""  # a Unicode script name
    model: str = XLM_R
    vocabularies: tuple[str, ...] = (MBERT, XLM_R)  # what the Pieces page compares
    morphology: Morphology = field(default_factory=Morphology)
    has_gender: bool = True  # in its agreement or its pronouns
    treebank_agrees: bool = True  # false where its pinned treebank gives no agreement item
    dotless_i: bool = False  # whether I and İ are the capitals of ı and i
    probe_text: tuple[str, ...] = ()  # what its word-order probes train on, if not the atlas's text
    verb_phrase: tuple[str, str] | None = None  # the usual order of "verb" and "noun"
    agglutinative: bool = False
    analysers: Mapping[str, Analyser] = field(default_factory=dict)  # by protocol
    examples: Mapping[str, tuple[Example, ...]] = field(default_factory=dict)  # by instrument

    def __post_init__(self) -> None:
        """Any good sentence will do to show pieces."""
        if "order" in self.examples and "pieces" not in self.examples:
            intact = self.examples["order"][-1]._replace(name="An everyday sentence")
            object.__setattr__(self, "examples", {**self.examples, "pieces": (intact,)})

    def contrast_for(self, sentence: str) -> str | None:
        """The contrast that an agreement example comes with."""
        named = self.examples.get("agreement", ())
        cues = (example.cue for example in named if example.sentence == sentence)
        return next((sentence.replace(old, new, 1) for old, new in cues if old), None)


def in_and_out_of_order(intact: str, swapped: str) -> tuple[Example, Example]:
    """The word-order examples of the atlas's languages, which all say the same."""
    gloss = "The children play in the garden after lunch"
    return (
        Example("Two words swapped", swapped, f"{gloss}, with two words swapped."),
        Example("Nothing wrong", intact, f"{gloss}."),
    )
