"""Pieces: how a vocabulary cuts typed text. No weights are loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import pandas as pd

from ... import languages
from ...base.errors import SentenceError, quoted
from ...base.model_names import label
from ...data import vocabularies
from ...engine.piece_counts import UNKNOWN, class_of
from ...engine.setup import ModelSource, Setup, default_model, model_name
from ...figures.base import (
    PIECE_KEYS,
)
from ...figures.grids import text_grid
from ...figures.view import View
from ...text.findings import Finding, listed
from ...text.words import normalise, split_words
from ..shared.answers import MAX_CHARACTERS, answered, check_size
from ..shared.typed import Answer, about, findings, instrument

if TYPE_CHECKING:
    from ...engine.vocabulary import Vocabulary


@dataclass(frozen=True)
class CutWord:
    word: str
    pieces: list[str]
    unknown: bool  # whether a piece is the one for characters that the vocabulary lacks


@dataclass(frozen=True)
class Cuts:
    words: list[CutWord]
    vocabulary_size: int


@dataclass(frozen=True, repr=False)
class Pieces(Answer):
    cuts: Cuts

    @property
    def table(self) -> pd.DataFrame:
        """sentence, word, count, pieces (with spaces between them), model, position, unknown."""
        rows = [
            (
                self.sentence,
                cut.word,
                len(cut.pieces),
                " ".join(cut.pieces),
                self.model,
                position,
                cut.unknown,
            )
            for position, cut in enumerate(self.cuts.words)
        ]
        columns = ["sentence", "word", "count", "pieces", "model", "position", "unknown"]
        return pd.DataFrame(rows, columns=columns)

    @property
    def totals(self) -> dict[str, int]:
        counts = [len(cut.pieces) for cut in self.cuts.words]
        return {
            "entries": self.cuts.vocabulary_size,
            "split_words": sum(count > 1 for count in counts),
            "all_words": len(counts),
            "all_pieces": sum(counts),
        }

    @property
    def finding(self) -> Finding:
        said = Finding(
            "{}, with {} entries, splits {} of {} words, and makes {} pieces in all.",
            label(self.model),
            *(f"{total:,}" for total in self.totals.values()),
        )
        unknown = [cut.word for cut in self.cuts.words if cut.unknown]
        return said.then(" It cannot spell {}.", listed(unknown[:5])) if unknown else said

    @classmethod
    def view_of(cls, answers: Sequence[Self]) -> View:
        table = pd.concat([x.table.assign(**x.totals) for x in answers], ignore_index=True)
        several = table["sentence"].nunique() > 1
        rows = table["model"].map(label) + (": " + table["sentence"] if several else "")
        classes = table["count"].clip(lower=1).map(class_of).mask(table["unknown"], UNKNOWN)
        texts = table["word"] + " ×" + table["count"].astype(str)
        figure = text_grid(table, list(rows), list(texts), [PIECE_KEYS[x] for x in classes])
        return View("Each word's number of pieces", about(answers), figure, findings(answers))


@instrument
def pieces(sentences: list[str], *, model: ModelSource = None, lang: str = "en") -> list[Pieces]:
    """Each word's pieces. `model` may also be any tokenizer, or a folder with only a vocab.txt.

    The answer has `table`, `finding` and `chart()`. No weights are loaded.
    """
    language = languages.get(lang)
    name = vocabularies.canonical(model) if isinstance(model, str) else model_name(model)
    setup = Setup(name or default_model(language), language)
    check_size(*sentences, most_words=MAX_CHARACTERS)  # no model has to read them
    texts = [normalise(sentence) for sentence in sentences]
    if empty := [typed for typed, text in zip(sentences, texts, strict=True) if not text]:
        raise SentenceError(f"{quoted(empty[0])} has no words to cut. Type some text.")

    def compute(batch: Sequence[str]) -> list[Cuts]:
        vocabulary = vocabularies.load(vocabularies.locate(setup.model))
        return [Cuts(_cut(vocabulary, text), vocabulary.size) for text in batch]

    found = answered(Cuts, setup, texts, compute, locate=vocabularies.locate, needs_torch=False)
    return [Pieces(typed, setup.model, cuts) for typed, cuts in zip(sentences, found, strict=True)]


def _cut(vocabulary: "Vocabulary", text: str) -> list[CutWord]:
    words = split_words(text)
    encoded = vocabulary.encode(text, [word.span for word in words])
    each = (encoded.ids[span.start : span.stop] for span in encoded.spans)
    return [
        CutWord(word.text, vocabulary.pieces(ids), vocabulary.unknown in ids)
        for word, ids in zip(words, each, strict=True)
    ]
