"""A row for each item and condition, as pairs: each good sentence with its bad counterpart."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from ...base.errors import DataError, quoted
from ...text.words import shared_start, split_finely
from . import notation
from .arranging import as_pair
from .data import Data
from .rows import Row

_MOST_CANDIDATES = 10_000  # pairs in a unit. More rows than that are no versions of one item


def as_pairs(data: Data) -> Data:
    """Data that has no judged sentences stays as it is."""
    if not data.verdicts:
        return data
    units: dict[str, dict[bool | None, list[Row]]] = {}
    for row, verdict in zip(data.rows, data.verdicts, strict=True):
        unit = units.setdefault(row.cells.get(data.unit_column or "", ""), {})
        unit.setdefault(verdict, []).append(row)
    if data.unit_column:
        pairs = [pair for unit in units.values() for pair in _matched(data, unit)]
    else:
        pairs = list(_neighbours(data))
    used = {id(row) for pair in pairs for row in pair}
    rows = [as_pair(*pair) for pair in pairs]
    if not rows:
        raise DataError(
            f"No item of {quoted(data.name)} has both a good row and a bad one. Check the column "
            "of items, or name it with --column unit=NAME."
        )
    # One that is left over is kept, so that it is listed among the skipped.
    for row, verdict in zip(data.rows, data.verdicts, strict=True):
        if id(row) not in used:
            empty = Row(row.line, {})
            rows.append(as_pair(*((empty, row) if verdict is False else (row, empty))))
    # What says only "good / bad" for every pair tells nothing any more.
    idle = [
        column
        for column in data.groups
        if len(labels := {row.cells.get(column, "") for row in rows[: len(pairs)]}) == 1
        and " / " in labels.pop()
    ]
    rows = [Row(x.line, {k: v for k, v in x.cells.items() if k not in idle}) for x in rows]
    remark = f"Its {len(data.rows):,} rows make {len(pairs):,} pairs of a good and a bad sentence."
    paired = replace(
        data, rows=sorted(rows, key=lambda row: row.line), remarks=[*data.remarks, remark]
    )
    return notation.without_notation(paired)


def _matched(data: Data, unit: dict[bool | None, list[Row]]) -> Iterator[tuple[Row, Row]]:
    """The closest first. A good row serves again only for a bad one that would be left over."""
    good, bad = unit.get(True, []), unit.get(False, [])
    if len(good) * len(bad) > _MOST_CANDIDATES:
        raise DataError(
            f"The item on line {good[0].line} of {quoted(data.name)} has {len(good) + len(bad):,} "
            "rows, which is too many to pair. Name the column of items with --column unit=NAME."
        )
    candidates = sorted(product(good, bad), key=lambda pair: _distance(pair, data.groups))
    used: set[int] = set()
    for again in (False, True):
        for first, second in candidates:
            if id(second) not in used and (again or id(first) not in used):
                used |= {id(first), id(second)}
                yield first, second


def _distance(pair: Sequence[Row], groups: Sequence[str]) -> tuple[int, ...]:
    """The labels and the words that differ. Of two as close, that which differs later is first."""
    first, second = (
        [word.text for word in split_finely(row.cells.get("sentence", "")) if word.is_lexical]
        for row in pair
    )
    start = shared_start(first, second)
    end = shared_start(first[start:][::-1], second[start:][::-1])
    labels = sum(pair[0].cells.get(name) != pair[1].cells.get(name) for name in groups)
    return labels, max(len(first), len(second)) - start - end, -start


def _neighbours(data: Data) -> Iterator[tuple[Row, Row]]:
    """With no items, the two rows of a pair have to follow each other."""
    for at in range(0, len(data.rows) - 1, 2):
        two = dict(zip(data.verdicts[at : at + 2], data.rows[at : at + 2], strict=True))
        if two.keys() != {True, False}:
            raise DataError(
                f"Lines {data.rows[at].line} and {data.rows[at + 1].line} of {quoted(data.name)} "
                "are not a good sentence and a bad one. Add a column item that pairs the rows, or "
                "name yours with --column unit=NAME."
            )
        yield two[True], two[False]
