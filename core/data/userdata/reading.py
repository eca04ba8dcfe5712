"""From a file's bytes to `Data`: its encoding, and which format it is in."""

import csv
import os
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath

import regex

from ...base import host
from ...base.errors import DataError, quoted
from ...text.encodings import encoding_of
from ...text.words import normalise
from ..treebanks import trees
from . import delimited, entities, json_rows, limits, notation, tables, workbooks
from .data import Data, Row

TREEBANK = "a treebank"
_CONLLU_ROW = regex.compile(r"\s*\d+(?:[-.]\d+)?(?:\t[^\t]*){9}\s*")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around a table that was copied from a chat
_LINE = re.compile(r"^(?!#).*\S.*", re.MULTILINE)  # that is neither empty nor a comment
_FILLED_LINE = re.compile(r"[^\s,;].*")
_SENTENCE_END = re.compile(r"\S[^\S\n]*\n[^\S\n]*\n")


def load(path: str | os.PathLike[str], lang: str | None = None, sheet: str | None = None) -> Data:
    file = Path(path).expanduser()
    try:
        limits.check_size(file.name, file.stat().st_size)
        with file.open("rb") as opened:
            raw = opened.read(host.current.most_bytes + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise DataError(
            f"The file {quoted(path)} cannot be read ({error.strerror}). Check its path."
        ) from error
    return read(file.name, raw, lang, sheet)


def read(name: str, raw: bytes, lang: str | None = None, sheet: str | None = None) -> Data:
    """`lang` says which code pages to expect. The default `sheet` is the first with a header."""
    name = normalise(PurePath(name.replace("\\", "/")).name) or "data"
    limits.check_size(name, len(raw))
    if workbooks.is_workbook(raw):
        data = _from_workbook(name, raw, sheet)
    elif sheet is None:
        data = _from_text(name, raw, lang)
    else:
        raise DataError(f"{quoted(name)} is not a workbook, so it has no sheet. Leave out --sheet.")
    if not data.rows:
        raise DataError(f"{quoted(name)} has no rows of data. Put a sentence or a pair on a line.")
    limits.check_table(name, len(data.rows), len(data.columns))
    return _without_notation(data) if data.has_contrasts else data


def _without_notation(data: Data) -> Data:
    framed = notation.with_frames(data.rows, data.name)
    rows = notation.without_marks(framed, data.name)
    changed = [row.line for row, before in zip(rows, framed, strict=True) if row != before]
    if not changed:
        return replace(data, rows=rows)
    remark = (
        f"Marks such as * and example numbers are not scored. They were removed from "
        f"{len(changed):,} of {len(rows):,} rows, first on line {changed[0]}."
    )
    return replace(data, rows=rows, remarks=[*data.remarks, remark])


def _decode(name: str, raw: bytes, lang: str | None) -> tuple[str, str]:
    """The text with plain line ends, and its encoding."""
    encoding = encoding_of(raw, lang)
    if b"\0" in raw and not encoding.lower().startswith(("utf-16", "utf-32")):
        raise DataError(f"{quoted(name)} is not text. Save it as UTF-8 text, CSV or xlsx.")
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise DataError(
            f"The encoding of {quoted(name)} is not certain: line {line} has the byte "
            f"{raw[error.start]:#x}. Check that its language is chosen, or save it as UTF-8."
        ) from error
    return re.sub(r"\r?\r\n|\r", "\n", text.removeprefix("\ufeff")), encoding


def _from_text(name: str, raw: bytes, lang: str | None) -> Data:
    text, encoding = _decode(name, raw, lang)
    data = _parse(name, raw, _FENCE.sub("", text))
    return replace(data, read_as=f"{data.read_as} ({encoding})")


def _parse(name: str, raw: bytes, text: str) -> Data:
    suffix = PurePath(name).suffix.lower()
    top = [line[0] for line in islice(_LINE.finditer(text), tables.HEADER_WITHIN)]
    if top and (suffix == ".conllu" or (_CONLLU_ROW.fullmatch(top[0]) and top[0].count("_") > 1)):
        parsed = list(trees.parse(_word_lines(name, text), name))
        rows = [Row(tree.line, {"sentence": tree.text}) for tree in parsed]
        return Data(name, raw, TREEBANK, rows, trees=parsed)
    if suffix in (".bmes", ".bio") or (len(top) > 3 and all(map(entities.ROW.fullmatch, top))):
        rows, tagged = entities.read(_word_lines(name, text), name)
        return Data(name, raw, "words with entity labels", rows, entities=tagged)
    if top and (suffix in (".jsonl", ".json") or json_rows.OPENING.match(text)):
        return Data(name, raw, *json_rows.read(text, name))
    filled = _count(_FILLED_LINE, text, host.current.most_rows + tables.HEADER_WITHIN)
    limits.check_table(name, filled - tables.HEADER_WITHIN)
    named_as_table = suffix in (".csv", ".tsv")
    try:
        if found := delimited.read(text, name, named_as_table):
            table, separator = found
            return Data(name, raw, f"a table with {separator}{_below(table)}", table.rows)
    except csv.Error as error:
        raise DataError(f"{quoted(name)} is not a table ({error}). Check its quotes.") from error
    return Data(name, raw, "a sentence on each line", _sentences(name, text, top, named_as_table))


def _word_lines(name: str, text: str) -> list[str]:
    """The lines of a file that has one for each word, and an empty one after each sentence."""
    most_words = limits.WORDS_A_ROW * host.current.most_rows
    limits.check_table(name, _count(_SENTENCE_END, text, host.current.most_rows))
    limits.check_count(name, _count(_LINE, text, most_words), most_words, "words")
    return text.split("\n")


def _count(pattern: re.Pattern[str], text: str, most: int) -> int:
    """It stops once there are more than `most`."""
    return sum(1 for _ in islice(pattern.finditer(text), most + 1))


def _sentences(name: str, text: str, top: list[str], named_as_table: bool) -> list[Row]:
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if normalise(line)]
    # Sentences have commas too, but never a tab, and seldom a comma straight after a stop.
    separator = r"\S\t+\S|\.[,;]|[,;][^\s\d]" if named_as_table else r"\S\t+\S|\.[,;]"
    if 2 * sum(bool(regex.search(separator, line)) for line in top) > len(top):
        rows = [(number, regex.split(r"[\t;,]", line)) for number, line in lines[: len(top)]]
        wide = (row for row in rows if sum(map(bool, row[1])) > 1)  # a title has one cell
        raise tables.no_header(name, *next(wide, rows[0]))
    if named_as_table:
        lines = [(number, delimited.unquoted(line)) for number, line in lines]
    return [Row(number, {"sentence": normalise(line)}) for number, line in lines]


def _from_workbook(name: str, raw: bytes, wanted: str | None) -> Data:
    sheets = workbooks.sheets(name, raw)
    if wanted is not None and wanted not in sheets:
        raise DataError(
            f"{quoted(name)} has no sheet {quoted(wanted)}. Use {' or '.join(map(quoted, sheets))}."
        )
    workbooks.check_extent(name, raw)
    sheet, cells = _first_with_data(name, raw, sheets if wanted is None else [wanted])
    if table := tables.with_header(cells, name):
        read_as, rows = f"the sheet {quoted(sheet)}{_below(table)}", table.rows
    elif wide := [(number, row) for number, row in cells if sum(map(bool, row)) > 1]:
        raise tables.no_header(name, *wide[0])
    else:
        read_as = f"the sheet {quoted(sheet)}, with a sentence in each row"
        rows = [Row(number, {"sentence": normalise("".join(row))}) for number, row in cells]
    others = ", ".join(quoted(other) for other in sheets if other != sheet)
    remarks = [f"Sheets that were not read: {others}."] if others else []
    return Data(name, raw, read_as, rows, sheet=sheet, remarks=remarks)


def _first_with_data(name: str, raw: bytes, sheets: list[str]) -> tuple[str, list[tables.Cells]]:
    """The first sheet that has a header, or else the first that is not empty."""
    first: tuple[str, list[tables.Cells]] = "", []
    for sheet in sheets:
        cells = workbooks.cells(name, raw, sheet)
        if any(tables.is_header(row) for _, row in cells[: tables.HEADER_WITHIN]):
            return sheet, cells
        if not first[1]:
            first = sheet, cells
    return first


def _below(table: tables.Table) -> str:
    if not table.titles:
        return ""
    return f", below {table.titles} {'lines' if table.titles > 1 else 'line'} of title"
