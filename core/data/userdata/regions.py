"""A row for each sentence, with its critical words found: in braces, by a column, or as forms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from ...base.errors import DataError, SentenceError, quoted
from ...text.marks import BRACED
from ...text.slots import parse_slot, slot_between
from ...text.words import Span, split_finely, split_words
from . import judgements, notation
from .data import Data, unclashed
from .roles import POSITIONS
from .rows import CRITICAL, TEXT_COLUMNS, Region, Row, most

VERDICT = "grammatical"  # a column that is added where only a star or a pair's order says so
_SAID = {True: "yes", False: "no"}


def as_sentences(data: Data) -> Data:
    if data.trees or data.entities:
        return data
    if data.has_contrasts:
        data = _unpaired(data)
    elif data.unit_column and data.groups:  # a study's items, and not running text
        data = _unstarred(data)
    rows = [row if row.regions else unbraced(row) for row in data.rows]
    data = replace(data, rows=rows)
    return _pointed(data, data.region_column) if data.region_column else data


def _unpaired(data: Data) -> Data:
    unit = data.unit_column or "unit"
    renamed = unclashed(data.columns, [VERDICT])
    rows = []
    for index, row in enumerate(data.rows):
        cells = {k: v for k, v in row.renamed(renamed).cells.items() if k not in TEXT_COLUMNS}
        cells[unit] = cells.get(unit) or data.unit(index)
        for number, (text, span) in enumerate(_versions(row, data.has_frames)):
            regions = [Region(CRITICAL, *span)] if span and not data.region_column else []
            own = {"sentence": text, **cells, VERDICT: _SAID[number == 0]}
            rows.append(Row(row.line, own, regions))
    return replace(data, rows=rows, unit_column=unit)


def _versions(row: Row, has_frames: bool) -> Sequence[tuple[str, Span | None]]:
    """Each sentence of a pair, and where it differs from the other."""
    good, bad, sentence = (row.cells.get(column, "") for column in TEXT_COLUMNS)
    if good and bad and not has_frames:
        slot = slot_between(good, bad)
        return list(map(slot.filled, slot.forms)) if slot else [(good, None), (bad, None)]
    try:
        slot = parse_slot(sentence)
    except SentenceError:
        return [(sentence or good, None)]
    forms = (good, bad) if good and bad else slot.forms
    return list(map(slot.filled, forms)) or [(sentence, None)]


def _unstarred(data: Data) -> Data:
    plain, verdicts = notation.without_notation(data, braces=False), judgements.by_stars(data.rows)
    if VERDICT in data.columns or not verdicts:
        return plain
    judged = zip(plain.rows, verdicts, strict=True)
    return replace(plain, rows=[x.with_cells(**{VERDICT: _SAID[bool(ok)]}) for x, ok in judged])


def unbraced(row: Row) -> Row:
    parts = BRACED.split(row.cells.get("sentence", ""))
    regions: list[Region] = []
    length = 0
    for number, part in enumerate(parts):
        if number % 2:
            name = f"{CRITICAL} {len(regions) + 1}" if regions else CRITICAL
            regions.append(Region(name, length, length + len(part)))
        length += len(part)
    return Row(row.line, {**row.cells, "sentence": "".join(parts)}, regions) if regions else row


def _pointed(data: Data, column: str) -> Data:
    """A row whose cell is empty, such as a filler, has no critical region."""
    pointing = [row for row in data.rows if row.cells.get(column) and not row.regions]
    if not pointing:
        return data
    by_position = most(POSITIONS.fullmatch(row.cells[column]) for row in pointing)
    start = data.layout.count_from
    if by_position and start is None:
        check_counts_from_0(data, pointing, column)
    marked = {}
    for row in pointing:
        cell, sentence = row.cells[column], row.cells.get("sentence", "")
        spans = list(
            at_position(cell, sentence, start or 0) if by_position else holding(cell, sentence)
        )
        if len(spans) != 1:
            cause = f"is there {len(spans)} times" if spans else "is not"
            raise DataError(
                f"On line {row.line} of {quoted(data.name)}, the {column} {quoted(cell, 30)} "
                f"{cause} in {quoted(sentence, 50)}. Mend it, mark the words there as {{were}}, or "
                "use no such column with --column region=."
            )
        marked[id(row)] = row._replace(regions=[Region(CRITICAL, *spans[0])])
    first = marked[id(pointing[0])]
    words = first.cells["sentence"][first.regions[0].start : first.regions[0].end]
    counted = f", counted from {start or 0}" if by_position else ""
    remark = (
        f"The column {quoted(column)} gives the critical region{counted}: on line {first.line} it "
        f"is {quoted(words, 40)}."
    )
    rows = [marked.get(id(row), row) for row in data.rows]
    return replace(data, rows=rows, remarks=[*data.remarks, remark])


def holding(words: str, sentence: str) -> Iterator[Span]:
    """Where the sentence has just these words."""
    edges = {edge for word in split_finely(sentence) for edge in word.span}
    for flags in (0, regex.IGNORECASE):
        spans = (found.span() for found in regex.finditer(regex.escape(words), sentence, flags))
        if whole := [span for span in spans if edges.issuperset(span)]:
            yield from whole
            return


def at_position(cell: str, sentence: str, start: int) -> Iterator[Span]:
    """From 0 they count as our tables do, with punctuation. From 1 they count by spaces."""
    if start:
        spans = [found.span() for found in regex.finditer(r"\S+", sentence)]
    else:
        spans = [word.span for word in split_words(sentence)]
    if found := POSITIONS.fullmatch(cell):
        first, last = (int(number or found[1]) - start for number in found.groups())
        if 0 <= first <= last < len(spans):
            yield spans[first][0], spans[last][1]


def check_counts_from_0(data: Data, rows: Sequence[Row], column: str) -> None:
    """Refuse positions that make more sense from 1. They would mark the next word."""

    def words(row: Row, start: int) -> str:
        sentence = row.cells.get("sentence", "")
        return "".join(
            sentence[slice(*span)] for span in at_position(row.cells[column], sentence, start)
        )

    if not all(words(row, 1) for row in rows):
        return
    units: dict[str, list[Row]] = {}
    for row in rows:
        units.setdefault(row.cells.get(data.unit_column or "", ""), []).append(row)
    differ = [
        most(len({words(row, start) for row in unit}) > 1 for unit in units.values())
        for start in (0, 1)
    ]
    no_word = [row for row in rows if not regex.search(r"\w", words(row, 0))]
    if no_word or differ == [False, True]:
        row = (no_word or rows)[0]
        raise DataError(
            f"The column {quoted(column)} of {quoted(data.name)} may count from 1: on line "
            f"{row.line}, {row.cells[column]} is {quoted(words(row, 1))} from 1, and "
            f"{quoted(words(row, 0))} from 0. Say which with --count-from 1 or --count-from 0."
        )
