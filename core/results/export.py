"""Tables as CSV and xlsx, for the command line and for downloads."""

import io
import math
import re
from itertools import chain
from numbers import Real
from typing import Any

import pandas as pd

_FORMULA = ("=", "+", "-", "@")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_EXACT_NUMBER = re.compile(
    r"(?!-0$)-?(?:0|[1-9][0-9]{0,7})(?:\.[0-9]{0,6}[1-9])?"
)  # not 01 or 1.10
_SHEET_ROWS = 2**20 - 1  # below the header


def to_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    texts = table.select_dtypes(include=["str", "object"])
    safe = table.copy(deep=False)
    for name, column in texts.items():
        if any(map(_is_risky, column.unique())):
            safe[name] = column.map(_as_text, na_action="ignore")
    header = [str(_as_text(name)) for name in table.columns]
    return safe.to_csv(index=False, header=header, lineterminator="\n")


def to_xlsx(table: pd.DataFrame) -> bytes:
    """Text stays as it is, and is never a formula. A long table goes on in further sheets."""
    import xlsxwriter

    table = table.apply(_typed) if len(table) else table
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        as_text = book.add_format({"num_format": "@"})  # also after the cell is edited
        for start in range(0, max(len(table), 1), _SHEET_ROWS):
            sheet = book.add_worksheet()
            part = table.iloc[start : start + _SHEET_ROWS]
            for number, row in enumerate(
                chain([tuple(part.columns)], part.itertuples(False, None))
            ):
                for column, value in enumerate(row):
                    _write(sheet, (number, column), value, as_text)
    return file.getvalue()


def _typed(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A user's column of numbers is numbers again, if that changes none of them."""
    if not pd.api.types.is_string_dtype(column):
        return column
    labels = (str(label) for label in column.dropna().unique() if label)
    return pd.to_numeric(column) if all(map(_EXACT_NUMBER.fullmatch, labels)) else column


def _write(sheet: Any, cell: tuple[int, int], value: Any, as_text: Any) -> None:
    if pd.isna(value) or value == "":
        return
    if isinstance(value, bool):
        sheet.write_boolean(*cell, value)
    elif isinstance(value, Real) and math.isfinite(value):
        sheet.write_number(*cell, value)
    elif (text := str(value)).startswith("<r>"):  # xlsxwriter would take it for its own markup
        sheet.write_rich_string(*cell, text[0], text[1], text[2:], as_text)
    else:
        sheet.write_string(*cell, text, as_text)


def _is_risky(value: object) -> bool:
    """Some spreadsheets trim a cell before they look at it."""
    if not isinstance(value, str) or _NUMBER.fullmatch(value):
        return False
    return value.startswith(("\t", "\r")) or value.lstrip().startswith(_FORMULA)


def _as_text(value: object) -> object:
    return f"'{value}" if _is_risky(value) else value
