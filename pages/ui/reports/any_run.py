"""A view that fits any run, and so one on the user's own data."""

import pandas as pd
import streamlit as st

from core.figures import runs as figures
from core.results import analysis, comparison
from core.results.comparison import Curve
from core.results.result import Result
from core.results.table import select

from .. import charts, frame, pickers, text
from . import common

_SHOWN_ROWS = 1000


def show(run: Result) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        curve = pick_curve(run)
        by = _pick_grouping(run, curve)
    if (rows := figures.grouped(run, curve, by)).empty:
        st.info("This curve has no overall figure. Group it by something.")
    else:
        _say_what_was_found(rows)
        if remarks := analysis.remarks(run, rows):
            st.caption(text.literal(" ".join(remarks)))
        _draw(rows, curve["metric"])
        common.counts("curves", rows.drop(columns="label"), [], [run])
    with st.container(horizontal=True, vertical_alignment="center"):
        text.download(lambda: run.by_item, "items", "A row for each item and layer")
        text.workbook(lambda: run.by_item, "items", "The same as xlsx")
        text.report(run)
        if run.request.data:
            text.file("Your file", lambda: run.data, run.request.data, "application/octet-stream")
        frame.link(
            frame.COMPARE,
            "Compare with another run",
            experiment=run.request.experiment,
            run=run.name,
        )
    _skipped(run)
    common.provenance(run.request.experiment, [run], reports=False)


def pick_curve(run: Result, name: str = "curve", default: Curve | None = None) -> Curve:
    found = {
        figures.describe(curve): curve
        for curve in (*filter(None, [default]), *comparison.curves(run))
    }
    return found[pickers.choice("Curve", name, {key: key for key in found}, menu=True)]


def _pick_grouping(run: Result, curve: Curve) -> str:
    """It opens on the first of the user's own columns that fits in one chart."""
    names = figures.groupings(run, curve)
    own = (name for name in names if name.removesuffix("_yours") in run.rows)
    first = next(
        (
            x
            for x in own
            if 1 < figures.grouped(run, curve, x)["label"].nunique() <= figures.MOST_LINES
        ),
        "",
    )
    options = {name: name or "nothing" for name in (first, "", *names)}
    return pickers.choice("Group by", "by", options, menu=True)


def _say_what_was_found(rows: pd.DataFrame) -> None:
    last = rows.groupby("label", sort=False).tail(1)
    template = "; ".join(["{} for {}"] * len(last))
    if len(last) > 3:
        last, template = last.sort_values("value").iloc[[0, -1]], "from {} for {} to {} for {}"
    values = (
        part for _, row in last.iterrows() for part in (common.with_interval(row), row["label"])
    )
    where = "At the last layer" if rows["layer"].notna().any() else "Measured"
    text.finding(f"{where}: {template}.", *values)


def _draw(rows: pd.DataFrame, metric: str) -> None:
    labels = list(rows["label"].unique())
    if len(labels) <= figures.MOST_LINES or len(rows) == len(labels):
        charts.show(figures.figure(rows, metric))
        return
    left, right = st.columns(2, gap="medium")
    with left:
        chosen = st.multiselect("Curves", labels, labels[:3], max_selections=figures.MOST_LINES)
        if chosen:
            charts.show(figures.figure(select(rows, label=chosen), metric))
    with right:
        charts.show(figures.figure(rows, metric))


def _skipped(run: Result) -> None:
    if len(skipped := run.skipped_rows.drop(columns="item")):
        text.finding("{} rows could not be scored:", f"{len(skipped):,}")
        shown = skipped[["line", "skipped", *skipped.columns.drop(["line", "skipped"])]]
        st.dataframe(shown.head(_SHOWN_ROWS), hide_index=True)
        with st.container(horizontal=True):
            text.download(shown, "skipped", "All of them as CSV")
            text.workbook(lambda: shown, "skipped", "As xlsx")
