"""How linguists write test items: judgement marks, example numbers, and frames with a blank."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from ...base.errors import DataError, quoted
from ...text.marks import BRACED, OPENING_MARKS, STARRED_WORD, unmarked_forms
from ...text.slots import BLANK, has_slot
from .data import Data, unclashed
from .rows import STOP, TEXT_COLUMNS, Row, most

_EXAMPLE_NUMBER = regex.compile(
    r"^(?:\(\d+[a-z]?['′]*\) ?|\d+[a-z][.)] )?(?:\([a-z]\) ?|[a-z]['′]?[.)] )?(?=\S)"
)
_LIST_NUMBER = regex.compile(r"^\d+[.)] ")  # or the ordinal in "3. Mai"
_LISTED_FORMS = regex.compile(r"(?<=\[)[^\[\]|]*\|[^\[\]]*(?=\])")
_SHORT_BLANK = regex.compile(r"(?<!\w)(?:_{1,2}|\{\})(?!\w)")
_FRAME_NAMES = ("sentence", "frame", "template", "context", "carrier", "prefix", "preamble")
_LONGEST_FORM = 3  # words


def without_notation(data: Data, braces: bool = True) -> Data:
    """Of pairs, slots or a study's sentences. Braces are removed too, unless that is turned off."""
    framed = _with_frames(data.rows, data.name)
    rows = _without_marks(framed, data.name)
    changed = [row.line for row, before in zip(rows, framed, strict=True) if row != before]
    remark = (
        f"Marks such as * and example numbers are not scored. They were removed from "
        f"{len(changed):,} of {len(rows):,} rows, first on line {min(changed, default=0)}."
    )
    rows = list(map(_without_braces, rows)) if braces else rows
    return replace(data, rows=rows, remarks=[*data.remarks, remark] if changed else data.remarks)


def _with_frames(rows: Sequence[Row], name: str) -> Sequence[Row]:
    """Where `good` and `bad` are forms, the column that has a blank for them becomes `sentence`."""
    pairs = [row for row in rows if row.cells.get("good")]
    if not most(_is_form(row.cells["good"]) for row in pairs):
        return rows
    columns = dict.fromkeys(column for row in pairs for column in row.cells)
    others = [column for column in columns if column not in ("good", "bad")]
    for column in sorted(others, key=lambda column: column != "sentence"):
        frames = [_with_blank(row.cells.get(column, "")) for row in pairs]
        if any(has_slot(frame) and frame != BLANK for frame in frames) and (
            column == "sentence" or most(map(has_slot, frames))
        ):
            renamed = unclashed(columns, ["sentence"]) | {column: "sentence"}
            return [_framed(row, renamed) for row in rows]
    if most(_around_form(row) for row in pairs):
        return [row.with_cells(sentence=_around_form(row)) for row in rows]
    single_words = not any(" " in row.cells["good"] for row in pairs)
    for column in (column for column in others if column in _FRAME_NAMES):
        if single_words and most(" " in row.cells.get(column, "") for row in pairs):
            raise DataError(
                f"The columns good and bad of {quoted(name)} hold single words, but the column "
                f"{column} has no blank for them (line {pairs[0].line}). Put ___ where they go."
            )
    return rows


def _without_marks(rows: Sequence[Row], name: str) -> list[Row]:
    """Pairs and slots without `*`, `??`, `#` or `(1) b.`, which a model would score as text."""
    texts = [text for row in rows for column in TEXT_COLUMNS if (text := row.cells.get(column))]
    numbered = len(rows) > 1 and all(_LIST_NUMBER.match(text) for text in texts)
    plain = []
    for row in rows:
        cells = {c: _unnumbered(row.cells[c], numbered) for c in TEXT_COLUMNS if c in row.cells}
        good, bad = cells.get("good", ""), cells.get("bad", "")
        if good.startswith("*") and OPENING_MARKS.match(good) and bad and "*" not in bad:
            raise DataError(
                f"Line {row.line} of {quoted(name)} has a * in the column good, and none in bad: "
                f"{quoted(good, 40)}. Exchange the two, or remove the *."
            )
        unmarked = {column: _unmarked(text) for column, text in cells.items()}
        plain.append(row if row.regions else row.with_cells(**unmarked))
    return plain


def _without_braces(row: Row) -> Row:
    texts = {c: row.cells[c] for c in TEXT_COLUMNS if "{" in row.cells.get(c, "")}
    plain = {c: BRACED.sub(r"\1", text) for c, text in texts.items()}
    return row.with_cells(**plain) if plain else row


def _around_form(row: Row) -> str:
    """The sentence as a frame, if it has the good form exactly once."""
    form = regex.escape(row.cells.get("good", ""))
    frame, count = regex.subn(rf"(?<!\w){form}(?!\w)", BLANK, row.cells.get("sentence", ""))
    return frame if form and count == 1 and frame != BLANK else ""


def _unnumbered(text: str, numbered: bool) -> str:
    return _EXAMPLE_NUMBER.sub("", _LIST_NUMBER.sub("", text) if numbered else text)


def _unmarked(text: str) -> str:
    text = _LISTED_FORMS.sub(lambda listed: unmarked_forms(listed[0]), text)
    return STARRED_WORD.sub("", OPENING_MARKS.sub("", text))


def _is_form(text: str) -> bool:
    return text.count(" ") < _LONGEST_FORM and not STOP.search(text)


def _with_blank(frame: str) -> str:
    return frame if has_slot(frame) else _SHORT_BLANK.sub(BLANK, frame)


def _framed(row: Row, renamed: dict[str, str]) -> Row:
    row = row.renamed(renamed)
    return row.with_cells(sentence=_with_blank(row.cells.get("sentence", "")))
