"""CSV and its kin: finding the separator, and cutting lines into cells."""

import csv
import io
from collections.abc import Collection, Sequence
from itertools import islice, pairwise

import regex

from ...base import host
from ...base.errors import DataError, first_line, quoted
from ...text.words import normalise
from . import roles
from .rows import STOP, most
from .tables import (
    HEADER_WITHIN,
    Cells,
    Table,
    column_names,
    is_header,
    with_any_header,
    with_header,
)

_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas"}
_QUOTED_NAMES = regex.compile(r'"[^"]*"(?: "[^"]*")+\s*')  # as R's write.table begins

# One long line is a row to skip, and no reason to refuse its file.
csv.field_size_limit(max(csv.field_size_limit(), host.current.most_bytes))


def read(
    text: str, name: str, named_as_table: bool, given: Collection[str]
) -> tuple[Table, str] | None:
    """The table and its separator's name. None for lines of text."""
    top = list(islice((line for line in io.StringIO(text) if line.strip()), HEADER_WITHIN))
    alone = any(is_header([line.strip().strip('"')], given) for line in top)
    spaces = {" ": "spaces"} if top and _QUOTED_NAMES.fullmatch(top[0]) else {}
    cut = {
        separator: [next(csv.reader([x], delimiter=separator, skipinitialspace=True)) for x in top]
        for separator in _SEPARATORS | spaces
    }

    def checked(table: Table, separator: str) -> tuple[Table, str]:
        if separator in ",;":
            _check_cuts(table, text.split("\n"), separator, name)
        return table, (_SEPARATORS | spaces)[separator]

    # A header of several columns comes first, since a title may well be "Sentences".
    for separator, cells in cut.items():
        headers = (at for at, row in enumerate(cells) if len(row) > 1 and is_header(row, given))
        found = any(
            (named_as_table and not alone) or not _is_prose(top[at], at, cells) for at in headers
        )
        if found and (table := with_header(_cells(text, separator, name), name, given)):
            return checked(table, separator)
    if alone and (table := with_header(_cells(text, "\0", name), name, given)):
        return table, "one column"
    for separator, cells in cut.items():
        if _are_columns(top, cells, separator, named_as_table):
            return checked(with_any_header(_cells(text, separator, name), name), separator)
    return None


def _are_columns(
    lines: Sequence[str], cells: Sequence[list[str]], separator: str, named_as_table: bool
) -> bool:
    """Sentences have commas too, but never a tab, and seldom a comma with no space after it."""
    if separator in "\t ":
        return most(sum(map(bool, row)) > 1 for row in cells)
    is_regular = len(cells) > 2 and len({len(row) for row in cells[1:]}) == 1
    # Names over rows that all have as many cells, of which some are sentences.
    if is_regular and len(cells[0]) == len(cells[1]) > 1:
        are_names = not any(" " in cell.strip() or STOP.search(cell.strip()) for cell in cells[0])
        is_csv = named_as_table and f"{separator} " not in lines[0]
        if are_names and (is_csv or STOP.search(lines[1].strip())):
            return True
    tight = rf"|{separator}[^\s\d]" if named_as_table or is_regular else ""
    sign = regex.compile(rf"\.{separator}{tight}")
    return most(len(row) > 1 and sign.search(line) for line, row in zip(lines, cells, strict=True))


def unquoted(cell: str) -> str:
    """A cell that is quoted as a whole, as a spreadsheet saves one, without those quotes."""
    inner = regex.fullmatch(r'"((?:[^"]++|"")*+)"', cell.strip())
    return inner[1].replace('""', '"') if inner else cell


def _is_prose(line: str, at: int, cells: Sequence[list[str]]) -> bool:
    """A line such as "images, text, and sound" names a column only by chance."""
    names, below = cells[at], cells[at + 1 :]
    if STOP.search(names[-1]):
        return True
    if roles.named_pair(column_names(names)) or not regex.search(r"[,;] ", line):
        return False
    opens_with_words = at == 0 and not any(" " in name.strip() for name in names)
    return not opens_with_words and {len(row) for row in below} != {len(names)}


def _check_cuts(table: Table, lines: Sequence[str], separator: str, name: str) -> None:
    """A comma in a sentence without quotes cuts it in two, and moves the later cells along."""
    texts = set(roles.named_text(table.header)) or {
        column
        for column in table.header
        if most(STOP.search(row.cells.get(column, "")) for row in table.rows[:HEADER_WITHIN])
    }
    if roles.named(table.header, roles.PART):  # a region ends with no stop
        return
    for row in table.rows:
        if f"{separator} " not in lines[row.line - 1]:
            continue
        line = normalise(lines[row.line - 1])
        labels = (text for column, text in row.cells.items() if column not in texts)
        # A row that was typed with a space after every separator shows it only in its labels.
        if not regex.search(rf"{separator}[^\s\d]", line) and not any(map(STOP.search, labels)):
            continue
        for (column, cell), (_, following) in pairwise(row.cells.items()):
            whole = f"{cell}{separator} {following}"
            unfinished = column in texts and cell and not STOP.search(cell)
            if unfinished and following and whole in line:
                raise DataError(
                    f"Line {row.line} of {quoted(name)} has {quoted(whole, 50)}, which is read as "
                    "two cells. Put quotes around each sentence, or remove that space."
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
            return [(n, list(map(unquoted, row.split(separator)))) for n, row in lines]
        raise DataError(
            f"Line {line} of {quoted(name)} has quotes that do not enclose a whole cell "
            f"({first_line(error)}). Enclose the cell in quotes, and double those inside it."
        ) from error
    return table
