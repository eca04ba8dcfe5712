"""Any run's figures, from its table alone."""

import re

import pandas as pd

from ..results.comparison import Curve
from ..results.result import Result
from ..results.table import select
from .base import Figure
from .curves import Line, curves
from .points import intervals

MOST_LINES = 7  # beyond this, groups are shown at one layer


def describe(curve: Curve) -> str:
    """A curve in a few words."""
    parts = (
        curve["metric"].replace("_", " "),
        curve["condition"],
        curve["readout"],
        curve["dataset"],
    )
    return " · ".join(part for part in parts if part not in ("", "all", "task"))


def groupings(run: Result, curve: Curve) -> list[str]:
    """What the curve is broken down by, the user's own columns first."""
    groups = select(run.table, **curve)["group"].unique()
    # By the columns' own names where they are known, since a user's may hold an equals sign.
    columns = [its for name in run.rows for its in (f"{name}_yours", str(name))]
    names = (
        next((name for name in columns if group.startswith(f"{name}=")), group.partition("=")[0])
        for group in groups
    )
    return sorted(filter(None, dict.fromkeys(names)), key=lambda name: name not in columns)


def grouped(run: Result, curve: Curve, by: str = "") -> pd.DataFrame:
    """The overall rows, or those of each group, with a `label`."""
    rows = select(run.table, **curve)
    rows = rows[rows["group"].str.startswith(f"{by}=") if by else rows["group"] == ""]
    # With its numbers padded, distance=10 comes after distance=9.
    padded = rows["group"].astype(object).map(lambda x: re.sub(r"\d+", lambda n: n[0].zfill(12), x))
    rows = rows.iloc[padded.argsort(kind="stable")]
    names = f"{by}: " + rows["group"].str.removeprefix(f"{by}=") if by else "all items"
    return rows.assign(label=names + " (n = " + rows["n"].astype(str) + ")")


def figure(rows: pd.DataFrame, metric: str) -> Figure:
    """Rows with a `label`: curves if there are layers and few labels, or else the last layer."""
    title = metric.replace("_", " ").capitalize().replace("f1", "F1")
    has_chance = metric in ("accuracy", "masculine_wins", "feminine_wins")
    labelled = rows.groupby("label", sort=False)
    if labelled.size().max() > 1 and labelled.ngroups <= MOST_LINES:
        lines = [Line(str(label), its) for label, its in labelled]
        return curves(lines, title, chance=0.5 if has_chance else None, floor=0.3 * has_chance)
    where = " at the last layer" * bool(rows["layer"].notna().any())
    return intervals(labelled.tail(1), title + where, "chance" if has_chance else None)
