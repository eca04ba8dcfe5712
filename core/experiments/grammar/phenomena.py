"""The built-in suites' phenomena in plain words. Those that correspond share a title."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...results.result import Result


class About(NamedTuple):
    title: str
    tests: str = ""


def about(run: Result, phenomenon: str) -> About:
    """One of the user's keeps its own name."""
    return _known().get((run.request.dataset or "", phenomenon), About(phenomenon))


@cache
def _known() -> dict[tuple[str, str], About]:
    with Path(__file__).with_name("phenomena.tsv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    return {(dataset, name): About(*said) for dataset, name, *said in rows}
