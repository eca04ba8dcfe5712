"""A DataFrame or a list, as the file that a run keeps of it."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from ...base.errors import DataError, first_line, quoted
from . import limits
from .data import Data
from .layout import UNSAID, Layout
from .reading import read

NAME = "table.jsonl"
_UNNAMED = {1: ["sentence"], 2: ["good", "bad"]}


def from_memory(given: pd.DataFrame | Iterable[Any], layout: Layout = UNSAID) -> Data:
    """A list holds sentences, (good, bad) pairs or dicts. Its rows are the lines, from 1."""
    try:
        table = pd.DataFrame(given if isinstance(given, pd.DataFrame | dict) else list(given))
        limits.check_table(NAME, *table.shape)
        if isinstance(table.columns, pd.RangeIndex) and table.shape[1] in _UNNAMED:
            table.columns = pd.Index(_UNNAMED[table.shape[1]])
        table = table.reset_index(drop=not all(table.index.names))
        lines = table.to_json(orient="records", lines=True, force_ascii=False, date_format="iso")
    except (TypeError, ValueError) as error:
        raise DataError(
            f"The data {quoted(repr(given))} cannot be read as a table ({first_line(error)}). Give "
            "a DataFrame, a list of sentences or of (good, bad) pairs, or a file's path."
        ) from error
    return read(NAME, lines.encode(errors="replace"), layout=layout)


def as_sentences(given: Any) -> tuple[list[str], pd.DataFrame | None]:
    """The sentences of a list or a DataFrame, and a DataFrame's other columns."""
    others = None
    if isinstance(given, pd.DataFrame):
        named = [name for name in given if str(name).strip().lower() == "sentence"] or list(given)
        if len(named) != 1:
            raise DataError(
                f"The DataFrame has the columns {quoted(list(given))}, and needs one named "
                "sentence. Rename it, or give columns named good and bad to run(), as its data."
            )
        given, others = given[named[0]], given.drop(columns=named)
    texts = list(given) if isinstance(given, Iterable) else [given]
    if wrong := [text for text in texts if not isinstance(text, str)]:
        raise DataError(
            f"The sentence {quoted(repr(wrong[0]))} is not text. Remove it, or fill it in."
        )
    if not texts:
        raise DataError("There are no sentences. Give one or more.")
    return texts, others
