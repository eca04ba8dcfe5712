"""Which rows are grammatical, as a column's name, its labels or a star says."""

from collections.abc import Collection, Iterable, Sequence

import regex

from ...text.marks import OPENING_MARKS, STARRED_WORD
from .rows import Row

_GOOD = regex.compile(r"good|gram+(?:atical)?|correct|right|acceptable|well-?formed|licit|ok|✓")
_BAD = regex.compile(
    r"bad|ungram+(?:atical)?|ungr|incorrect|wrong|unacceptable|ill-?formed|illicit|"
    r"violation|viol|error|\*"
)
_ASKS_IF_GOOD = regex.compile(r"grammaticality|acceptability|judge?ment")
_ANSWERS = dict.fromkeys(("1", "1.0", "yes", "y", "true", "t", "g"), True)
_ANSWERS |= dict.fromkeys(("0", "0.0", "-1", "no", "n", "false", "f", "u"), False)
_PART = regex.compile(r"[^\s_.,:/-]+")
Verdict = bool | None


def parts(label: str) -> list[str]:
    """Of a name such as "ungram_plural"."""
    return _PART.findall(label.lower())


def verdict(label: str) -> Verdict:
    """What a label or a column's name says, if any part of it says so."""
    words = [label.lower(), *parts(label)]
    if any(map(_BAD.fullmatch, words)):
        return False
    if any(map(_GOOD.fullmatch, words)):
        return not {"not", "non"} & set(words)
    return None


def without_verdict(name: str) -> list[str]:
    return [part for part in parts(name) if verdict(part) is None]


def is_judgement(label: str) -> bool:
    """Whether it is a verdict and nothing else, or a yes or no."""
    return not without_verdict(label) or label.lower() in _ANSWERS


def of_rows(rows: Sequence[Row], columns: Iterable[str], label: str | None) -> list[Verdict]:
    """From the first column that has both verdicts, or else from stars. Empty if nothing says."""
    for column in sorted(columns, key=lambda column: column != label):
        labels = [row.cells.get(column, "").lower() for row in rows]
        meanings = _meanings(set(labels), column, column == label)
        if {True, False} <= set(meanings.values()):
            return [meanings[x] for x in labels]
    return by_stars(rows)


def by_stars(rows: Sequence[Row]) -> list[Verdict]:
    unstarred: list[Verdict] = [not _is_starred(row.cells.get("sentence", "")) for row in rows]
    return unstarred if len(set(unstarred)) > 1 else []


def as_told(rows: Sequence[Row], columns: Iterable[str], good: Collection[str]) -> list[Verdict]:
    """From the column that has the `good` labels. Empty if none has them all."""
    for column in columns:
        labels = [row.cells.get(column, "").lower() for row in rows]
        if set(good) <= set(labels):
            return [label in good if label else None for label in labels]
    return []


def _meanings(labels: set[str], column: str, is_named: bool) -> dict[str, Verdict]:
    if labels == {"", "*"}:
        return {"": True, "*": False}
    # A yes answers the column's name: "grammatical", or "violation".
    asked = verdict(column)
    if asked is None and (is_named or any(map(_ASKS_IF_GOOD.fullmatch, parts(column)))):
        asked = True
    if asked is not None and labels - {""} <= _ANSWERS.keys():
        return {label: _ANSWERS[label] == asked if label else None for label in labels}
    # A column of other text may have "right" or "error" among its words.
    return {label: verdict(label) if label.count(" ") < 2 else None for label in labels}


def _is_starred(sentence: str) -> bool:
    marks = OPENING_MARKS.match(sentence.rpartition(") ")[2]) or STARRED_WORD.search(sentence)
    return bool(marks and set(marks[0]) & set("*∗＊"))
