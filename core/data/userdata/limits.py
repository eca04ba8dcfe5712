"""How much a file may hold. Each limit is checked before the work that it would make slow."""

from ...base import host
from ...base.errors import DataError, SentenceError, quoted

MOST_COLUMNS = 500
MOST_CELLS = 10_000_000
MOST_CHARACTERS = 100_000  # of a sentence: more than any model takes
WORDS_A_ROW = 20  # on average, in a file that has a line for each word


def check_size(name: str, size: int) -> None:
    most = host.current.most_bytes
    if size > most:
        raise DataError(
            f"{quoted(name)} has {size / 2**20:,.0f} MB, and the limit is {most >> 20} MB. "
            "Split it, or use a part of it."
        )


def check_count(name: str, count: int, most: int, things: str) -> None:
    if count > most:
        raise DataError(
            f"{quoted(name)} has more than {most:,} {things}, which is the limit. "
            "Split it, or use a part of it."
        )


def check_table(name: str, rows: int, columns: int = 1) -> None:
    check_count(name, rows, host.current.most_rows, "rows")
    check_count(name, columns, MOST_COLUMNS, "columns")
    check_count(name, rows * columns, MOST_CELLS, "cells")


def check_length(sentence: str) -> None:
    if len(sentence) > MOST_CHARACTERS:
        reason = f"more than {MOST_CHARACTERS:,} characters"
        raise SentenceError(f"A sentence has {reason}. Shorten it.", reason)
