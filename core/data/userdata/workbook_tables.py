"""A workbook as one table: its first sheet with a header, a chosen one, or all of them."""

from collections.abc import Collection, Sequence

from ...base.errors import DataError, quoted
from ...text.words import normalise
from . import limits, roles, tables, workbooks
from .data import Data, unclashed
from .layout import EVERY_SHEET
from .rows import Row, most
from .tables import HEADER_WITHIN, Cells, Table

_SHEET = "sheet"  # the column that says where a row came from


def read(name: str, raw: bytes, wanted: str | None, given: Collection[str]) -> Data:
    sheets = workbooks.sheets(name, raw)
    if wanted not in (None, EVERY_SHEET, *sheets):
        raise DataError(
            f"{quoted(name)} has no sheet {quoted(wanted)}. Use {' or '.join(map(quoted, sheets))}."
        )
    workbooks.check_extent(name, raw)
    if wanted == EVERY_SHEET and wanted not in sheets:
        return _stacked(name, raw, sheets, given)
    sheet, cells = _likeliest(name, raw, [wanted] if wanted else sheets, given)
    if table := _table(name, cells, given):
        read_as = f"the sheet {quoted(sheet)}{table.described}"
    else:
        read_as, table = f"the sheet {quoted(sheet)}, with a sentence in each row", _lines(cells)
    remarks = _not_read([other for other in sheets if other != sheet])
    if remarks and wanted is None:
        remarks.append(f"To read them too, choose the sheet {quoted(EVERY_SHEET)}.")
    return Data(name, raw, read_as, table.rows, sheet=sheet, remarks=remarks, header=table.header)


def _stacked(name: str, raw: bytes, sheets: Sequence[str], given: Collection[str]) -> Data:
    """The sheets that have all of the likeliest one's text columns."""
    _, cells = _likeliest(name, raw, sheets, given)
    model = _table(name, cells, given)
    needed = set(roles.named_text(model.header) or model.header) if model else {"sentence"}
    rows: list[Row] = []
    read_sheets = []
    for sheet in sheets:
        cells = workbooks.cells(name, raw, sheet)
        table = _table(name, cells, given) if model else _lines(cells)
        if table and table.rows and needed <= set(table.header):
            renamed = unclashed(table.header, [_SHEET])
            rows += [row.renamed(renamed).with_cells(sheet=normalise(sheet)) for row in table.rows]
            limits.check_table(name, len(rows))
            read_sheets.append(sheet)
    header = list(dict.fromkeys(column for row in rows for column in row.cells))
    read_as = f"the sheets {', '.join(map(quoted, read_sheets))}"
    remarks = _not_read([sheet for sheet in sheets if sheet not in read_sheets])
    return Data(name, raw, read_as, rows, sheet=EVERY_SHEET, remarks=remarks, header=header)


def _likeliest(
    name: str, raw: bytes, sheets: Sequence[str], given: Collection[str]
) -> tuple[str, list[Cells]]:
    """The first that has a known header, or else a table of sentences, or else anything."""
    best: tuple[int, str, list[Cells]] = -1, "", []
    for sheet in sheets:
        cells = workbooks.cells(name, raw, sheet)
        top = [row for _, row in cells[:HEADER_WITHIN]]
        if any(tables.is_header(row, given) for row in top):
            return sheet, cells
        is_table = most(sum(map(bool, row)) > 1 and any(map(roles.is_sentence, row)) for row in top)
        best = max(best, (is_table + bool(cells), sheet, cells), key=lambda found: found[0])
    return best[1:]


def _table(name: str, cells: Sequence[Cells], given: Collection[str]) -> Table | None:
    if table := tables.with_header(cells, name, given):
        return table
    is_wide = any(sum(map(bool, row)) > 1 for _, row in cells)
    return tables.with_any_header(cells, name) if is_wide else None


def _lines(cells: Sequence[Cells]) -> Table:
    return Table(["sentence"], [Row(n, {"sentence": normalise("".join(row))}) for n, row in cells])


def _not_read(sheets: Sequence[str]) -> list[str]:
    return [f"Sheets that were not read: {', '.join(map(quoted, sheets))}."] if sheets else []
