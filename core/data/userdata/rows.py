"""A file's rows, and the regions of a row's sentence."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import regex

TEXT_COLUMNS = ("good", "bad", "sentence")
CRITICAL = "critical"  # the region that a study is about
STOP = regex.compile(r"[.!?…।。！？؟]\W*+$")


class Region(NamedTuple):
    name: str
    start: int  # in the sentence's characters
    end: int
    cells: Mapping[str, str] = {}  # what the file says of this part alone, such as a reading time


class Row(NamedTuple):
    line: int
    cells: Mapping[str, str]
    regions: Sequence[Region] = ()

    def with_cells(self, **cells: str) -> "Row":
        return self._replace(cells={**self.cells, **cells})

    def renamed(self, names: Mapping[str, str]) -> "Row":
        return self._replace(cells={names.get(k, k): text for k, text in self.cells.items()})


def most(answers: Iterable[object], share: float = 0.5) -> bool:
    counted = list(map(bool, answers))
    return sum(counted) > share * len(counted)
