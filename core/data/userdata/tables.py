"""Tables: finding the header, and turning cells into rows."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

import regex

from ...base.errors import DataError, quoted
from ...text.words import normalise
from ..syntaxgym import Suite
from . import limits, roles
from .rows import STOP, Row

Cells = tuple[int, list[str]]  # a line's number, and its cells
HEADER_WITHIN = 30  # lines with anything on them
_LETTER = regex.compile(r"\p{L}")
_LONGEST_NAME = 4  # words


class Table(NamedTuple):
    header: list[str]
    rows: list[Row]
    titles: int = 0  # lines above the header
    has_names: bool = True  # or else its columns are numbered
    suite: Suite | None = None  # that it was made from

    @property
    def described(self) -> str:
        if not self.has_names:
            return " and no header"
        lines = "lines" if self.titles > 1 else "line"
        return f", below {self.titles} {lines} of title" if self.titles else ""


def with_header(table: Iterable[Cells], name: str, given: Collection[str]) -> Table | None:
    """The rows below a header that has a name of ours, or the `given` ones."""
    top, rest = _filled(table)
    headers = [i for i, (_, cells) in enumerate(top) if is_header(cells, given)]
    if not headers:
        return None
    return _below(top, max(headers, key=lambda i: sum(map(bool, top[i][1])) > 1), rest, name)


def with_any_header(table: Iterable[Cells], name: str) -> Table:
    """Of several columns. The header is the first full line, if it holds names and no data."""
    top, rest = _filled(table)
    widths = [sum(map(bool, cells)) for _, cells in top]
    usual = max(Counter(width for width in widths if width > 1).most_common(1), default=(2, 0))[0]
    at = next((at for at, width in enumerate(widths) if width >= max(usual - 1, 2)), 0)
    if _are_names(top[at][1], [cells for _, cells in top[at + 1 :]]):
        return _below(top, at, rest, name)
    header = [f"column {number + 1}" for number in range(max(len(cells) for _, cells in top))]
    return _below([(0, header), *top[at:]], 0, rest, name)._replace(has_names=False)


def _are_names(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """A name has letters. It stands over numbers, or is short and does not come again below."""
    named = {at: cell for at, cell in enumerate(cells) if cell}
    columns = {at: [row[at] for row in below if at < len(row) and row[at]] for at in named}
    if not all(map(_LETTER.search, named.values())):
        return False
    if any(column and all(map(str.isdecimal, column)) for column in columns.values()):
        return True
    repeats = (cell in columns[at] for at, cell in named.items())
    return all(
        cell.count(" ") < _LONGEST_NAME and not _is_sentence(cell) for cell in named.values()
    ) and (list(cells) in below or not any(repeats))


def _is_sentence(cell: str) -> bool:
    return bool(STOP.search(cell)) and roles.is_sentence(cell)


def _filled(table: Iterable[Cells]) -> tuple[list[Cells], Iterable[Cells]]:
    """The lines in which a header may be, and the rest."""
    tidy = ((number, list(map(normalise, cells))) for number, cells in table)
    filled = ((number, cells) for number, cells in tidy if any(cells))
    return list(islice(filled, HEADER_WITHIN)), filled


def _below(top: Sequence[Cells], at: int, rest: Iterable[Cells], name: str) -> Table:
    line, typed = top[at]
    header = column_names(typed)
    while not header[-1]:
        header.pop()
    width = sum(map(bool, header))
    limits.check_table(name, 0, width)
    for number, cells in top[:at]:
        if sum(map(bool, cells)) >= width and any(map(STOP.search, cells)):
            raise DataError(
                f"Line {number} of {quoted(name)} looks like data, but the header comes after it, "
                f"on line {line}. Put the header first, or remove one of the two."
            )
    if twice := [column for column in header if column and header.count(column) > 1]:
        raise DataError(
            f"Line {line} of {quoted(name)} has two columns that mean {quoted(twice[0])}. "
            "Rename or remove one."
        )
    # Tables that were pasted one under another repeat their header.
    body = [(number, cells) for number, cells in chain(top[at + 1 :], rest) if cells != typed]
    if _has_row_numbers(body, len(typed)):
        header.insert(0, "")
    rows = []
    for number, cells in body:
        if any(cells[len(header) :]):
            raise DataError(
                f"Line {number} of {quoted(name)} has more cells than the header's {len(header)}: "
                f"{quoted(' | '.join(filter(None, cells)), 50)}. Put quotes around a sentence "
                "that holds the separator, or name the extra column."
            )
        rows.append(Row(number, {c: t for c, t in zip(header, cells, strict=False) if c}))
    return Table(list(filter(None, header)), rows, at)


def _has_row_numbers(body: Sequence[Cells], width: int) -> bool:
    """R numbers the rows, and leaves that column out of the header."""
    numbered = all(len(cells) == width + 1 and cells[0].isdigit() for _, cells in body)
    return numbered and any(cells[-1] for _, cells in body)


def column_names(cells: Iterable[str]) -> list[str]:
    return [normalise(cell).lower() for cell in cells]


def is_header(cells: Iterable[str], given: Collection[str] = ()) -> bool:
    names = column_names(cells)
    has_given = bool(given) and set(given) <= set(names)
    is_study = roles.named(names, roles.UNIT) and roles.named(names, roles.CONDITION)
    return bool(has_given or is_study or roles.named_text(names))


def as_text(value: object) -> str:
    """A spreadsheet's 3.0 is the 3 that was typed."""
    if isinstance(value, float) and math.isnan(value):  # an empty cell, as Python writes it in JSON
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
