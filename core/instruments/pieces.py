"""Pieces: how a vocabulary cuts typed text. No weights are loaded."""

from dataclasses import dataclass

import pandas as pd

from .. import languages
from ..errors import SentenceError, quoted
from ..options import Setup, default_model
from ..subwords import published
from ..text.words import normalise, split_words
from .answers import MAX_CHARACTERS, answer, check_size


@dataclass(frozen=True)
class CutWord:
    word: str
    pieces: list[str]
    unknown: bool  # whether a piece is the one for characters that the vocabulary lacks


@dataclass(frozen=True)
class Cuts:
    words: list[CutWord]
    vocabulary_size: int


@dataclass(frozen=True)
class Pieces:
    sentence: str  # as typed
    model: str
    cuts: Cuts

    @property
    def table(self) -> pd.DataFrame:
        """sentence, word, count, pieces (with spaces between them), model."""
        rows = [
            (self.sentence, cut.word, len(cut.pieces), " ".join(cut.pieces), self.model)
            for cut in self.cuts.words
        ]
        return pd.DataFrame(rows, columns=["sentence", "word", "count", "pieces", "model"])


def pieces(sentence: str, *, model: str | None = None, lang: str = "en") -> Pieces:
    """Each word's pieces. `model` may also be any tokenizer, or a folder with only a vocab.txt."""
    language = languages.get(lang)
    setup = Setup(published.canonical(str(model or "")) or default_model(language), language)
    check_size(sentence, most_words=MAX_CHARACTERS)  # no model has to read it
    text = normalise(sentence)
    if not (words := split_words(text)):
        raise SentenceError(f"{quoted(sentence)} has no words to cut. Type some text.")

    def compute() -> Cuts:
        vocabulary = published.load(published.locate(setup.model))
        encoded = vocabulary.encode(text, [word.span for word in words])
        ids = (encoded.ids[span.start : span.stop] for span in encoded.spans)
        cuts = [
            CutWord(word.text, vocabulary.pieces(its), vocabulary.unknown in its)
            for word, its in zip(words, ids, strict=True)
        ]
        return Cuts(cuts, vocabulary.size)

    return Pieces(sentence, setup.model, answer(Cuts, setup, text, compute, published.locate))
