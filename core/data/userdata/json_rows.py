"""JSON: an object on each line, or one document as pandas and R write a table."""

import json
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

import regex

from ...base.errors import DataError, first_line, quoted
from ...text.words import normalise
from .. import syntaxgym
from . import limits, roles, tables
from .rows import Row

OPENING = regex.compile(r'\s*(?:\[\s*)?\{\s*"')
# What BLiMP keeps for other ways of scoring, and its row numbers.
_BLIMP_EXTRAS = regex.compile(r".*prefix.*|simple_lm_method|lexically_identical|pairid")


def read(text: str, name: str) -> tuple[str, tables.Table]:
    """The layout in words, and the rows. In one document, a row's `line` is its place, from 1."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError) and error.msg != "Extra data":
            raise DataError(
                f"Line {error.lineno} of {quoted(name)} is not valid JSON ({error.msg}). Mend it."
            ) from error
        return "JSON lines", _rows(_each_line(text, name), name)
    if syntaxgym.is_suite(document):
        suite = syntaxgym.as_suite(document, name)
        return "a SyntaxGym suite", _rows(syntaxgym.regions(suite), name)._replace(suite=suite)
    return "JSON", _rows(enumerate(_records(document), 1), name)


def _each_line(text: str, name: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield number, json.loads(line)
        except (ValueError, RecursionError) as error:
            raise DataError(
                f"Line {number} of {quoted(name)} is not a JSON object ({first_line(error)}). "
                "Put one object on each line."
            ) from error


def _records(document: Any) -> Iterable[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    first = next(iter(values), None)
    by_column = tables.is_header(document) or ("data" not in document and _is_column(first))
    if by_column and all(isinstance(column, list) for column in values):
        return (dict(zip(document, row, strict=True)) for row in zip_longest(*values))
    if all(isinstance(value, dict) for value in values):
        if not by_column:
            return values
        index = dict.fromkeys(key for column in values for key in column)
        return ({name: column.get(key) for name, column in document.items()} for key in index)
    if not by_column and isinstance(rows := document.get("data"), list):
        names = document.get("columns")
        if isinstance(names, list) and all(isinstance(row, list) for row in rows):
            return (dict(zip(map(str, names), row, strict=False)) for row in rows)
        return rows
    return [document]


def _is_column(cells: object) -> bool:
    if isinstance(cells, dict):
        return all(map(str.isdecimal, cells))
    return isinstance(cells, list) and not any(isinstance(cell, dict | list) for cell in cells)


def _rows(records: Iterable[tuple[int, Any]], name: str) -> tables.Table:
    objects: list[tuple[int, dict[str, Any]]] = []
    keys: dict[str, None] = {}
    for number, record in records:
        if not isinstance(record, dict | str):
            raise _not_a_row(name, number, record)
        objects.append((number, {"sentence": record} if isinstance(record, str) else record))
        keys |= dict.fromkeys(objects[-1][1])
        limits.check_table(name, len(objects), len(keys))
    columns = dict(zip(keys, tables.column_names(keys), strict=True))
    if "uid" in columns.values():
        columns = {
            k: column for k, column in columns.items() if not _BLIMP_EXTRAS.fullmatch(column)
        }
    header = list(dict.fromkeys(columns.values()))
    rows, texts = [], roles.named_text(header)
    for number, fields in objects:
        values = {columns[key]: value for key, value in fields.items() if key in columns}
        if any(isinstance(values.get(column), dict | list) for column in texts):
            raise _not_a_row(name, number, fields)
        rows.append(Row(number, {k: normalise(tables.as_text(v)) for k, v in values.items()}))
    return tables.Table(header, rows)


def _not_a_row(name: str, number: int, record: object) -> DataError:
    return DataError(
        f"Row {number} of {quoted(name)} is {quoted(record, 40)}, which is not one item. "
        'Write each as {"good": "…", "bad": "…"} or {"sentence": "…"}.'
    )
