"""From a file's bytes to `Data`: the limits, the encoding, and which format it is in."""

import csv
import os
import re
from itertools import islice
from pathlib import Path, PurePath

import regex

from .. import access
from ..errors import DataError, quoted
from ..text.encodings import encoding_of
from ..text.words import normalise
from ..treebanks import trees
from . import entities, tables
from .data import Data, Row

MOST_BYTES = 100 * 2**20
MOST_ROWS = 250_000
TREEBANK = "a treebank"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONLLU_ROW = regex.compile(r"\s*\d+(?:[-.]\d+)?(?:\t[^\t]*){9}\s*")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around a table that was copied from a chat
_FILLED_LINE = re.compile(rb"[^\r\n\0\t ,;][^\r\n]*")
_CONLLU_BYTES = regex.compile(rb"(?m)^\d+(?:\t[^\t\n]*){9}$|\t\x00_\x00\t|^# sent_id")


def load(path: str | os.PathLike[str]) -> Data:
    file = Path(path).expanduser()
    try:
        _check_size(file.name, file.stat().st_size)
        with file.open("rb") as opened:
            raw = opened.read(MOST_BYTES + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise DataError(
            f"The file {quoted(path)} cannot be read ({error.strerror}). Check its path."
        ) from error
    return read(file.name, raw)


def read(name: str, raw: bytes) -> Data:
    name = normalise(PurePath(name.replace("\\", "/")).name) or "data"
    _check_size(name, len(raw))
    data = _from_workbook(name, raw) if raw.startswith(_WORKBOOKS) else _from_text(name, raw)
    if not data.rows:
        raise DataError(f"{quoted(name)} has no rows of data. Put a sentence or a pair on a line.")
    _check_rows(name, len(data.rows))
    return data


def _decode(name: str, raw: bytes) -> tuple[str, str]:
    """The text with plain line ends, and its encoding."""
    encoding = encoding_of(raw)
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise DataError(
            f"{quoted(name)} is not text in one encoding: line {line} has the byte "
            f"{raw[error.start]:#x}. Save it as UTF-8 text, CSV or xlsx."
        ) from error
    if "\0" in text:
        raise DataError(f"{quoted(name)} is not text. Save it as UTF-8 text, CSV or xlsx.")
    return re.sub(r"\r?\r\n|\r", "\n", text.removeprefix("\ufeff")), encoding


def _from_text(name: str, raw: bytes) -> Data:
    suffix = PurePath(name).suffix.lower()
    # Counted before anything is decoded. These two formats spend a line on each word.
    if suffix not in (".bmes", ".bio", ".conllu") and not _CONLLU_BYTES.search(raw[:20_000]):
        filled = islice(_FILLED_LINE.finditer(raw), MOST_ROWS + tables.HEADER_WITHIN + 1)
        _check_rows(name, sum(1 for _ in filled) - tables.HEADER_WITHIN)
    text, encoding = _decode(name, raw)
    text = _FENCE.sub("", text)
    lines = text.split("\n")
    top = list(islice((x for x in lines if x.strip() and x[0] != "#"), tables.HEADER_WITHIN))

    def data(kind: str, rows: list[Row], **parsed: list) -> Data:  # type: ignore[type-arg]
        return Data(name, raw, f"{kind} ({encoding})", rows, **parsed)

    if top and (suffix == ".conllu" or (_CONLLU_ROW.fullmatch(top[0]) and top[0].count("_") > 1)):
        parsed = list(trees.parse(lines, name))
        return data(TREEBANK, [Row(t.line, {"sentence": t.text}) for t in parsed], trees=parsed)
    if top and (suffix in (".jsonl", ".json") or top[0].lstrip().startswith('{"')):
        return data("JSON lines", tables.json_lines(lines, name))
    if suffix in (".bmes", ".bio") or (len(top) > 3 and all(map(entities.ROW.fullmatch, top))):
        rows, tagged = entities.read(lines, name)
        return data("words with entity labels", rows, entities=tagged)
    surely = suffix in (".csv", ".tsv")
    try:
        if found := tables.delimited(text, name, surely):
            return data(f"a table with {found[1]}{_below(found[0])}", found[0].rows)
    except csv.Error as error:
        raise DataError(f"{quoted(name)} is not a table ({error}). Check its quotes.") from error
    numbered = [(number, line) for number, line in enumerate(lines, 1) if normalise(line)]
    # Sentences have commas too, but never a tab, and seldom a comma straight after a stop.
    separator = regex.compile(r"\S\t+\S|\.[,;]" + r"|[,;][^\s\d]" * surely)
    if top and 2 * sum(bool(separator.search(line)) for line in top) > len(top):
        raise tables.no_header(name, numbered[0][0], regex.split(r"[\t;,]", numbered[0][1]))
    return data(
        "a sentence on each line",
        [Row(n, {"sentence": normalise(tables.unquoted(x) if surely else x)}) for n, x in numbered],
    )


def _from_workbook(name: str, raw: bytes) -> Data:
    found, headless = {}, []
    for sheet, cells, height in tables.workbook(raw, name):
        _check_rows(name, height - tables.HEADER_WITHIN)
        filled = [(n, its) for n, its in cells if any(its)]
        if table := tables.with_header(filled, name):
            found[sheet] = table
        headless += filled
    if len(found) > 1:
        raise DataError(
            f"{quoted(name)} has data on {len(found)} sheets ({quoted(', '.join(found))}). "
            "Save the one to use as a file of its own."
        )
    for sheet, table in found.items():
        return Data(name, raw, f"the sheet {quoted(sheet)}{_below(table)}", table.rows)
    if wide := [(n, its) for n, its in headless if sum(map(bool, its)) > 1]:
        raise tables.no_header(name, *wide[0])
    rows = [Row(n, {"sentence": normalise("".join(its))}) for n, its in headless]
    return Data(name, raw, "a sentence in each row of a workbook", rows)


def _below(table: tables.Table) -> str:
    return f", below {table.titles} line{'s' * (table.titles > 1)} of title" * bool(table.titles)


def _check_size(name: str, size: int) -> None:
    most = access.MOST_BYTES if access.is_visitor() else MOST_BYTES
    if size > most:
        raise DataError(
            f"{quoted(name)} has {size / 2**20:,.0f} MB, and the limit is {most >> 20} MB. "
            "Split it, or use a part of it."
        )


def _check_rows(name: str, count: int) -> None:
    most = access.MOST_ROWS if access.is_visitor() else MOST_ROWS
    if count > most:
        raise DataError(
            f"{quoted(name)} has more than {most:,} rows, which is the limit. "
            "Split it, or use a part of it."
        )
