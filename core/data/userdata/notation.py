"""How linguists write test items: judgement marks, example numbers, and frames with a blank."""

from collections.abc import Iterable, Sequence

import regex

from ...base.errors import DataError, quoted
from ...text.marks import OPENING_MARKS, STARRED_WORD, unmarked_forms
from ...text.slots import BLANK, has_slot
from .data import TEXT_COLUMNS, Row, unclashed
from .tables import STOP

_EXAMPLE_NUMBER = regex.compile(
    r"^(?:\(\d+[a-z]?['′]*\) ?|\d+[a-z][.)] )?(?:\([a-z]\) ?|[a-z]['′]?[.)] )?(?=\S)"
)
_LIST_NUMBER = regex.compile(r"^\d+[.)] ")  # or the ordinal in "3. Mai"
_LISTED_FORMS = regex.compile(r"(?<=\[)[^\[\]|]*\|[^\[\]]*(?=\])")
_SHORT_BLANK = regex.compile(r"(?<!\w)(?:_{1,2}|\{\})(?!\w)")
_FRAME_NAMES = ("sentence", "frame", "template", "context", "carrier", "prefix", "preamble")
_LONGEST_FORM = 3  # words


def with_frames(rows: Sequence[Row], name: str) -> Sequence[Row]:
    """Where `good` and `bad` are forms, the column that has a blank for them becomes `sentence`."""
    pairs = [row for row in rows if row.cells.get("good")]
    if not _most(_is_form(row.cells["good"]) for row in pairs):
        return rows
    columns = dict.fromkeys(column for row in pairs for column in row.cells)
    others = [column for column in columns if column not in ("good", "bad")]
    for column in sorted(others, key=lambda column: column != "sentence"):
        frames = [_with_blank(row.cells.get(column, "")) for row in pairs]
        if any(has_slot(frame) and frame != BLANK for frame in frames) and (
            column == "sentence" or _most(map(has_slot, frames))
        ):
            renamed = unclashed(columns, ["sentence"]) | {column: "sentence"}
            return [_framed(row, renamed) for row in rows]
    single_words = not any(" " in row.cells["good"] for row in pairs)
    for column in (column for column in others if column in _FRAME_NAMES):
        if single_words and _most(" " in row.cells.get(column, "") for row in pairs):
            raise DataError(
                f"The columns good and bad of {quoted(name)} hold single words, but the column "
                f"{column} has no blank for them (line {pairs[0].line}). Put ___ where they go."
            )
    return rows


def without_marks(rows: Sequence[Row], name: str) -> list[Row]:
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
        plain.append(Row(row.line, {**row.cells, **unmarked}))
    return plain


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
    cells = {renamed.get(column, column): text for column, text in row.cells.items()}
    return Row(row.line, cells | {"sentence": _with_blank(cells.get("sentence", ""))})


def _most(answers: Iterable[bool]) -> bool:
    counted = list(answers)
    return 2 * sum(counted) > len(counted)
