"""What was read from a user's file."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

import pandas as pd

from .. import languages
from ..errors import DataError, SentenceError, quoted
from ..languages import Language
from ..sampling import item_ids
from ..text.slots import has_slot, parse_slot
from ..treebanks.trees import Tree

MOST_GROUPS = 50  # a column with more values is kept beside the scores, but not grouped by
TEXT_COLUMNS = ("good", "bad", "sentence")
Tagged = list[tuple[str, str]]  # a sentence's tokens, each with its entity label


class Row(NamedTuple):
    line: int
    cells: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Data:
    name: str
    raw: bytes = field(repr=False)
    read_as: str  # in words, for the user to check
    rows: Sequence[Row] = field(repr=False)  # a treebank's have each `sentence`
    trees: Sequence[Tree] = field(default=(), repr=False)
    entities: Sequence[Tagged] = field(default=(), repr=False)

    @property
    def dataset(self) -> str:
        return PurePath(self.name).stem

    @property
    def language(self) -> Language | None:
        """Where the name says so, as UD's do: de_gsd-ud-test.conllu."""
        named = re.fullmatch(r"([a-z]{2})_\w+-ud-\w+", self.dataset)
        return languages.every().get(named[1]) if named else None

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(self.raw).hexdigest()

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row.cells))

    @cached_property
    def ids(self) -> list[str]:
        return item_ids("\t".join(row.cells.get(c, "") for c in TEXT_COLUMNS) for row in self.rows)

    @cached_property
    def groups(self) -> list[str]:
        """The columns to group by."""
        others = (name for name in self.columns if name not in (*TEXT_COLUMNS, "unit"))
        values = {name: {row.cells.get(name, "") for row in self.rows} for name in others}
        return [name for name, its in values.items() if len(its - {""}) <= MOST_GROUPS]

    @cached_property
    def experiments(self) -> list[str]:
        """What it can be used for, the likeliest first."""
        if self.trees:
            return ["agreement", "gender", "word-order", "head-direction", "splits", "tasks"]
        if self.entities:
            return ["tasks", "splits", "word-order"]
        if "good" in self.columns:
            return ["agreement", "word-order", "splits"]
        texts = [row.cells.get("sentence", "") for row in self.rows[:200]]
        slots = [text for text in texts if has_slot(text)]
        if 2 * len(slots) >= len(texts):
            listed = 2 * sum("|" in text for text in slots) >= len(slots)
            return ["agreement", "gender"] if listed else ["gender"]
        return ["word-order", "splits", "head-direction", *["tasks"] * ("label" in self.columns)]

    def unit(self, index: int) -> str:
        """A row's independent unit: its `unit`, or else its text, which repeats of it share."""
        return self.rows[index].cells.get("unit") or self.ids[index].partition(".")[0]

    @cached_property
    def units(self) -> dict[str, str]:
        return {id_: self.unit(index) for index, id_ in enumerate(self.ids)}

    def labels(self, index: int) -> dict[str, str]:
        cells = self.rows[index].cells
        return {name: its[cells.get(name, "")] for name, its in self._spellings.items()}

    def groups_of(self, ids: Sequence[str]) -> dict[str, list[str]]:
        """By column: the label of each of these rows."""
        labels = {id_: self.labels(index) for index, id_ in enumerate(self.ids)}
        return {name: [labels[id_][name] for id_ in ids] for name in self.groups}

    @cached_property
    def _spellings(self) -> dict[str, dict[str, str]]:
        """By column: "Plural" and "plural" are one group, while "A" and "a" may well be two."""

        def word(value: str) -> str:
            plain = len(value) > 2 and value in (value.capitalize(), value.upper())
            return value.lower() if plain else value

        found = {}
        for name in self.groups:
            counts = Counter(sorted((row.cells.get(name, "") for row in self.rows), reverse=True))
            usual = {word(value): value for value, _ in reversed(counts.most_common())}
            found[name] = {value: usual[word(value)] for value in counts}
        return found

    def sentences(self) -> dict[str, str]:
        """Each row's plain sentence, by its id. Of a pair, that is the good one."""
        return {id_: self._plain(row) for id_, row in zip(self.ids, self.rows, strict=True)}

    @cached_property
    def has_frames(self) -> bool:
        """Whether `good` and `bad` are forms, for a blank in the column `sentence`."""
        paired = (row.cells for row in self.rows if row.cells.get("good"))
        return any(has_slot(cells.get("sentence", "")) for cells in paired)

    def _plain(self, row: Row) -> str:
        good, sentence = (row.cells.get(column, "") for column in ("good", "sentence"))
        if not (good and self.has_frames):
            return good or sentence
        try:
            return parse_slot(sentence).filled(good)[0]
        except SentenceError:
            return ""

    def frame(self) -> pd.DataFrame:
        """item, line, and the file's own columns."""
        table = pd.DataFrame([row.cells for row in self.rows], columns=self.columns).fillna("")
        for name, spellings in self._spellings.items():
            table[name] = table[name].map(spellings)
        table = table.rename(columns={"item": "item_yours", "line": "line_yours"})
        where = {"item": self.ids, "line": [row.line for row in self.rows]}
        return pd.concat([pd.DataFrame(where), table], axis="columns")

    def require(self, experiment: str) -> None:
        if experiment not in self.experiments:
            raise DataError(
                f"{quoted(self.name)} was read as {self.read_as}, which {experiment} cannot use. "
                f"Give it {_NEEDS[experiment]}, or run {' or '.join(self.experiments)}."
            )


_NEEDS = {
    "agreement": "columns named good and bad, sentences with forms such as [are|is], or CoNLL-U",
    "gender": "sentences with a blank (___) or with two forms such as [he|she], or CoNLL-U",
    "word-order": "plain sentences or CoNLL-U",
    "head-direction": "plain sentences or CoNLL-U",
    "splits": "plain sentences or CoNLL-U",
    "tasks": "CoNLL-U, BMES, or columns named sentence and label",
}
