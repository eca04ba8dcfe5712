"""A user's treebank or labelled words, split for training and testing."""

from dataclasses import replace

import pandas as pd

from ...base.errors import DataError, quoted
from ...base.sampling import shuffled
from ...data.treebanks.surface import POS, Annotated, annotated
from ...data.userdata import Data
from ...data.userdata.data import MOST_GROUPS
from ...data.userdata.rows import Row
from ...languages import Language
from ...text.words import spaced, split_words
from .corpus import Splits
from .names import LABEL

LEAST = 30  # sentences
_LOTS = ["test"] * 2 + ["dev"] + ["train"] * 7
_NOT_FOUND = "a word is not in the sentence, or not as often as it has rows, or has no label"


def splits(data: Data, limit: int | None, left_out: dict[str, str]) -> Splits:
    """A unit stays on one side. `limit` is for each of the three."""
    every = sorted(_sentences(data), key=lambda sentence: sentence.id)
    usable = [x for x in every if x.spans and (x.heads or any(map(any, x.labels.values())))]
    reason = "no part of speech and no tree" if data.trees else _NOT_FOUND
    left_out |= dict.fromkeys({x.id for x in every} - {x.id for x in usable}, reason)
    units = shuffled({sentence.unit for sentence in usable}, str)
    if len(units) < LEAST:
        raise DataError(
            f"{quoted(data.name)} has {len(units)} different sentences or units with labels, which "
            f"is too few to train on. Give {LEAST} or more; hundreds are better."
        )
    count = len({label for x in usable for label in x.labels.get(_kind(data), ())} - {""})
    if not data.trees and count > 4 * MOST_GROUPS:
        raise DataError(
            f"{quoted(data.name)} has {count:,} different labels, and the limit is "
            f"{4 * MOST_GROUPS}. Check that the right column is the label."
        )
    lots = {unit: _LOTS[place % len(_LOTS)] for place, unit in enumerate(units)}
    mixed = shuffled(usable, lambda sentence: sentence.id)
    parts = ([x for x in mixed if lots[x.unit] == name][:limit] for name in Splits._fields[1:])
    return Splits(data.dataset, *parts)


def preview(data: Data, _language: Language) -> pd.DataFrame:
    def marked(sentence: Annotated) -> str:
        labels = zip(sentence.words, sentence.labels[_kind(data)], strict=True)
        return " ".join(f"{word}/{label}" if label else word for word, label in labels)

    read = _sentences(
        replace(data, trees=data.trees[: len(data.rows)], entities=data.entities[: len(data.rows)])
    )
    shown = [
        marked(x) if any(x.labels[_kind(data)]) or x.heads else f"(skipped: {_NOT_FOUND})"
        for x in read
    ]
    return pd.DataFrame({"item": data.ids, "read as": shown})


def _kind(data: Data) -> str:
    return POS if data.trees else data.label_column or LABEL


def _sentences(data: Data) -> list[Annotated]:
    names = list(data.units.items())
    if data.trees:
        return [annotated(tree, *name) for tree, name in zip(data.trees, names, strict=True)]
    if data.entities:
        return [
            Annotated(*name, *spaced([x for x, _ in tagged]), {LABEL: [x for _, x in tagged]})
            for tagged, name in zip(data.entities, names, strict=True)
        ]
    return [_of_row(row, _kind(data), *name) for row, name in zip(data.rows, names, strict=True)]


def _of_row(row: Row, kind: str, id_: str, unit: str) -> Annotated:
    """The labelled words, with any others between them."""
    text = row.cells.get("sentence", "")
    labels = {(x.start, x.end): x.name for x in row.regions if x.start < x.end}
    others = (
        x.span for x in split_words(text) if not any(x.start < b and a < x.end for a, b in labels)
    )
    spans = sorted([*labels, *others])
    return Annotated(id_, unit, text, spans, {kind: [labels.get(span, "") for span in spans]})
