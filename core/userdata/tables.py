"""Tables: finding the separator and the header, and turning cells into rows."""

import csv
import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import regex

from ..errors import DataError, first_line, quoted
from ..text.words import normalise
from .data import Row

Cells = tuple[int, list[str]]  # a line's number, and its cells
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas"}
HEADER_WITHIN = 30  # lines with anything on them
_MOST_UNPACKED = 2**28  # bytes of a workbook
_PAIRS = (
    ("good", "bad"),
    ("sentence_good", "sentence_bad"),
    ("good_sentence", "bad_sentence"),
    ("grammatical", "ungrammatical"),
    ("correct", "incorrect"),
)
_SENTENCE = ("sentence", "sentences", "text")
_STOP = regex.compile(r"[.!?…।]\W*$")
# What BLiMP keeps for other ways of scoring, and its row numbers.
_BLIMP_EXTRAS = regex.compile(r".*prefix.*|simple_lm_method|lexically_identical|pairid")


class Table(NamedTuple):
    rows: list[Row]
    titles: int  # lines above the header


def delimited(text: str, name: str, surely: bool) -> tuple[Table, str] | None:
    """The table and its separator's name, if there is a header. `surely` if it is named as one."""
    top = list(islice((line for line in io.StringIO(text) if line.strip()), HEADER_WITHIN))
    alone = any(_is_header([line.strip().strip('"')]) for line in top)
    # A header of several columns comes first, since a title may well be "Sentences".
    for separator, called in SEPARATORS.items():
        cells = [next(csv.reader([x], delimiter=separator, skipinitialspace=True)) for x in top]
        wide = (its for its in cells if len(its) > 1 and _is_header(its))
        # "Text, she said, is hard." is a sentence.
        found = any((surely and not alone) or not _STOP.search(its[-1]) for its in wide)
        if found and (table := with_header(_cells(text, separator, name), name)):
            return table, called
    table = with_header(_cells(text, "\0", name), name) if alone else None
    return table and (table, "one column")


def workbook(raw: bytes, name: str) -> Iterator[tuple[str, Iterator[Cells], int]]:
    """Each visible sheet's name, its cells, and its number of rows."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if zipfile.is_zipfile(file := io.BytesIO(raw)):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
            if unpacked > _MOST_UNPACKED:
                raise DataError(
                    f"{quoted(name)} unpacks to {unpacked >> 20:,} MB, and the limit is "
                    f"{_MOST_UNPACKED >> 20}. Save the one sheet as CSV, or split it."
                )
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(its, load_merged_cells=False) for its in shown]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise DataError(
            f"{quoted(name)} does not open as a spreadsheet ({first_line(error)}). "
            "Save it again as xlsx or CSV."
        ) from error
    for sheet in (sheet for sheet in sheets if sheet.height):
        rows = enumerate(sheet.iter_rows(), 1)
        yield sheet.name, ((n, list(map(_as_text, row))) for n, row in rows), sheet.height


def json_lines(lines: Sequence[str], name: str) -> list[Row]:
    rows = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            fields = dict(json.loads(line).items())
        except (ValueError, AttributeError, RecursionError) as error:
            raise DataError(
                f"Line {number} of {quoted(name)} is not a JSON object ({first_line(error)}). "
                "Put one object on each line."
            ) from error
        texts = (normalise(_as_text(value)) for value in fields.values())
        cells = dict(zip(_columns(fields), texts, strict=True))
        kept = {key: value for key, value in cells.items() if not _BLIMP_EXTRAS.fullmatch(key)}
        rows.append(Row(number, kept if "uid" in cells else cells))
    if not _is_header(names := list({key: None for row in rows for key in row.cells})):
        raise no_header(name, rows[0].line, names)
    return rows


def with_header(table: Iterable[Cells], name: str) -> Table | None:
    """The rows below the header, if there is one. A title above it is passed over."""
    tidy = ((number, list(map(normalise, cells))) for number, cells in table)
    filled = ((number, cells) for number, cells in tidy if any(cells))
    top = list(islice(filled, HEADER_WITHIN))
    headers = [i for i, (_, cells) in enumerate(top) if _is_header(cells)]
    if not headers:
        return None
    at = max(headers, key=lambda i: sum(map(bool, top[i][1])) > 1)
    line, typed = top[at]
    header = _columns(typed)
    while not header[-1]:
        header.pop()
    width = sum(map(bool, header))
    for number, cells in top[:at]:
        if sum(map(bool, cells)) >= width and any(map(_STOP.search, cells)):
            raise DataError(
                f"Line {number} of {quoted(name)} looks like data, but the header comes after it, "
                f"on line {line}. Put the header first, or remove one of the two."
            )
    if twice := [column for column in header if column and header.count(column) > 1]:
        raise DataError(
            f"Line {line} of {quoted(name)} has two columns that mean {quoted(twice[0])}. "
            "Rename or remove one."
        )
    rows = []
    for number, cells in chain(top[at + 1 :], filled):
        if any(cells[len(header) :]):
            raise DataError(
                f"Line {number} of {quoted(name)} has more cells than the header's {len(header)}: "
                f"{quoted(' | '.join(filter(None, cells)), 50)}. Put quotes around a sentence "
                "that holds the separator, or name the extra column."
            )
        if cells != typed:  # tables that were pasted one under another repeat their header
            rows.append(Row(number, {c: t for c, t in zip(header, cells, strict=False) if c}))
    return Table(rows, at)


def unquoted(cell: str) -> str:
    """A cell that is quoted as a whole, as a spreadsheet saves one, without those quotes."""
    inner = regex.fullmatch(r'"((?:[^"]|"")*)"', cell.strip())
    return inner[1].replace('""', '"') if inner else cell


def no_header(name: str, line: int, cells: Sequence[str]) -> DataError:
    return DataError(
        f"{quoted(name)} has no columns named good and bad, and none named sentence: line {line} "
        f"has {quoted(' | '.join(cells), 50)}. Name the columns in a row above them."
    )


def _cells(text: str, separator: str, name: str) -> list[Cells]:
    # Quoting is a custom of commas and semicolons. Elsewhere a quote may be just a quote.
    optional = separator in "\t\0"
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=not optional
    )
    table: list[Cells] = []
    line = 1
    try:
        for cells in reader:
            # A quote that runs on over other rows was never meant to enclose a cell.
            if optional and any("\n" in x and separator in x + "\0" for x in cells):
                raise csv.Error
            table.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if optional:
            lines = enumerate(text.split("\n"), 1)
            return [(n, list(map(unquoted, its.split(separator)))) for n, its in lines]
        raise DataError(
            f"Line {line} of {quoted(name)} has quotes that do not enclose a whole cell "
            f"({first_line(error)}). Enclose the cell in quotes, and double those inside it."
        ) from error
    return table


def _columns(cells: Iterable[str]) -> list[str]:
    """In lower case, and with `good`, `bad` and `sentence` for the columns that mean them."""
    names = [normalise(cell).lower() for cell in cells]
    keys = [name.replace(" ", "_") for name in names]
    meant = {"good": "good_yours", "bad": "bad_yours"}  # one without the other is just a label
    for good, bad in _PAIRS:
        if good in keys and bad in keys:
            meant = {good: "good", bad: "bad"}
            break
    meant |= dict.fromkeys([its for its in _SENTENCE if its in keys][:1], "sentence")
    return [meant.get(key, name) for key, name in zip(keys, names, strict=True)]


def _is_header(cells: Iterable[str]) -> bool:
    return bool({"good", "sentence"} & set(_columns(cells)))


def _as_text(value: object) -> str:
    """A spreadsheet's 3.0 is the 3 that was typed."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
