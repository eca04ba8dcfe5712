"""A run's curves, and a curve broken down by its items' columns."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import regex

from ..base.errors import LayerwiseError, quoted
from ..data.userdata.data import unclashed
from . import regions
from .items import items_of, labels_of, own_column
from .table import CURVE, MARGIN, SCORING, Curve, mean_of, printed, select

if TYPE_CHECKING:
    from .result import Result

By = str | Sequence[str]
_MOST_CELLS = 500  # combinations of labels


def curves(run: "Result") -> list[Curve]:
    """The run's overall curves, the main one first."""
    overall = run.curve()
    found = (overall if len(overall) else run.table)[CURVE].drop_duplicates().to_dict("records")
    named = [{str(column): str(value) for column, value in curve.items()} for curve in found]
    named.sort(key=lambda curve: not run.experiment.main_curve.items() <= curve.items())
    return [*named, *filter(None, (margin_of(run, curve) for curve in named))]


def margin_of(run: "Result", curve: Curve) -> Curve | None:
    """The curve of the margins that an accuracy counts. The run keeps those item by item."""
    is_kept = run.experiment.metrics[curve["metric"]].from_margin
    return {**curve, "metric": MARGIN} if is_kept else None


def stored(run: "Result", curve: Curve) -> Curve:
    """The curve itself or, for a margin, its accuracy: the one that the run's table holds."""
    if curve["metric"] != MARGIN:
        return curve
    counted = (name for name, metric in run.experiment.metrics.items() if metric.from_margin)
    return {**curve, "metric": next(counted)}


def find_curve(run: "Result", wanted: Curve) -> Curve:
    """The main one of those that have the wanted values."""
    every = curves(run)
    if not (fitting := [curve for curve in every if wanted.items() <= curve.items()]):
        raise LayerwiseError(
            f"The run {run.name} has no curve with {wanted}. Use one such as {every[0]}."
        )
    return fitting[0]


def describe(run: "Result", curve: Curve, region: str | None = None) -> str:
    """A curve in plain words."""
    names = run.experiment.names
    parts = [
        run.experiment.metrics[curve["metric"]].title,
        run.main_region if region is None else region,
    ]
    parts += [names.get(curve[column], curve[column]) for column in ("condition", "readout")]
    parts.append("" if run.request.data else names.get(curve["dataset"], curve["dataset"]))
    return " · ".join(filter(None, parts))


def groupings(run: "Result", curve: Curve) -> list[str]:
    """What the curve is broken down by, the user's own columns first."""
    names = filter(None, select(run.summary, **stored(run, curve))["by"].unique())
    if curve != stored(run, curve):
        names = filter(partial(_is_kept_by_item, run), names)
    return sorted(names, key=lambda name: own_column(run, name) is None)


def crossable(run: "Result", curve: Curve) -> list[str]:
    """The groupings that are kept for each item, so that two can be combined."""
    if items_of(run, curve) is None:
        return []
    return [name for name in groupings(run, curve) if _is_kept_by_item(run, name)]


def _is_kept_by_item(run: "Result", name: str) -> bool:
    return name in run.item_groups or bool(own_column(run, name))


def as_names(by: By) -> list[str]:
    """In lower case, as a file's header is read."""
    return list(
        dict.fromkeys(str(name).lower() for name in ([by] if isinstance(by, str) else by) if name)
    )


def breakdown(run: "Result", curve: Curve, by: By = (), region: str | None = None) -> pd.DataFrame:
    """The result columns for each combination of labels, with a column for each name in `by`."""
    names = never_pooled(run, curve, by)
    offered = groupings(run, curve) if len(names) < 2 else crossable(run, curve)
    if unknown := [name for name in names if name not in offered]:
        raise LayerwiseError(_why_not(run, curve, unknown[0], offered))
    if len(names) > 1 or region or curve != stored(run, curve):
        rows, labels = _from_items(run, curve, names, region)
    else:
        rows = run.curve(names[0] if names else "", **curve)
        labels = rows[["level"] if names else []].set_axis(names, axis="columns")
    order = list(map(by_number, rows["group"]))
    rows = rows[run.table.columns]
    labels = labels.rename(columns=unclashed(names, [*rows.columns, "series"]))
    table = pd.concat([rows, labels], axis="columns").set_axis(order)
    return table.sort_index(kind="stable").reset_index(drop=True)


def by_number(label: str) -> str:
    """A key to sort by. With its numbers padded, distance=10 comes after distance=9."""
    return regex.sub(r"\d+", lambda digits: digits[0].zfill(12), label)


def _from_items(
    run: "Result", curve: Curve, names: Sequence[str], region: str | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The result rows of each combination of labels, computed from the items, and those labels."""
    items = items_of(run, curve, regions.EVERY if regions.REGION in names else region)
    assert items is not None
    labels = labels_of(run, items, names)
    known = labels[(labels != "").all(axis="columns")]
    cells = known.groupby(list(names) or np.zeros(len(known)))
    if not 0 < cells.ngroups <= _MOST_CELLS:
        raise LayerwiseError(
            f"{' and '.join(map(quoted, names))} make {cells.ngroups:,} groups together, and there "
            f"must be 1 to {_MOST_CELLS}. Use other columns."
        )
    overall, parts = run.curve(**stored(run, curve)).assign(metric=curve["metric"]), []
    is_rate = not run.experiment.metrics[curve["metric"]].unit
    for _, cell in cells:
        about, values, weights = items.where(np.isin(labels.index, cell.index))
        weighted = None if weights is None else weights.to_numpy()
        estimate = mean_of(values.to_numpy(), about["unit"].tolist(), weighted, is_rate)
        group = {str(name): str(label) for name, label in cell.iloc[0].items()}
        part = overall.assign(group=printed(group), n=len(cell), **estimate._asdict())
        parts.append((part.round(6), pd.DataFrame(group, overall.index)))
    rows, labels = (pd.concat(side, ignore_index=True) for side in zip(*parts, strict=True))
    return rows, labels


def scorings(run: "Result", curve: Curve) -> set[str]:
    """The ways in which the curve's items were scored, where there is more than one way."""
    items = items_of(run, curve) if SCORING in run.item_groups else None
    return set(items.about[SCORING]) if items else set()


def never_pooled(run: "Result", curve: Curve, by: By) -> list[str]:
    """The names, with `scoring` if the curve is an amount and its items were scored in two ways."""
    is_mixed = run.experiment.metrics[curve["metric"]].unit and len(scorings(run, curve)) > 1
    return as_names([*as_names(by), SCORING if is_mixed else ""])


def _why_not(run: "Result", curve: Curve, name: str, offered: Sequence[str]) -> str:
    if name in groupings(run, curve):
        return (
            f"The run {run.name} keeps {quoted(name)} as means and not for each item, so it cannot "
            "be combined with another column. Use it alone."
        )
    remedy = f"Use one of: {', '.join(offered)}." if offered else "Leave it out."
    return f"The run {run.name} has no grouping {quoted(name)} on this curve. {remedy}"
