"""Data to standard output; notes and progress to standard error."""

import sys

import msgspec
import pandas as pd
from wcwidth import wcswidth

from ..base import progress
from ..results.export import to_csv, to_xlsx

FORMATS = ("table", "csv", "json", "xlsx")


def note(text: str) -> None:
    progress.line.clear()
    print(text, file=sys.stderr, flush=True)


def write(table: pd.DataFrame, form: str) -> None:
    progress.line.clear()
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
