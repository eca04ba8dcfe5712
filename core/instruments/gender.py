"""Gender in a typed sentence: each layer's likeliest masculine and feminine completion."""

from dataclasses import dataclass

import pandas as pd

from ..errors import SentenceError, quoted
from ..languages import Language
from ..options import PROTOCOLS, Setup, check_choice
from ..text.slots import BLANK_SYNTAX, Slot, parse_slot
from .answers import answer, check_size
from .completions import GENDERS, Completion, best, complete
from .reading import Seen, check_language, seen

LISTED_SYNTAX = "The mechanic said that [he|she] was late."
ASSUMED = "{} is taken as the masculine form, and {} as the feminine."


@dataclass(frozen=True)
class Completions:
    layers: list[list[Completion]]  # each layer's gendered completions, likeliest first
    seen: Seen


@dataclass(frozen=True)
class Gender:
    sentence: str  # as typed
    model: str
    completions: Completions
    assumed: bool  # whether a listed form has its gender from its place, not from the morphology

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
    device: str | None = None,
    precision: str = "exact",
) -> Gender:
    """Complete a blank (`___`) in both genders, or compare two listed forms, masculine first."""
    setup = Setup.of(model, lang, device, precision)
    check_choice("Protocol", protocol, PROTOCOLS)
    check_size(sentence)
    slot = parse_slot(sentence, BLANK_SYNTAX if setup.language.gender == "blank" else LISTED_SYNTAX)
    check_language(setup, slot)
    slot = _checked(sentence, slot, setup.language)

    def compute() -> Completions:
        loaded = setup.load()
        (layers,) = complete(loaded, setup.language, [slot], protocol)
        word = layers[-1][0].word if layers[-1] else "…"
        return Completions(layers, seen(loaded.vocabulary, slot.filled(word)[0]))

    assumed = not all(map(setup.language.morphology.gendered, slot.forms))
    completions = answer(Completions, setup, (slot, protocol), compute)
    return Gender(sentence, setup.model, completions, assumed)


def _checked(sentence: str, slot: Slot, language: Language) -> Slot:
    """A slot that can be completed, with any listed forms in the order masculine, feminine."""

    def mistake(cause: str) -> SentenceError:
        return SentenceError(
            f"{quoted(sentence)} {cause}. List a masculine and a feminine form: {LISTED_SYNTAX}"
        )

    if not slot.forms:
        if language.gender == "none":
            raise mistake(f"has a blank, but {language.name} has no gender agreement")
        if language.gender == "listed":
            raise mistake(
                f"has a blank, but layerwise knows too few gendered words of {language.name}"
            )
        return slot
    if len(slot.forms) != 2:
        raise mistake(f"lists {len(slot.forms)} forms")
    first, second = (
        found.gender if (found := language.morphology.gendered(form)) else None
        for form in slot.forms
    )
    if first and first == second:
        raise mistake(f"lists two {first} forms")
    if first == "feminine" or second == "masculine":
        return Slot(slot.before, slot.forms[::-1], slot.after)
    return slot
