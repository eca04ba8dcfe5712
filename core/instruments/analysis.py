"""A typed Hebrew sentence's segments, tags and entities, from a run of the tasks."""

from dataclasses import dataclass

import pandas as pd
import regex

from .. import languages
from ..corpora.hebrew import Token
from ..errors import LayerwiseError, SentenceError, quoted
from ..options import Setup
from ..results import storage
from ..results.result import WEIGHTS, Result
from ..tasks.mentions import mentions
from ..text.words import normalise, split_words, without_marks
from .answers import answer, check_size

_HYPHEN = regex.compile(r"(?<=\p{Hebrew}['׳]?)[-‐־]|[-‐־](?=\p{Hebrew})")


@dataclass(frozen=True)
class Tagged:
    tokens: list[Token]


@dataclass(frozen=True)
class Analysis:
    sentence: str  # as typed
    model: str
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
        """sentence, word, segment, pos, features, entity (the word's BIOSE label)."""
        rows = [
            (self.sentence, token.text, segment.form, segment.pos, segment.features, token.label)
            for token in self.tokens
            for segment in token.segments
        ]
        return pd.DataFrame(
            rows, columns=["sentence", "word", "segment", "pos", "features", "entity"]
        )


def analyse(
    sentence: str,
    *,
    model: str | None = None,
    finetune: bool = False,
    run: Result | None = None,
    device: str | None = None,
) -> Analysis:
    """Uses `run`, or else the model's fullest and latest run of `tasks`, frozen or fine-tuned."""
    setup = Setup.of(run.request.model if run else model, "he", device)
    check_size(sentence)
    # As the treebank has it: no vowel points, and a hyphen as a word of its own.
    text = normalise(_HYPHEN.sub(" - ", without_marks(sentence)))
    if not (words := [Token(word.text) for word in split_words(text)]):
        raise SentenceError(f"{quoted(sentence)} has no words. Type a Hebrew sentence.")
    languages.check_script(setup.language, text)
    chosen = run or _run_for(setup.model, finetune)

    def compute() -> Tagged:
        from ..tasks import trained

        if setup.identity()[1] != chosen.record.revision:
            raise LayerwiseError(
                f"Model {quoted(setup.model)} has changed since its heads were trained. "
                f"Train them again: {' '.join(chosen.request.command())}"
            )
        weights = chosen.checked(WEIGHTS)
        segmented, labelled = (
            trained.analyse(setup, weights, task, words, chosen.record.best_layers.get(task))
            for task in ("morphology", "token-ner")
        )
        return Tagged([a._replace(label=b.label) for a, b in zip(segmented, labelled, strict=True)])

    version = chosen.folder.name, "" if chosen.shipped else chosen.record.finished
    return Analysis(sentence, setup.model, answer(Tagged, setup, (text, version), compute).tokens)


def runs_with_heads() -> list[Result]:
    return [run for run in storage.stored("tasks") if run.weights.exists()]


def _run_for(model: str, finetune: bool) -> Result:
    runs = [
        r for r in runs_with_heads() if (r.request.model, r.request.finetune) == (model, finetune)
    ]
    if not runs:
        raise LayerwiseError(
            f"Model {quoted(model)} has no {'fine-tuned' if finetune else 'frozen'} heads yet. "
            f"Train them: layerwise run tasks --model {model}{' --finetune' * finetune}"
        )
    return max(runs, key=lambda r: (r.request.limit is None, r.shipped, r.record.finished))
