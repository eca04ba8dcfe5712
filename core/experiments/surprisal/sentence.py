"""Surprisal in a typed sentence, word by word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from ...base import host
from ...base.choices import check_choice
from ...base.errors import SentenceError, quoted
from ...base.model_names import label
from ...engine.setup import ModelSource, Setup
from ...figures.view import View
from ...text.findings import Finding
from ...text.slots import has_slot
from ...text.words import is_unspaced, normalise
from ..shared.answers import answered, check_size
from ..shared.forms import MOST_TYPED_PIECES
from ..shared.options import LENS, lens_notes
from ..shared.reading import Seen, check_script, compact, seen
from ..shared.typed import Answer, instrument
from . import views

if TYPE_CHECKING:
    from ...engine.scorer import WordScores
    from ...engine.vocabulary import Vocabulary

SYNTAX = "The old man the boats."
_BOTH_SIDES = (
    "{} reads both sides of each word. So it is less surprised than a reader or a causal model, "
    "and an odd word makes its neighbours surprising too."
)
_EARLY_LAYERS = "Without the fitted lens, {}'s first layers may predict odd pieces."
_CORRECTED = "{}'s word boundaries are corrected (Pimentel and Meister 2024)."
_NOT_CORRECTED = "{} sees where each word ends, so its word boundaries need no correction."
_SHARED_PIECE = "In {}, {} shares a piece with the word before it, which counts for that word."


@dataclass(frozen=True)
class ScoredWord:
    text: str
    pieces: int
    logprobs: list[float] | None  # by layer; none for a word that the model cannot spell
    likeliest: list[str]  # in its place, by layer


@dataclass(frozen=True)
class Expectations:
    words: list[ScoredWord]
    seen: Seen


@dataclass(frozen=True, repr=False)
class Surprisal(Answer):
    words: list[ScoredWord]
    seen: Seen
    lens: str = "raw"
    word_boundaries: bool = False

    @property
    def table(self) -> pd.DataFrame:
        """sentence, layer, position, word, logprob, surprisal, pieces, likeliest, model, readout.

        `logprob` is in nats, and `surprisal` in bits.
        """
        rows = [
            {
                "sentence": self.sentence,
                "layer": layer,
                "position": position,
                "word": word.text,
                "logprob": (logprob := word.logprobs[layer] if word.logprobs else np.nan),
                "surprisal": 0 - logprob / np.log(2),
                "pieces": word.pieces,
                "likeliest": word.likeliest[layer],
            }
            for layer in range(len(self.words[0].likeliest))
            for position, word in enumerate(self.words)
        ]
        return pd.DataFrame(rows).assign(model=self.model, readout=self.lens)

    @property
    def finding(self) -> Finding:
        return views.least_expected(self.table, self.seen.is_causal)

    @property
    def notes(self) -> list[str]:
        name, is_causal = label(self.model), self.seen.is_causal
        said = [*self.seen.notes(self.model), *([] if is_causal else [_BOTH_SIDES.format(name)])]
        if is_causal and self.lens == "raw":
            said.append(_EARLY_LAYERS.format(name))
        if self.word_boundaries:
            said.append((_CORRECTED if is_causal else _NOT_CORRECTED).format(name))
        if shared := " ".join(word.text for word in self.words if not word.pieces):
            said.append(_SHARED_PIECE.format(name, shared))
        return [*said, *lens_notes(self.lens)]

    @classmethod
    def view_of(cls, answers: Sequence[Self]) -> View:
        return views.of_answers(answers)

    @classmethod
    def differences(cls, answers: Sequence[Self]) -> list[Finding]:
        return views.largest_differences(answers)


@instrument
def surprisal(
    sentences: list[str],
    *,
    model: ModelSource = None,
    lang: str = "en",
    lens: str = "raw",
    word_boundaries: bool = False,
    device: str | None = None,
    precision: str = "exact",
) -> list[Surprisal]:
    """Each word's surprisal at every layer, and the likeliest word in its place.

    The answer has `table`, `finding` and `chart()`. The chart of two sentences is their difference.

    Args:
        word_boundaries: True applies the correction of Pimentel and Meister (2024) to a causal
            model: the chance that a word has ended counts for that word, and not for the next.
    """
    setup = Setup.of(model, lang, device, precision)
    check_choice(LENS.label, lens, LENS.choices)
    texts = [_text(setup, sentence) for sentence in sentences]

    def compute(batch: Sequence[str]) -> list[Expectations]:
        from ...readouts.lenses.library import readout

        scorer, read = setup.load().scorer, [_seen(setup, text) for text in batch]
        scored = scorer.word_by_word(batch, readout(setup, lens), word_boundaries)
        return [
            Expectations([_named(scorer.vocabulary, x, at) for at, x in enumerate(words)], pieces)
            for words, pieces in zip(scored, read, strict=True)
        ]

    found = answered(
        Expectations, setup, texts, compute, lambda text: (text, bool(word_boundaries)), lens=lens
    )
    return [
        Surprisal(sentence, setup.model, one.words, one.seen, lens, word_boundaries)
        for sentence, one in zip(sentences, found, strict=True)
    ]


def _text(setup: Setup, sentence: str) -> str:
    check_size(sentence)
    text = normalise(sentence)
    if not text or has_slot(text):
        cause = "has a blank or listed forms" if text else "has no words"
        raise SentenceError(
            f"{quoted(sentence)} {cause}, and surprisal takes plain sentences, like this: {SYNTAX}"
        )
    check_script(setup, text, any_language=True)
    return text


def _seen(setup: Setup, text: str) -> Seen:
    read = seen(setup, text)
    if host.current.is_shared and not read.is_causal and len(read.pieces) > MOST_TYPED_PIECES:
        raise SentenceError(
            f"{quoted(text)} has {len(read.pieces)} pieces. A masked model takes a pass for each, "
            f"so a shared server reads {MOST_TYPED_PIECES}. Shorten it, or use a causal model."
        )
    return read


def _named(vocabulary: "Vocabulary", word: "WordScores", position: int) -> ScoredWord:
    def shown(piece: int) -> str:
        """A piece that would join the word before it is marked as a fragment."""
        letters = vocabulary.text(piece) or "▁"
        joins = position and not vocabulary.starts_word(piece) and not is_unspaced(letters)
        return f"…{letters}" if joins and letters[0].isalnum() else letters

    logprobs = None if vocabulary.unknown in word.pieces else compact(word.logprobs)
    likeliest = [shown(piece) if word.pieces else "" for piece in word.likeliest]
    return ScoredWord(word.word.text, len(word.pieces), logprobs, likeliest)
