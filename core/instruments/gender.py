"""Gender in a typed sentence: each layer's likeliest masculine and feminine completion."""

from dataclasses import dataclass

import pandas as pd

from ..errors import SentenceError, quoted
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

    def compute() -> Completions:
        words = (library.morphology_to_hand if slot.forms else library.morphology)(language)
        ordered = checked_slot(sentence, slot, language, words)
        (layers,) = complete(setup, words, [ordered], protocol, lens)
        word = layers[-1][0].word if layers[-1] else "…"
        read = seen(setup.load().vocabulary, slot.filled(word)[0])
        return Completions(layers, read, is_assumed(slot, words))

    question = slot, protocol, lens, library.own_treebanks(language)
    return Gender(sentence, setup.model, answer(Completions, setup, question, compute))


def is_assumed(slot: Slot, words: Morphology) -> bool:
    return bool(slot.forms) and not any(map(words.gendered, slot.forms))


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
    first, second = (
        found.gender if (found := words.gendered(form)) else None for form in slot.forms
    )
    if first and first == second:
        raise mistake(f"lists two {first} forms")
    if first == "feminine" or second == "masculine":
        return Slot(slot.before, slot.forms[::-1], slot.after)
    return slot
