"""A typed Hebrew sentence's segments, tags and entities, from a run of the tasks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd
import regex

from ... import languages
from ...base.commands import command
from ...base.errors import LayerwiseError, SentenceError, quoted
from ...base.model_names import label
from ...data.corpora.hebrew import Token
from ...engine.setup import ModelSource, Setup
from ...figures.base import (
    BLUE,
    GREEN,
    Key,
)
from ...figures.grids import text_grid
from ...figures.view import View
from ...results import storage
from ...results.result import WEIGHTS, Result
from ...text.findings import Finding, listed
from ...text.words import normalise, split_words, without_marks
from ...training.tagging.mentions import mentions
from ..shared.answers import answered, check_size
from ..shared.typed import Answer, about, findings, instrument

_ENTITIES = {
    "PER": "a person", "ORG": "an organisation", "GPE": "a country or town", "LOC": "a place",
    "FAC": "a facility", "EVE": "an event", "WOA": "a work of art", "ANG": "a language",
    "DUC": "a product",
}  # fmt: skip
_HYPHEN = regex.compile(r"(?<=\p{Hebrew}['׳]?)[-‐־]|[-‐־](?=\p{Hebrew})")


@dataclass(frozen=True)
class Tagged:
    tokens: list[Token]


@dataclass(frozen=True, repr=False)
class Analysis(Answer):
    tokens: list[Token]

    @property
    def entities(self) -> list[tuple[str, str]]:
        """Each mention's words, and its type."""
        return [
            (" ".join(token.text for token in self.tokens[m.start : m.stop]), m.kind)
            for m in mentions([token.label for token in self.tokens])
        ]

    @property
    def table(self) -> pd.DataFrame:
        """sentence, word, segment, pos, features, entity (a BIOSE label), position, model."""
        rows = [
            (
                self.sentence,
                token.text,
                segment.form,
                segment.pos,
                segment.features,
                token.label,
                position,
            )
            for position, token in enumerate(self.tokens)
            for segment in token.segments
        ]
        columns = ["sentence", "word", "segment", "pos", "features", "entity", "position"]
        return pd.DataFrame(rows, columns=columns).assign(model=self.model)

    @property
    def finding(self) -> Finding:
        segmented = [token.text for token in self.tokens if len(token.segments) > 1]
        named = [f"{{}} ({_ENTITIES[kind]})" for _, kind in self.entities]
        return Finding(
            f"{{}} finds several segments in {listed(['{}'] * len(segmented)) or 'no word'}. "
            f"It names {listed(named) or 'nothing'}.",
            label(self.model),
            *segmented,
            *(words for words, _ in self.entities),
        )

    @classmethod
    def view_of(cls, answers: Sequence[Self]) -> View:
        table = pd.concat([answer.table for answer in answers], ignore_index=True)
        number = table.groupby(["sentence", "position"]).cumcount() + 1
        several = table["sentence"].nunique() > 1
        rows = "segment " + number.astype(str) + (": " + table["sentence"] if several else "")
        keys = [
            Key("no entity", BLUE) if x == "O" else Key("in an entity", GREEN)
            for x in table["entity"]
        ]
        figure = text_grid(table, list(rows), list(table["segment"] + " " + table["pos"]), keys)
        return View("Segments and parts of speech", about(answers), figure, findings(answers))


@instrument
def analyse(
    sentences: list[str],
    *,
    model: ModelSource = None,
    finetune: bool = False,
    run: Result | None = None,
    device: str | None = None,
) -> list[Analysis]:
    """A Hebrew sentence's segments, tags and entities, as `table`, `finding` and `chart()`.

    Args:
        finetune: True uses your fine-tuned run of the model, and not its frozen heads.
        run: the run of `tasks` to use. The default is the model's fullest and latest.
    """
    setup = Setup.of(run.request.model if run else model, "he", device)
    texts = [_as_in_the_treebank(setup, sentence) for sentence in sentences]
    chosen = run or _run_for(setup.model, finetune)

    def compute(batch: Sequence[str]) -> list[Tagged]:
        from . import trained

        if setup.identity()[1] != chosen.record.revision:
            raise LayerwiseError(
                f"Model {quoted(setup.model)} has changed since its heads were trained. "
                f"Train them again: {chosen.command}"
            )
        weights, layers = chosen.checked(WEIGHTS), chosen.record.best_layers
        words = [[Token(word.text) for word in split_words(text)] for text in batch]
        segmented, labelled = (
            trained.analyse(setup, weights, task, words, layers.get(task))
            for task in ("morphology", "token-ner")
        )
        return [
            Tagged([a._replace(label=b.label) for a, b in zip(*both, strict=True)])
            for both in zip(segmented, labelled, strict=True)
        ]

    version = chosen.name, "" if chosen.shipped else chosen.record.finished
    found = answered(Tagged, setup, texts, compute, lambda text: (text, version))
    return [Analysis(x, setup.model, one.tokens) for x, one in zip(sentences, found, strict=True)]


def _as_in_the_treebank(setup: Setup, sentence: str) -> str:
    """With no vowel points, and a hyphen as a word of its own."""
    check_size(sentence)
    if not (text := normalise(_HYPHEN.sub(" - ", without_marks(sentence)))):
        raise SentenceError(f"{quoted(sentence)} has no words. Type a Hebrew sentence.")
    languages.check_script(setup.language, text)
    return text


def runs_with_heads() -> list[Result]:
    return [run for run in storage.stored("tasks") if run.weights.exists()]


def _run_for(model: str, finetune: bool) -> Result:
    runs = [
        r for r in runs_with_heads() if (r.request.model, r.request.finetune) == (model, finetune)
    ]
    if not runs:
        raise LayerwiseError(
            f"Model {quoted(model)} has no {'fine-tuned' if finetune else 'frozen'} heads yet. "
            f"Train them: {command('run', 'tasks', model=model, finetune=finetune)}"
        )
    return max(runs, key=lambda r: (r.request.limit is None, r.shipped, r.record.finished))
