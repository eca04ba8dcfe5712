"""Two runs side by side, on the items that both scored."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..base import stats
from ..base.errors import LayerwiseError
from ..figures.base import GREY
from ..figures.curves import Line, curves
from ..figures.view import View
from ..text.findings import Finding, joined, p_value, spans, with_interval
from . import breakdowns, views
from .declaration import Metric
from .items import Items, items_of
from .result import Result
from .table import CURVE, Curve

CLEAR = 0.05  # a corrected p below this


class Side(NamedTuple):
    run: Result
    curve: Curve

    @property
    def metric(self) -> Metric:
        return self.run.metric(self.curve["metric"])

    @property
    def title(self) -> str:
        return f"{self.run.title} · {breakdowns.describe(*self)}"


def counterpart(curve: Curve, run: Result) -> Curve:
    """The run's curve that is most like another run's."""
    weights = dict(zip(CURVE, (4, 1, 2, 8), strict=True))
    return max(
        breakdowns.curves(run),
        key=lambda other: sum(
            weights[column] for column in CURVE if other[column] == curve[column]
        ),
    )


def sides(first: Result, second: Result, against: Curve, which: Curve) -> tuple[Side, Side]:
    curve = breakdowns.find_curve(first, which)
    other = breakdowns.find_curve(second, {**counterpart(curve, second), **against})
    return Side(first, curve), Side(second, other)


def paired_difference(
    first: Result, second: Result, against: Curve | None = None, /, **which: str
) -> pd.DataFrame:
    """First minus second at each layer, on the items that both scored, such as parallel sentences.

    `which` narrows the first run's curves by dataset, readout, condition and metric, and the main
    one that is left is taken. The second's is its counterpart, unless `against` names another.
    Models of different depth line up by relative depth: each layer of the shallower meets the
    nearest of the deeper. `p` is Holm-corrected over layers. `n` items are shared, of the two
    runs' `first_n` and `second_n`.
    """
    return _difference(*sides(first, second, against or {}, which))


def overlay(first: Side, second: Side) -> View:
    """Each curve on all of its own items."""
    named = {"A": first, "B": second}
    parts = {letter: breakdowns.breakdown(*side) for letter, side in named.items()}
    about = "; ".join(f"{letter}: {side.title}" for letter, side in named.items())
    if empty := [letter for letter, rows in parts.items() if rows.empty]:
        note = f"Run {empty[0]} has no overall figure on this curve. Choose another."
        return View("The two runs", about, pd.DataFrame(), notes=[note])
    labels = {letter: side.run.label for letter, side in named.items()}
    if first.curve != second.curve:
        labels = {x: f"{labels[x]} · {breakdowns.describe(*side)}" for x, side in named.items()}
    rows = pd.concat(
        part.assign(series=(f"{x}: {labels[x]} · " + part["group"]).str.removesuffix(" · "))
        for x, part in parts.items()
    )
    metric = first.metric
    if first.curve["metric"] != second.curve["metric"]:
        metric = metric._replace(title="Value", chance=None, unit=metric.unit or second.metric.unit)
    figure, note = views.draw(rows, metric), views.counts(rows, [first.run, second.run])
    return View("The two runs", about, figure, notes=[note])


def difference(first: Side, second: Side) -> View:
    rows = _difference(first, second).assign(first=first.run.name, second=second.run.name)
    last = rows.iloc[-1]
    at_last = with_interval(last, first.metric.form(signed=True))
    view = View("Paired difference", f"A: {first.title}; B: {second.title}", rows)
    if len(rows) == 1:
        said = Finding("A minus B is {}, with {}.", at_last, p_value(last["p"]))
    else:
        line = Line("A minus B", rows, GREY)
        view = replace(view, content=curves([line], "Paired difference", chance=0))
        leads = [
            Finding(f"{letter} is clearly ahead at {{}}", spans(layers))
            for letter, layers in zip("AB", ahead(rows), strict=True)
            if layers
        ]
        said = joined(leads, ", and ") or Finding("Neither is clearly ahead at any layer")
        said = said.then(". At the last layer A minus B is {}.", at_last)
    if last["n"] < views.LEAST_ITEMS:
        said = Finding("There are too few items for a finding.")
    if last["n"] < max(last["first_n"], last["second_n"]):
        sizes = (f"{last[name]:,}" for name in ("n", "first_n", "second_n"))
        said = said.then(
            " This compares only the {} items that both have, of {} in A and {} in B.", *sizes
        )
    units = f", in {last['units']:,} independent units" if last["units"] < last["n"] else ""
    return replace(view, findings=[said], notes=[f"95% intervals. n = {last['n']:,}{units}."])


def ahead(rows: pd.DataFrame) -> tuple[list[int], list[int]]:
    """Of a paired difference: the layers at which the first is clearly ahead, and the second."""
    clear = rows[rows["p"] < CLEAR]
    return list(clear["layer"][clear["value"] > 0]), list(clear["layer"][clear["value"] < 0])


def _difference(first: Side, second: Side) -> pd.DataFrame:
    if cause := _why_apart(first, second):
        raise _no_difference(cause, "Compare runs on one test set, or on parallel ones.")
    ours, theirs = _items(first), _items(second)
    shared = ours.about.index.intersection(theirs.about.index)
    if shared.empty:
        raise _no_difference("None of their items are the same", "Compare runs on one test set.")
    a_layers, b_layers = (items.values.columns.astype(int).to_numpy() for items in (ours, theirs))
    left, right = _lined_up(a_layers, b_layers)
    a_values, b_values = (items.where(shared).unweighted() for items in (ours, theirs))
    differences = a_values[:, left] - b_values[:, right]
    estimate = stats.amount if first.metric.unit else stats.difference
    units = ours.about.loc[shared, "unit"].tolist()
    return pd.DataFrame(
        {
            "layer": a_layers[left],
            "other_layer": b_layers[right],
            **estimate(differences, units)._asdict(),
            "p": stats.holm(stats.paired_p(differences, units)),
            "n": len(shared),
            "first_n": len(ours.about),
            "second_n": len(theirs.about),
            "units": len(set(units)),
        }
    )


def _why_apart(first: Side, second: Side) -> str:
    """Ids mean the same across test sets only in parallel text and in the user's files."""
    a, b, experiment = first.run.request, second.run.request, first.run.experiment
    if (a.experiment, first.curve["metric"]) != (b.experiment, second.curve["metric"]):
        return "They measure different things"
    if first.run.main_region != second.run.main_region:
        return "They are of different regions"
    if first.metric.unit and len(breakdowns.scorings(*first) | breakdowns.scorings(*second)) > 1:
        return "Their items were scored in different ways, so run both with --scoring sentence"
    if a.data and b.data:
        other_file = experiment.needs_same_file and first.run.data != second.run.data
        return f"{experiment.title} pairs items only within one file" if other_file else ""
    same_set = (a.lang, first.curve["dataset"]) == (b.lang, second.curve["dataset"])
    if a.data or b.data or not (same_set or experiment.shares_items(a, b, first.curve["dataset"])):
        return "They were not measured on the same items"
    return ""


def _items(side: Side) -> Items:
    if (items := items_of(*side)) is None:
        cause = f"The run {side.run.label} keeps only this curve's means, and not each item's score"
        raise _no_difference(cause, "Read their intervals, or choose another curve.")
    return items


def _no_difference(cause: str, remedy: str) -> LayerwiseError:
    return LayerwiseError(f"These two curves have no paired difference. {cause}. {remedy}")


def _lined_up(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of the layers that meet, in each run."""
    if len(first) > len(second):
        right, left = _lined_up(second, first)
        return left, right
    ours, theirs = (layers / max(layers.max(), 1) for layers in (first, second))
    return np.arange(len(first)), np.abs(ours[:, None] - theirs).argmin(1)
