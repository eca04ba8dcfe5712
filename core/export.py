"""Tables as CSV, for the command line and for downloads."""

import pandas as pd

_FORMULA = ("=", "+", "-", "@")


def to_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    texts = table.select_dtypes(include=["str", "object"])
    safe = table.copy(deep=False)
    for name, column in texts.items():
        if any(map(_is_risky, column.unique())):
            safe[name] = column.map(_as_text, na_action="ignore")
    header = [str(_as_text(name)) for name in table.columns]
    return safe.to_csv(index=False, header=header, lineterminator="\n")


def _is_risky(value: object) -> bool:
    """Some spreadsheets trim a cell before they look at it."""
    return isinstance(value, str) and (
        value.startswith(("\t", "\r")) or value.lstrip().startswith(_FORMULA)
    )


def _as_text(value: object) -> object:
    return f"'{value}" if _is_risky(value) else value
