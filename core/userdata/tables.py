"""Tables: finding the separator and the header, and turning cells into rows."""

import csv
import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import regex

from ..errors import DataError, first_line, quoted
from ..text.words import normalise
from .data import Row

Cells = tuple[int, list[str]]  # a line's number, and its cells
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas"}
HEADER_WITHIN = 30  # lines with anything on them
_MOST_UNPACKED = 2**28  # bytes of a workbook
_NAMES = {
    **dict.fromkeys(("sentence_good", "good_sentence", "grammatical"), "good"),
    **dict.fromkeys(("sentence_bad", "bad_sentence", "ungrammatical"), "bad"),
    **dict.fromkeys(("sentences", "text"), "sentence"),
}
# What BLiMP keeps for other ways of scoring, and its row numbers.
_BLIMP_EXTRAS = regex.compile(r".*prefix.*|simple_lm_method|lexically_identical|pairid")


def delimited(text: str, name: str, surely: bool) -> tuple[list[Row], str] | None:
    """The rows and the separator's name, if there is a header. `surely` goes by the file's name."""
    top = list(islice((line for line in io.StringIO(text) if line.strip()), HEADER_WITHIN))
    # A header of several columns comes first, since a title may well be "Sentences".
    for separator, called in SEPARATORS.items():
        cells = [
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in top
        ]
        at = next((i for i, its in enumerate(cells) if len(its) > 1 and _is_header(its)), None)
        if at is not None and _is_table(cells[at:], surely):
            return with_header(_cells(text, separator, name), name) or [], called
    if any(_is_header([line.strip().strip('"')]) for line in top):
        return with_header(_cells(text, "\0", name), name) or [], "one column"
    return None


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
            fields = json.loads(line).items()
        except (ValueError, AttributeError, RecursionError) as error:
            raise DataError(
                f"Line {number} of {quoted(name)} is not a JSON object ({first_line(error)}). "
                "Put one object on each line."
            ) from error
        cells = {_column(key): normalise(_as_text(value)) for key, value in fields}
        kept = {key: value for key, value in cells.items() if not _BLIMP_EXTRAS.fullmatch(key)}
        rows.append(Row(number, kept if "uid" in cells else cells))
    if not _is_header(names := list({key: None for row in rows for key in row.cells})):
        raise no_header(name, rows[0].line, names)
    return rows


def with_header(table: Iterable[Cells], name: str) -> list[Row] | None:
    """The rows below the header, if there is one. A title above it is passed over."""
    filled = ((number, cells) for number, cells in table if any(map(normalise, cells)))
    top = list(islice(filled, HEADER_WITHIN))
    headers = [i for i, (_, cells) in enumerate(top) if _is_header(cells)]
    if not headers:
        return None
    at = max(headers, key=lambda i: sum(map(bool, top[i][1])) > 1)
    line, header = top[at][0], list(map(_column, top[at][1]))
    while not header[-1]:
        header.pop()
    if twice := [column for column in header if column and header.count(column) > 1]:
        raise DataError(
            f"Line {line} of {quoted(name)} has two columns that mean {quoted(twice[0])}. "
            "Rename or remove one."
        )
    rows = []
    for number, cells in (row for part in (top[at + 1 :], filled) for row in part):
        texts = list(map(normalise, cells))
        if any(texts[len(header) :]):
            raise DataError(
                f"Line {number} of {quoted(name)} has more cells than the header's {len(header)}: "
                f"{quoted(' | '.join(filter(None, texts)), 50)}. Put quotes around a sentence "
                "that holds the separator, or name the extra column."
            )
        # Tables that were pasted one under another repeat their header.
        if (
            texts[0].lower() != top[at][1][0].strip().lower()
            or [*map(_column, texts)][: len(header)] != header
        ):
            rows.append(Row(number, {c: t for c, t in zip(header, texts, strict=False) if c}))
    return rows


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
            if any(separator in cell and "\n" in cell for cell in cells) and optional:
                raise csv.Error
            table.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if optional:
            return [(n, its.split(separator)) for n, its in enumerate(text.split("\n"), 1)]
        raise DataError(
            f"Line {line} of {quoted(name)} has quotes that do not enclose a whole cell "
            f"({first_line(error)}). Enclose the cell in quotes, and double those inside it."
        ) from error
    return table


def _column(cell: str) -> str:
    name = normalise(cell).lower()
    return _NAMES.get(name.replace(" ", "_"), name)


def _is_header(cells: Iterable[str]) -> bool:
    names = set(map(_column, cells))
    return {"good", "bad"} <= names or ("sentence" in names and not {"good", "bad"} & names)


def _is_table(below: Sequence[Sequence[str]], surely: bool) -> bool:
    """Whether the first line is a header, and not a sentence such as "Text, she said"."""
    header = below[0]
    if {"good", "bad"} <= set(map(_column, header)):
        return True
    mostly_wide = sum(len(its) >= len(header) for its in below) > 0.8 * len(below)
    return not header[-1].endswith((".", "!", "?")) and (surely or mostly_wide)


def _as_text(value: object) -> str:
    """A spreadsheet's 3.0 is the 3 that was typed."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
