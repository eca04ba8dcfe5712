"""From a file's bytes to `Data`: its encoding, and which format it is in."""

import csv
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath

import regex

from ...base import host
from ...base.errors import DataError, quoted
from ...text.encodings import encoding_of
from ...text.words import normalise
from ..treebanks import trees
from . import (
    delimited,
    entities,
    json_rows,
    limits,
    tables,
    workbook_tables,
    workbooks,
)
from .arranging import arranged
from .data import Data
from .layout import UNSAID, Layout
from .rows import Row

TREEBANK = "a treebank"
_CONLLU_ROW = regex.compile(r"\s*\d+(?:[-.]\d+)?(?:\t[^\t]*){9}\s*")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around a table that was copied from a chat
_LINE = re.compile(r"^(?!#).*\S.*", re.MULTILINE)  # that is neither empty nor a comment
_FILLED_LINE = re.compile(r"[^\s,;].*")
_SENTENCE_END = re.compile(r"\S[^\S\n]*\n[^\S\n]*\n")


def load(
    path: str | os.PathLike[str],
    lang: str | None = None,
    sheet: str | None = None,
    layout: Layout = UNSAID,
) -> Data:
    file = Path(path).expanduser()
    try:
        limits.check_size(file.name, file.stat().st_size)
        with file.open("rb") as opened:
            raw = opened.read(host.current.most_bytes + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise DataError(
            f"The file {quoted(path)} cannot be read ({error.strerror}). Check its path."
        ) from error
    return read(file.name, raw, lang, sheet, layout)


def read(
    name: str,
    raw: bytes,
    lang: str | None = None,
    sheet: str | None = None,
    layout: Layout = UNSAID,
) -> Data:
    """`lang` says which code pages to expect. The default `sheet` is the first with a header."""
    given = [column for columns in layout.roles.values() for column in columns]
    return arranged(as_it_is(name, raw, lang, sheet, given), layout)


def as_it_is(
    name: str, raw: bytes, lang: str | None, sheet: str | None, given: Sequence[str] = ()
) -> Data:
    """A table keeps its own rows and columns here. The `given` names help to find its header."""
    name = normalise(PurePath(name.replace("\\", "/")).name) or "data"
    limits.check_size(name, len(raw))
    if workbooks.is_workbook(raw):
        data = workbook_tables.read(name, raw, sheet, given)
    elif sheet is None:
        text, encoding = _decode(name, raw, lang)
        data = _parse(name, raw, _FENCE.sub("", text), given)
        data = replace(data, read_as=f"{data.read_as} ({encoding})")
    else:
        raise DataError(f"{quoted(name)} is not a workbook, so it has no sheet. Leave out --sheet.")
    if not data.rows:
        raise DataError(f"{quoted(name)} has no rows of data. Put a sentence or a pair on a line.")
    limits.check_table(name, len(data.rows), len(data.columns))
    return data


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


def _parse(name: str, raw: bytes, text: str, given: Sequence[str]) -> Data:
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
        read_as, table = json_rows.read(text, name)
        return Data(name, raw, read_as, table.rows, suite=table.suite, header=table.header)
    filled = _count(_FILLED_LINE, text, host.current.most_rows + tables.HEADER_WITHIN)
    limits.check_table(name, filled - tables.HEADER_WITHIN)
    named_as_table = suffix in (".csv", ".tsv")
    try:
        if found := delimited.read(text, name, named_as_table, given):
            table, separator = found
            read_as = f"a table with {separator}{table.described}"
            return Data(name, raw, read_as, table.rows, header=table.header)
    except csv.Error as error:
        raise DataError(f"{quoted(name)} is not a table ({error}). Check its quotes.") from error
    rows = _sentences(text, named_as_table)
    return Data(name, raw, "a sentence on each line", rows, header=["sentence"])


def _word_lines(name: str, text: str) -> list[str]:
    """The lines of a file that has one for each word, and an empty one after each sentence."""
    most_words = limits.WORDS_A_ROW * host.current.most_rows
    limits.check_table(name, _count(_SENTENCE_END, text, host.current.most_rows))
    limits.check_count(name, _count(_LINE, text, most_words), most_words, "words")
    return text.split("\n")


def _count(pattern: re.Pattern[str], text: str, most: int) -> int:
    """It stops once there are more than `most`."""
    return sum(1 for _ in islice(pattern.finditer(text), most + 1))


def _sentences(text: str, named_as_table: bool) -> list[Row]:
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if normalise(line)]
    if named_as_table:
        lines = [(number, delimited.unquoted(line)) for number, line in lines]
    return [Row(number, {"sentence": normalise(line)}) for number, line in lines]
