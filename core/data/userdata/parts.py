"""Sentences that a table holds in parts: a column or a row for each region, or a row a word."""

from collections.abc import Sequence
from dataclasses import replace

from ...base.errors import DataError, quoted
from ...text.joining import join
from . import roles
from .data import MOST_GROUPS, Data
from .rows import STOP, Region, Row, most

_ORDER = ("region_number", "zone", "word_number", "word_id", "word_index", "position")


def are_in_rows(data: Data) -> bool:
    """Whether the column `region` names what each row holds, and does not point into it."""
    (region,) = data.roles["region"]
    texts = (row.cells.get("sentence", "") for row in data.rows)
    is_whole = roles.is_pointing(data.rows, region, "sentence") or most(map(STOP.search, texts))
    return bool(data.unit_column) and not is_whole


def from_columns(data: Data, columns: Sequence[str]) -> Data:
    def whole(row: Row) -> Row:
        text, spans = join(row.cells.get(column, "") for column in columns)
        cells = {name: cell for name, cell in row.cells.items() if name not in columns}
        regions = [Region(name, *span) for name, span in zip(columns, spans, strict=True)]
        return Row(row.line, cells | {"sentence": text}, regions)

    read_as = f"{data.read_as}, with a column for each region from {quoted(columns[0])} on"
    return replace(data, rows=list(map(whole, data.rows)), read_as=read_as)


def from_rows(data: Data, text: str, are_words: bool) -> Data:
    """What differs between the rows of one sentence stays with each part."""
    name = next(iter(data.roles.get("region", ())), "")
    order = next(iter(roles.named(data.columns, _ORDER)), name)
    sentences = _sentences(data, text, order)
    if all(row.cells.get(order, "").isdecimal() for row in data.rows):
        sentences = [sorted(rows, key=lambda row: int(row.cells[order])) for rows in sentences]
    of_parts = [
        column
        for column in data.columns
        if any(len({row.cells.get(column, "") for row in rows}) > 1 for rows in sentences)
    ]
    kept = [column for column in of_parts if column != text]

    def whole(rows: Sequence[Row]) -> Row:
        sentence, spans = join(row.cells.get(text, "") for row in rows)
        regions = [
            Region(
                "" if are_words and name == order else row.cells.get(name, ""),
                *span,
                {column: row.cells.get(column, "") for column in kept},
            )
            for row, span in zip(rows, spans, strict=True)
        ]
        shared = {k: v for k, v in rows[0].cells.items() if k not in (*of_parts, text, name)}
        return Row(min(row.line for row in rows), shared | {"sentence": sentence}, regions)

    read_as = f"{data.read_as}, with a row for each {'word' if are_words else 'region'}"
    return replace(data, rows=list(map(whole, sentences)), read_as=read_as)


def _sentences(data: Data, text: str, order: str) -> list[list[Row]]:
    """The rows of a unit and condition, split by other labels until no part is there twice."""
    key = [*filter(None, [data.unit_column]), *roles.named(data.columns, roles.CONDITION)]
    labels = [
        column
        for column in data.columns
        if column not in (*key, text, order)
        and len({row.cells.get(column) for row in data.rows}) <= MOST_GROUPS
    ]

    def places(columns: Sequence[str]) -> list[tuple[str, ...]]:
        return [tuple(row.cells.get(column, "") for column in columns) for row in data.rows]

    while order and (known := len(set(places([*key, order])))) < len(data.rows):
        gains = {column: len(set(places([*key, order, column]))) - known for column in labels}
        if not any(gains.values()):
            raise _repeated(data, order, places([*key, order]))
        key.append(max(gains, key=gains.__getitem__))
    grouped: dict[tuple[str, ...], list[Row]] = {}
    for place, row in zip(places(key), data.rows, strict=True):
        grouped.setdefault(place, []).append(row)
    return list(grouped.values())


def _repeated(data: Data, order: str, places: Sequence[tuple[str, ...]]) -> DataError:
    firsts = dict(zip(reversed(places), reversed(data.rows), strict=True))
    first, again = next(
        (firsts[x], row) for x, row in zip(places, data.rows, strict=True) if firsts[x] != row
    )
    return DataError(
        f"Lines {first.line} and {again.line} of {quoted(data.name)} have the same item, condition "
        f"and {order}. Keep one row for each, or add a column that tells them apart."
    )
