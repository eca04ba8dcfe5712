"""What was read from a user's file."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import Literal

import pandas as pd

from ...base.errors import DataError, SentenceError, quoted
from ...base.sampling import item_ids
from ...text.marks import BRACED
from ...text.slots import has_slot, parse_slot
from ..syntaxgym import Suite
from ..treebanks.trees import Tree
from . import judgements, spellings
from .layout import ALTERNATING, UNSAID, Layout, Roles
from .rows import TEXT_COLUMNS, Row

MOST_GROUPS = 50  # a column with more values is kept beside the scores, but not grouped by
_LONGEST_UNIT = 100  # characters. A longer one, which every item would carry, goes by an id
Kind = Literal[
    "treebank", "entities", "pairs", "forms", "blanks", "labelled", "sentences",
    "judged", "conditions", "predictions", "word labels",
]  # fmt: skip
Tagged = list[tuple[str, str]]  # a sentence's tokens, each with its entity label


def unclashed(own: Collection[str], ours: Collection[str]) -> dict[str, str]:
    """A new name, ending in `_yours`, for each of the user's columns that has one of ours."""
    renamed: dict[str, str] = {}
    for name in (name for name in own if name in ours):
        new = name
        while new in own or new in ours or new in renamed.values():
            new += "_yours"
        renamed[name] = new
    return renamed


@dataclass(frozen=True, eq=False)
class Data:
    name: str
    raw: bytes = field(repr=False)
    read_as: str  # in words, for the user to check
    rows: Sequence[Row] = field(repr=False)  # a treebank's have each `sentence`
    trees: Sequence[Tree] = field(default=(), repr=False)
    entities: Sequence[Tagged] = field(default=(), repr=False)
    suite: Suite | None = field(default=None, repr=False)
    sheet: str | None = None  # of a workbook
    remarks: Sequence[str] = ()  # what reading it changed or passed over
    header: Sequence[str] = ()  # of a table, as it was before its rows were arranged
    layout: Layout = UNSAID
    roles: Roles = field(default_factory=dict)  # of the header's columns
    unit_column: str | None = None
    label_column: str | None = None
    region_column: str | None = None  # that holds the critical words, or their position

    @property
    def dataset(self) -> str:
        return PurePath(self.name).stem

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(self.raw).hexdigest()

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row.cells))

    @cached_property
    def ids(self) -> list[str]:
        return item_ids("\t".join(row.cells.get(c, "") for c in TEXT_COLUMNS) for row in self.rows)

    @property
    def groups(self) -> list[str]:
        """The columns to group by."""
        return list(self._spellings)

    @cached_property
    def notes(self) -> list[str]:
        """What the user could not tell from the result."""
        said = list(self.remarks)
        if self.unit_column not in (None, "unit"):
            said.append(
                f"Rows with the same {self.unit_column} count as one unit in the intervals."
            )
        if many := [name for name in self._label_columns if name not in self.groups]:
            said.append(
                f"Kept, but with more than {MOST_GROUPS} values and so not grouped by: "
                f"{', '.join(map(quoted, many))}."
            )
        for name, usual in self._spellings.items():
            if merged := [f"{quoted(a)} as {quoted(b)}" for a, b in usual.items() if a != b]:
                said.append(f"The column {quoted(name)} counts {', '.join(sorted(merged))}.")
        return said

    @property
    def has_contrasts(self) -> bool:
        """Whether its rows are pairs, or sentences with a place to fill."""
        if self.trees or self.entities:
            return False
        texts = [row.cells.get("sentence", "") for row in self.rows[:200]]
        return "good" in self.columns or 2 * sum(map(has_slot, texts)) >= len(texts)

    @cached_property
    def kind(self) -> Kind:
        if self.trees or self.entities:
            return "treebank" if self.trees else "entities"
        if "good" in self.columns:
            return "pairs"
        if self.has_contrasts:
            texts = (row.cells.get("sentence", "") for row in self.rows[:200])
            slots = [text for text in texts if has_slot(text)]
            return "forms" if 2 * sum("|" in text for text in slots) >= len(slots) else "blanks"
        return "labelled" if self.label_column in self.columns else "sentences"

    @cached_property
    def kinds(self) -> set[Kind]:
        """With what else its sentences can be read as."""
        kinds = {self.kind}
        if self.verdicts:
            kinds.add("judged")
        if self.suite and self.suite.predictions:
            kinds.add("predictions")
        texts = (row.cells.get("sentence", "") for row in self.rows)
        is_marked = self.region_column or any(map(BRACED.search, texts))
        if self.kind in ("labelled", "sentences") and (
            is_marked
            or any(region.name for row in self.rows for region in row.regions)
            or len(set(self.units.values())) * 2 <= len(self.rows)
        ):
            kinds.add("conditions")
        if (
            self.label_column
            and self.kind in ("labelled", "sentences")
            and (is_marked or self.rows[0].regions)
        ):
            kinds.add("word labels")
        return kinds

    @cached_property
    def verdicts(self) -> list[judgements.Verdict]:
        """Whether each sentence is grammatical. It is empty if the file does not say."""
        if self.kind not in ("labelled", "sentences"):
            return []
        if not (good := self.layout.good):
            named = self.label_column if "label" in self.layout.roles else None
            return judgements.of_rows(self.rows, self.groups, named)
        if not (told := judgements.as_told(self.rows, self.groups, good)):
            raise DataError(
                f"No column of {quoted(self.name)} has the label {' and '.join(map(quoted, good))}."
                f" Give --good the labels of the good rows, or {' or '.join(ALTERNATING)}."
            )
        return told

    def unit(self, index: int) -> str:
        """A row's independent unit: its `unit` or `item`, or else its text, which repeats share."""
        given = self.rows[index].cells.get(self.unit_column or "", "")
        if len(given) > _LONGEST_UNIT:
            return item_ids([given])[0]
        return given or self.ids[index].partition(".")[0]

    @cached_property
    def units(self) -> dict[str, str]:
        return {id_: self.unit(index) for index, id_ in enumerate(self.ids)}

    def labels(self, index: int) -> dict[str, str]:
        cells = self.rows[index].cells
        return {name: usual[cells.get(name, "")] for name, usual in self._spellings.items()}

    def groups_of(self, ids: Sequence[str]) -> dict[str, list[str]]:
        """By column: the label of each of these rows."""
        rows = dict(zip(self.ids, self.rows, strict=True))
        return {
            name: [usual[rows[id_].cells.get(name, "")] for id_ in ids]
            for name, usual in self._spellings.items()
        }

    @property
    def _label_columns(self) -> list[str]:
        others = (*TEXT_COLUMNS, self.unit_column, self.region_column)
        return [name for name in self.columns if name not in others]

    @cached_property
    def _spellings(self) -> dict[str, dict[str, str]]:
        """By column to group by: the group that each of its labels stands for."""
        found = {}
        for name in self._label_columns:
            usual = spellings.usual(row.cells.get(name, "") for row in self.rows)
            if len(set(usual.values()) - {""}) <= MOST_GROUPS:
                found[name] = usual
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
        for name, usual in self._spellings.items():
            table[name] = table[name].map(usual)
        table = table.rename(columns=unclashed(self.columns, ("item", "line")))
        where = {"item": self.ids, "line": [row.line for row in self.rows]}
        return pd.concat([pd.DataFrame(where), table], axis="columns")
