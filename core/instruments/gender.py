"""Gender in a typed sentence: each layer's likeliest masculine and feminine completion."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from ..errors import CorpusError, SentenceError, quoted
from ..languages import Language, Morphology
from ..options import LENSES, PROTOCOLS, Setup, check_choice
from ..text.slots import BLANK_SYNTAX, Slot, parse_slot
from ..treebanks import library
from .answers import answer, check_size
from .completions import GENDERS, Completion, best, complete
from .reading import Seen, check_script, seen

LISTED_SYNTAX = "The mechanic said that [he|she] was late."
ASSUMED = "{} is taken as the masculine form, and {} as the feminine."


@dataclass(frozen=True)
class Completions:
    layers: list[list[Completion]]  # each layer's gendered completions, likeliest first
    seen: Seen
    assumed: bool  # whether the listed forms have their genders from their order alone


@dataclass(frozen=True)
class Gender:
    sentence: str  # as typed
    model: str
    completions: Completions

    @property
    def equal_pieces(self) -> bool:
        """Whether the last layer's best words of the two genders are equally long."""
        pieces = {best(self.completions.layers[-1], gender).pieces for gender in GENDERS}
        return len(pieces - {0}) <= 1

    @property
    def table(self) -> pd.DataFrame:
        """sentence, layer, gender, word, probability, share, pieces.

        A gender with no completion has no word and probability 0. Each probability is conditional
        on its word's number of pieces, so the two can sum past 1; their shares do not.
        """
        rows = []
        for layer, completions in enumerate(self.completions.layers):
            winners = [best(completions, gender) for gender in GENDERS]
            total = sum(winner.probability for winner in winners) or float("nan")
            rows += [
                (
                    self.sentence,
                    layer,
                    w.gender,
                    w.word,
                    w.probability,
                    w.probability / total,
                    w.pieces,
                )
                for w in winners
            ]
        columns = ["sentence", "layer", "gender", "word", "probability", "share", "pieces"]
        return pd.DataFrame(rows, columns=columns)


def gender(
    sentence: str,
    *,
    model: str | None = None,
    lang: str = "en",
    protocol: str = "default",
    lens: str = "raw",
    device: str | None = None,
    precision: str = "exact",
) -> Gender:
    """Complete a blank (`___`) in both genders, or compare two listed forms, masculine first."""
    setup = Setup.of(model, lang, device, precision)
    check_choice("Protocol", protocol, PROTOCOLS)
    check_choice("Lens", lens, LENSES)
    check_size(sentence)
    language = setup.language
    slot = parse_slot(sentence, BLANK_SYNTAX if takes_a_blank(language) else LISTED_SYNTAX)
    check_script(setup, str(slot), any_language=bool(slot.forms))
    checked_slot(sentence, slot, language, language.morphology)  # before anything downloads

    def answered(morphology: Callable[[], Morphology], treebanks: list[str] | None) -> Completions:
        def compute() -> Completions:
            ordered = checked_slot(sentence, slot, language, words := morphology())
            (layers,) = complete(setup, words, [ordered], protocol, lens)
            word = layers[-1][0].word if layers[-1] else "…"
            read = seen(setup.load().vocabulary, slot.filled(word)[0])
            return Completions(layers, read, is_assumed(ordered, words))

        return answer(Completions, setup, (slot, protocol, lens, treebanks), compute)

    try:
        found = answered(partial(library.morphology, language), library.own_treebanks(language))
    except CorpusError:
        if not slot.forms:
            raise
        found = answered(lambda: language.morphology, None)  # listed forms can do without them
    return Gender(sentence, setup.model, found)


def is_assumed(ordered: Slot, words: Morphology) -> bool:
    return bool(ordered.forms) and _genders(ordered, words) != GENDERS


def takes_a_blank(language: Language) -> bool:
    return language.has_gender and library.has_words(language)


def checked_slot(sentence: str, slot: Slot, language: Language, words: Morphology) -> Slot:
    """A slot that can be completed, with any listed forms in the order masculine, feminine."""

    def mistake(cause: str) -> SentenceError:
        return SentenceError(
            f"{quoted(sentence)} {cause}. List a masculine and a feminine form: {LISTED_SYNTAX}",
            f"it {cause}",
        )

    if not slot.forms:
        if not language.has_gender:
            raise mistake(f"has a blank, but {language.name} has no gender agreement")
        if not takes_a_blank(language):
            raise mistake(
                f"has a blank, but the gendered words of {language.name} are not known until you "
                "make a run on a treebank of it"
            )
        return slot
    if len(slot.forms) != 2:
        raise mistake(f"lists {len(slot.forms)} forms")
    # A treebank shows only some of a form's genders, so it has to know both to overrule the order.
    first, second = _genders(slot, language.morphology)
    if first and first == second:
        raise mistake(f"lists two {first} forms")
    if first == "feminine" or second == "masculine" or _are_reversed(slot, words):
        return Slot(slot.before, slot.forms[::-1], slot.after)
    return slot


def _are_reversed(slot: Slot, words: Morphology) -> bool:
    """Whether the second form is the masculine of the first."""
    first = words.gendered(slot.forms[0])
    paired = first is not None and slot.forms[1] in first.counterparts
    return paired and _genders(slot, words) == GENDERS[::-1]


def _genders(slot: Slot, words: Morphology) -> tuple[str | None, ...]:
    return tuple(found.gender if (found := words.gendered(form)) else None for form in slot.forms)
