"""Data to standard output; notes and progress to standard error."""

import sys
import time

import msgspec
import pandas as pd
from wcwidth import wcswidth

from ..export import to_csv, to_xlsx
from ..progress import Update

FORMATS = ("table", "csv", "json", "xlsx")
_LOG_SECONDS = 15  # between progress lines, when they go to a file
_CLEAR_LINE = "\r\x1b[K"


def note(text: str) -> None:
    print(_CLEAR_LINE + text if sys.stderr.isatty() else text, file=sys.stderr, flush=True)


def write(table: pd.DataFrame, form: str) -> None:
    if sys.stderr.isatty():
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
    if form == "csv":
        sys.stdout.write(to_csv(table))
    elif form == "xlsx":
        sys.stdout.buffer.write(to_xlsx(table))
    elif form == "json":
        rows = table.astype(object).where(table.notna(), None).to_dict("records")
        print(msgspec.json.encode(rows).decode())
    else:
        print(_aligned(table))
    sys.stdout.flush()


def _aligned(table: pd.DataFrame) -> str:
    """Not `DataFrame.to_string`, which takes seconds over all the results."""
    columns = []
    for name, column in table.items():
        codes, values = pd.factorize(column)
        texts = [f"{v:.4g}" if isinstance(v, float) else " ".join(str(v).split()) for v in values]
        texts += [str(name), ""]  # the last is what a missing value's code, -1, picks
        widths = [len(text) if text.isascii() else wcswidth(text) for text in texts]
        widest = max(widths)
        padded = [text + " " * (widest - width) for text, width in zip(texts, widths, strict=True)]
        columns.append([padded[-2], *map(padded.__getitem__, codes.tolist())])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


class ProgressLine:
    """One line that rewrites itself in a terminal, and now and then a line in a log."""

    def __init__(self) -> None:
        self._label, self._shown = "", 0.0

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *_: object) -> None:
        if self._label and sys.stderr.isatty():
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

    def show(self, update: Update) -> None:
        terminal, now = sys.stderr.isatty(), time.monotonic()
        if update.label == self._label and now - self._shown < (0.1 if terminal else _LOG_SECONDS):
            return
        self._label, self._shown = update.label, now
        print(
            f"{_CLEAR_LINE}{update}" if terminal else f"{update}\n",
            end="",
            file=sys.stderr,
            flush=True,
        )
