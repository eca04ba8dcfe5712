"""What the instruments share: how the model read a sentence, and its likeliest fillers."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from ... import languages
from ...base.model_names import MONOLINGUAL, leftwards
from ...data.userdata import other_language
from ...engine.setup import Setup
from ...text.findings import Caution
from ...text.slots import Slot
from ...text.words import split_words

if TYPE_CHECKING:
    from ...engine.scorer import Fillers, Scorer

_FOREIGN = 1.3  # pieces a word, from which it is worth the time to tell the language


@dataclass(frozen=True)
class Seen:
    """A sentence as the model saw it."""

    pieces: list[str]
    unknown: list[str]  # words with characters that the vocabulary lacks
    is_causal: bool = False

    def notes(self, model: str) -> list[str]:
        said = [leftwards(model)] if self.is_causal else []
        if words := " ".join(self.unknown):
            said.append(
                Caution(f"The model cannot spell {words}, so it read an unknown piece there.")
            )
        return said


@dataclass(frozen=True)
class Filler:
    text: str
    probability: float
    whole: bool  # false for a fragment that cannot stand as a word here


def seen(setup: Setup, text: str) -> Seen:
    """A model of one language refuses a sentence that is plainly in another."""
    vocabulary, words = setup.load().vocabulary, split_words(text)
    encoded = vocabulary.encode(text, [(0, len(text)), *(word.span for word in words)])
    whole, *spans = (encoded.ids[span.start : span.stop] for span in encoded.spans)
    language = setup.language
    suspect = MONOLINGUAL.get(setup.model) == language.code and len(whole) >= _FOREIGN * len(words)
    if suspect and (likely := other_language(text, language)):
        raise languages.WrongLanguageError(text, f"not {language.name}", likely)
    unknown = [w.text for w, ids in zip(words, spans, strict=True) if vocabulary.unknown in ids]
    return Seen(vocabulary.pieces(whole), unknown, vocabulary.is_causal)


def named_fillers(scorer: "Scorer", slot: Slot, fillers: "Fillers") -> list[list[Filler]]:
    """Each layer's fillers, as text."""
    layers = fillers.pieces.tolist()
    words = {piece: scorer.whole_word(slot, piece) for piece in set().union(*layers)}
    return [
        [
            Filler(
                words[piece] or scorer.vocabulary.pieces([piece])[0],
                probability,
                bool(words[piece]),
            )
            for piece, probability in zip(pieces, probabilities, strict=True)
        ]
        for pieces, probabilities in zip(layers, compact(fillers.probabilities), strict=True)
    ]


def check_script(setup: Setup, text: str, any_language: bool) -> None:
    """Listed forms need only the right model, so with `any_language` a model that was chosen on
    purpose takes any script.
    """
    if not any_language or setup.model == setup.language.model:
        languages.check_script(setup.language, text)


def compact(values: NDArray[Any]) -> Any:
    """Nested lists, without the digits that float32 does not have."""
    if values.ndim == 0:
        return float(f"{values:.7g}")
    return [compact(part) for part in values]
