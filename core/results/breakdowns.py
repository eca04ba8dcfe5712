"""A run's curves, the items behind each, and a curve broken down by the items' columns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd
import regex

from ..base import stats
from ..base.errors import LayerwiseError, quoted
from ..data.userdata.data import unclashed
from .table import CURVE, LAYER_COLUMNS, MARGIN, WEIGHT, WORD, Curve, printed, select

if TYPE_CHECKING:
    from .result import Result

By = str | Sequence[str]
_MOST_CELLS = 500  # combinations of labels


class Items(NamedTuple):
    """What a curve is the mean of. All three are indexed by item."""

    about: pd.DataFrame  # unit, and the groups
    values: pd.DataFrame  # a column for each layer
    weights: pd.DataFrame | None  # likewise, for a ratio such as F1


def curves(run: "Result") -> list[Curve]:
    """The run's overall curves, the main one first."""
    overall = run.curve()
    found = (overall if len(overall) else run.table)[CURVE].drop_duplicates().to_dict("records")
    named = [{str(column): str(value) for column, value in curve.items()} for curve in found]
    return sorted(named, key=lambda curve: not run.experiment.main_curve.items() <= curve.items())


def find_curve(run: "Result", wanted: Curve) -> Curve:
    """The main one of those that have the wanted values."""
    every = curves(run)
    if not (fitting := [curve for curve in every if wanted.items() <= curve.items()]):
        raise LayerwiseError(
            f"The run {run.name} has no curve with {wanted}. Use one such as {every[0]}."
        )
    return fitting[0]


def describe(run: "Result", curve: Curve) -> str:
    """A curve in plain words."""
    names = run.experiment.names
    parts = [run.experiment.metrics[curve["metric"]].title]
    parts += [names.get(curve[column], curve[column]) for column in ("condition", "readout")]
    parts.append("" if run.request.data else names.get(curve["dataset"], curve["dataset"]))
    return " · ".join(filter(None, parts))


def groupings(run: "Result", curve: Curve) -> list[str]:
    """What the curve is broken down by, the user's own columns first."""
    names = filter(None, select(run.summary, **curve)["by"].unique())
    return sorted(names, key=lambda name: own_column(run, name) is None)


def crossable(run: "Result", curve: Curve) -> list[str]:
    """The groupings that are kept for each item, so that two can be combined."""
    if items_of(run, curve) is None:
        return []
    return [
        name for name in groupings(run, curve) if name in run.item_groups or own_column(run, name)
    ]


def items_of(run: "Result", curve: Curve) -> Items | None:
    """None where the run keeps only the curve's means."""
    if run.items.empty:
        return None
    from_margin = run.experiment.metrics[curve["metric"]].from_margin
    metric = MARGIN if from_margin else curve["metric"]
    items, weights = (
        select(run.items, **{**curve, "metric": name}).set_index("item")
        for name in (metric, metric + WEIGHT)
    )
    if items.empty:
        return None
    values = items.filter(regex=LAYER_COLUMNS).dropna(axis="columns", how="all").astype(float)
    return Items(
        items,
        (values > 0).astype(float) if from_margin else values,
        weights[values.columns].astype(float) if len(weights) else None,
    )


def as_names(by: By) -> list[str]:
    """In lower case, as a file's header is read."""
    return list(
        dict.fromkeys(str(name).lower() for name in ([by] if isinstance(by, str) else by) if name)
    )


def breakdown(run: "Result", curve: Curve, by: By = ()) -> pd.DataFrame:
    """The result columns for each combination of labels, with a column for each name in `by`."""
    names = as_names(by)
    offered = groupings(run, curve) if len(names) < 2 else crossable(run, curve)
    if unknown := [name for name in names if name not in offered]:
        raise LayerwiseError(_why_not(run, curve, unknown[0], offered))
    if len(names) > 1:
        rows, labels = _crossed(run, curve, names)
    else:
        rows = run.curve(names[0] if names else "", **curve)
        labels = rows[["level"] if names else []].set_axis(names, axis="columns")
    # With its numbers padded, distance=10 comes after distance=9.
    order = [regex.sub(r"\d+", lambda digits: digits[0].zfill(12), x) for x in rows["group"]]
    rows = rows[run.table.columns]
    labels = labels.rename(columns=unclashed(names, [*rows.columns, "series"]))
    table = pd.concat([rows, labels], axis="columns").set_axis(order)
    return table.sort_index(kind="stable").reset_index(drop=True)


def _crossed(run: "Result", curve: Curve, names: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    items = items_of(run, curve)
    assert items is not None
    own = run.rows.set_index("item").reindex([x.partition(WORD)[0] for x in items.about.index])
    labels = pd.DataFrame(
        {
            name: (own[column] if (column := own_column(run, name)) else items.about[name]).array
            for name in names
        }
    )
    cells = labels[(labels != "").all(axis="columns")].groupby(names)
    if not 0 < cells.ngroups <= _MOST_CELLS:
        raise LayerwiseError(
            f"{' and '.join(map(quoted, names))} make {cells.ngroups:,} groups together, and there "
            f"must be 1 to {_MOST_CELLS}. Use other columns."
        )
    overall, parts = run.curve(**curve), []
    for _, cell in cells:
        units = items.about["unit"].iloc[cell.index].tolist()
        weights = None if items.weights is None else items.weights.iloc[cell.index].to_numpy()
        estimate = stats.mean(items.values.iloc[cell.index].to_numpy(), units, weights=weights)
        group = {str(name): str(label) for name, label in cell.iloc[0].items()}
        part = overall.assign(group=printed(group), n=len(cell), **estimate._asdict())
        parts.append((part.round(6), pd.DataFrame(group, overall.index)))
    rows, labels = (pd.concat(side, ignore_index=True) for side in zip(*parts, strict=True))
    return rows, labels


def own_column(run: "Result", name: str) -> str | None:
    """The column of the user's rows that a grouping comes from, if it does."""
    if name in run.item_groups or f"{name}_yours" in run.summary["by"].to_numpy():
        return None
    columns = (f"{name}_yours", name, name.removesuffix("_yours"))
    return next((column for column in columns if column in run.rows), None)


def _why_not(run: "Result", curve: Curve, name: str, offered: Sequence[str]) -> str:
    if name in groupings(run, curve):
        return (
            f"The run {run.name} keeps {quoted(name)} as means and not for each item, so it cannot "
            "be combined with another column. Use it alone."
        )
    remedy = f"Use one of: {', '.join(offered)}." if offered else "Leave it out."
    return f"The run {run.name} has no grouping {quoted(name)} on this curve. {remedy}"
