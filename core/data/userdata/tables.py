"""Tables: finding the header, and turning cells into rows."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

import regex

from ...base.errors import DataError, quoted
from ...text.words import normalise
from . import limits
from .data import Row

Cells = tuple[int, list[str]]  # a line's number, and its cells
HEADER_WITHIN = 30  # lines with anything on them
STOP = regex.compile(r"[.!?…।。！？؟]\W*+$")
_PAIRS = (
    ("good", "bad"),
    ("sentence_good", "sentence_bad"),
    ("good_sentence", "bad_sentence"),
    ("grammatical", "ungrammatical"),
    ("correct", "incorrect"),
)
_SENTENCE = ("sentence", "sentences", "text")


class Table(NamedTuple):
    rows: list[Row]
    titles: int  # lines above the header


def with_header(table: Iterable[Cells], name: str) -> Table | None:
    """The rows below the header, if there is one. A title above it is passed over."""
    tidy = ((number, list(map(normalise, cells))) for number, cells in table)
    filled = ((number, cells) for number, cells in tidy if any(cells))
    top = list(islice(filled, HEADER_WITHIN))
    headers = [i for i, (_, cells) in enumerate(top) if is_header(cells)]
    if not headers:
        return None
    at = max(headers, key=lambda i: sum(map(bool, top[i][1])) > 1)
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
    body = [(number, cells) for number, cells in chain(top[at + 1 :], filled) if cells != typed]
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
    return Table(rows, at)


def _has_row_numbers(body: Sequence[Cells], width: int) -> bool:
    """R numbers the rows, and leaves that column out of the header."""
    numbered = all(len(cells) == width + 1 and cells[0].isdigit() for _, cells in body)
    return numbered and any(cells[-1] for _, cells in body)


def no_header(name: str, line: int, cells: Sequence[str]) -> DataError:
    return DataError(
        f"{quoted(name)} has no columns named good and bad, and none named sentence: line {line} "
        f"has {quoted(' | '.join(cells), 50)}. Use those names in the header row."
    )


def column_names(cells: Iterable[str]) -> list[str]:
    """In lower case, and with `good`, `bad` and `sentence` for the columns that mean them."""
    names = [normalise(cell).lower() for cell in cells]
    keys = [name.replace(" ", "_") for name in names]
    meant = {"good": "good_yours", "bad": "bad_yours"}  # one without the other is just a label
    for good, bad in _PAIRS:
        if good in keys and bad in keys:
            meant = {good: "good", bad: "bad"}
            break
    meant |= dict.fromkeys([key for key in _SENTENCE if key in keys][:1], "sentence")
    return [meant.get(key, name) for key, name in zip(keys, names, strict=True)]


def is_header(cells: Iterable[str]) -> bool:
    return bool({"good", "sentence"} & set(column_names(cells)))


def as_text(value: object) -> str:
    """A spreadsheet's 3.0 is the 3 that was typed."""
    if isinstance(value, float) and math.isnan(value):  # an empty cell, as Python writes it in JSON
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
