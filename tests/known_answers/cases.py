"""Model-written everyday sentences whose answer any speaker knows, a file for each instrument."""

import csv
from pathlib import Path


def cases(name, lang=None):
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row for row in rows if lang in (None, row.get("lang", "he"))]
