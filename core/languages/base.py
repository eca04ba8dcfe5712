"""What a language file declares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..base.model_names import MBERT, XLM_R
from .agreement import AgreementFacts
from .morphology import Morphology

NOTHING_WRONG = "Nothing wrong"


class Example(NamedTuple):
    name: str
    sentence: str
    gloss: str = ""
    cue: tuple[str, str] = ("", "")  # some of its words, and what its contrast has for them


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
    also_shipped: tuple[str, ...] = ()  # other models whose answers to its examples are shipped
    vocabularies: tuple[str, ...] = (MBERT, XLM_R)  # what the Pieces page compares
    morphology: Morphology = field(default_factory=Morphology)
    has_gender: bool = True  # in its agreement or its pronouns
    treebank_agrees: bool = True  # false where its pinned treebank gives no agreement item
    agreement: AgreementFacts = field(default_factory=AgreementFacts)
    dotless_i: bool = False  # whether I and İ are the capitals of ı and i
    probe_text: tuple[str, ...] = ()  # what its word-order probes train on, if not the atlas's text
    verb_phrase: tuple[str, str] | None = None  # the usual order of "verb" and "noun"
    agglutinative: bool = False
    analysers: Mapping[str, Analyser] = field(default_factory=dict)  # by protocol
    examples: Mapping[str, tuple[Example, ...]] = field(default_factory=dict)  # by instrument

    def __post_init__(self) -> None:
        """Any good sentence will do to show pieces and a tree, and any swap to show surprisal."""
        if order := self.examples.get("order"):
            swapped, intact = order[0], next(x for x in order if x.name == NOTHING_WRONG)
            usual = {
                "pieces": (order[-1]._replace(name="An everyday sentence"),),
                "parse": (intact._replace(name="An everyday sentence"),),
                "surprisal": (swapped._replace(cue=(swapped.sentence, intact.sentence)),),
            }
            object.__setattr__(self, "examples", {**usual, **self.examples})

    @property
    def example_models(self) -> tuple[str, ...]:
        return self.model, *self.also_shipped

    def contrast_for(self, sentence: str) -> str | None:
        """The contrast that an example comes with."""
        named = (example for examples in self.examples.values() for example in examples)
        cues = (example.cue for example in named if example.sentence == sentence)
        return next((sentence.replace(old, new, 1) for old, new in cues if old), None)


def in_and_out_of_order(intact: str, swapped: str) -> tuple[Example, Example]:
    """The word-order examples of the atlas's languages, which all say the same."""
    gloss = "The children play in the garden after lunch"
    return (
        Example("Two words swapped", swapped, f"{gloss}, with two words swapped."),
        Example(NOTHING_WRONG, intact, f"{gloss}."),
    )
