"""Tables as CSV, for the command line and for downloads."""

import pandas as pd

_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def to_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    texts = table.select_dtypes(include=["str", "object"])
    safe = {name: texts[name].map(_as_text, na_action="ignore") for name in texts.columns}
    return table.assign(**safe).to_csv(index=False, lineterminator="\n")


def _as_text(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA) else value
