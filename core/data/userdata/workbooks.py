"""Spreadsheets: their sheets, and the cells of one."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...base.errors import DataError, first_line, quoted
from . import limits
from .tables import HEADER_WITHIN, Cells, as_text

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_UNPACKED = 2**28  # bytes
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')


def is_workbook(raw: bytes) -> bool:
    return raw.startswith(_SIGNATURES)


def sheets(name: str, raw: bytes) -> list[str]:
    """The names of the visible sheets. Any other kind of file has none."""
    if not is_workbook(raw):
        return []
    with _opened(name, raw) as book:
        return [
            sheet.name
            for sheet in book.sheets_metadata
            if (sheet.visible, sheet.typ) == (SheetVisibleEnum.Visible, SheetTypeEnum.WorkSheet)
        ]


def cells(name: str, raw: bytes, sheet_name: str) -> list[Cells]:
    """The sheet's rows that are not empty. A merged cell counts for each of its rows."""
    with _opened(name, raw) as book:
        try:
            sheet = book.get_sheet_by_name(sheet_name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except MergedCellsNotSupported:  # in OpenDocument files
            sheet, merged = book.get_sheet_by_name(sheet_name, load_merged_cells=False), []
    limits.check_table(name, sheet.height - HEADER_WITHIN)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    texts = ((number, list(map(as_text, row))) for number, row in enumerate(rows, 1))
    return [(number, row) for number, row in texts if any(row)]


def check_extent(name: str, raw: bytes) -> None:
    """A sheet is loaded as one rectangle, so a single cell far from the rest takes gigabytes."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    if not zipfile.is_zipfile(io.BytesIO(raw)):
        return
    with _readable(name), zipfile.ZipFile(io.BytesIO(raw)) as archive:
        for part in (part for part in archive.namelist() if "worksheets/" in part):
            columns, height = {b"A"}, 1
            for cell in _FILLED_CELL.finditer(archive.read(part)):
                columns.add(cell[1])
                height = max(height, int(cell[2]))
            last = max(columns, key=lambda letters: (len(letters), letters)).decode()
            width = xl_cell_to_rowcol(f"{last}1")[1] + 1
            if width * height > limits.MOST_CELLS:
                raise DataError(
                    f"{quoted(name)} has a sheet that reaches column {last} and row {height:,}, "
                    f"and the limit is {limits.MOST_CELLS:,} cells. Delete any cell that is far "
                    "from the table, or copy the table to a new workbook."
                )


@contextmanager
def _opened(name: str, raw: bytes) -> Iterator[CalamineWorkbook]:
    with _readable(name):
        if zipfile.is_zipfile(file := io.BytesIO(raw)):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
            if unpacked > _MOST_UNPACKED:
                raise DataError(
                    f"{quoted(name)} unpacks to {unpacked >> 20:,} MB, and the limit is "
                    f"{_MOST_UNPACKED >> 20}. Save the one sheet as CSV, or split it."
                )
        yield CalamineWorkbook.from_filelike(io.BytesIO(raw))


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise DataError(
            f"{quoted(name)} does not open as a spreadsheet ({first_line(error)}). "
            "Save it again as xlsx or CSV."
        ) from error
