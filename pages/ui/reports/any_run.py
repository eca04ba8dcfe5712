"""What can be shown of any run, and so of one on the user's own data."""

from dataclasses import replace

import streamlit as st

from layerwise.core.base.commands import command
from layerwise.core.figures.curves import MOST_LINES
from layerwise.core.figures.view import View
from layerwise.core.results import breakdowns, views
from layerwise.core.results.items import own_column
from layerwise.core.results.result import Result
from layerwise.core.results.table import Curve
from layerwise.core.text.findings import Finding

from .. import charts, frame, pickers, text
from . import common, effects

_SHOWN_ROWS = 1000
_GROUP_WIDTH = 240  # so that two stand beside the curve


def show(run: Result) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        curve = pick_curve(run)
        by = pick_groups(run, curve, _likely_grouping(run, curve))
    with frame.mistakes_shown(key=2):
        show_groups(run, curve, by)
    with st.container(horizontal=True, vertical_alignment="center"):
        name = f"{run.name}-items"
        text.download(lambda: run.by_item, name, "A row for each item and layer")
        text.workbook(lambda: run.by_item, name, "The same as xlsx")
        text.report(run)
        if run.request.data:
            text.file("Your file", lambda: run.data, run.request.data, "application/octet-stream")
        about = {"experiment": run.request.experiment, "run": run.name}
        frame.link(frame.COMPARE, "Compare with another run", **about)
    _skipped(run)
    effects.show(run, curve)
    common.provenance([run], reports=False)


def pick_curve(run: Result, name: str = "curve", default: Curve | None = None) -> Curve:
    curves = [*filter(None, [default]), *breakdowns.curves(run)]
    found = {_in_the_address(curve): curve for curve in curves}
    named = {key: breakdowns.describe(run, curve) for key, curve in found.items()}
    return found[pickers.choice("Curve", name, named, menu=True)]


def pick_groups(run: Result, curve: Curve, default: str = "") -> list[str]:
    """None, one, or two to combine."""
    options = {name: name or "nothing" for name in (default, "", *breakdowns.groupings(run, curve))}
    first = pickers.choice("Group by", "by", options, menu=True, width=_GROUP_WIDTH)
    crossable = breakdowns.crossable(run, curve)
    if first not in crossable or len(crossable) < 2:
        return [first] if first else []
    options = {name: name or "nothing" for name in ("", *crossable) if name != first}
    second = pickers.choice("And by", "and", options, menu=True, width=_GROUP_WIDTH)
    return list(filter(None, [first, second]))


def show_groups(run: Result, curve: Curve, by: list[str]) -> None:
    """Too many groups for one chart stand at the last layer, beside some of their curves."""
    view = views.of_run(run, curve, by)
    series = list(view.table["series"].unique())
    if (
        len(series) <= MOST_LINES
        or view.table["layer"].isna().all()
        or run.table["layer"].nunique() == 1
    ):
        if margin := _margin(run, curve, by):
            charts.side_by_side(replace(x, notes=()) for x in (view, margin))
            text.notes(view.notes)
        else:
            charts.show(view)
    else:
        left, right = st.columns(2, gap="medium")
        with left:
            charts.show(view)
        with right:
            if chosen := st.multiselect("Curves", series, series[:3], max_selections=MOST_LINES):
                charts.show(views.of_run(run, curve, by, only=chosen), findings=False)
    if by:
        which = {column: value or None for column, value in curve.items()}
        text.commands(command("results", run=run.name, by=by, **which))


def _margin(run: Result, curve: Curve, by: list[str]) -> View | None:
    """The same groups' margins, to stand beside their accuracy."""
    margin = breakdowns.margin_of(run, curve)
    if not margin or not set(by) <= set(breakdowns.groupings(run, margin)):
        return None
    return views.of_run(run, margin, by)


def _in_the_address(curve: Curve) -> str:
    parts = (
        curve["metric"].replace("_", " "),
        curve["condition"],
        curve["readout"],
        curve["dataset"],
    )
    return " · ".join(part for part in parts if part not in ("", "all", "task"))


def _likely_grouping(run: Result, curve: Curve) -> str:
    """The first of the user's own columns that fits in one chart."""
    own = (x for x in breakdowns.groupings(run, curve) if own_column(run, x))
    return next((x for x in own if 1 < run.curve(x, **curve)["level"].nunique() <= MOST_LINES), "")


def _skipped(run: Result) -> None:
    if len(skipped := run.skipped_rows.drop(columns="item")):
        text.finding(Finding("Rows that could not be scored: {}", f"{len(skipped):,}"))
        shown = skipped[["line", "skipped", *skipped.columns.drop(["line", "skipped"])]]
        st.dataframe(shown.head(_SHOWN_ROWS), hide_index=True)
        with st.container(horizontal=True):
            text.download(lambda: shown, f"{run.name}-skipped", "All of them as CSV")
            text.workbook(lambda: shown, f"{run.name}-skipped", "As xlsx")
