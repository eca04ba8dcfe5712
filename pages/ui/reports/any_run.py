"""A view that fits any run, and so one on the user's own data."""

import streamlit as st

from core.figures import runs as figures
from core.results import comparison
from core.results.comparison import Curve
from core.results.result import Result

from .. import charts, frame, pickers, text
from . import common

_SHOWN_ROWS = 1000


def show(run: Result) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        curve = pick_curve(run)
        # The user's own columns come first, and are what they came to see.
        names = figures.groupings(run, curve)
        first = names[:1] if names and names[0].removesuffix("_yours") in run.rows else []
        options = {name: name or "nothing" for name in (*first, "", *names)}
        by = pickers.choice("Group by", "by", options, menu=True)
    rows = figures.grouped(run, curve, by)
    if rows.empty:
        st.info("This curve has no overall figure. Group it by something.")
    else:
        last = rows.groupby("label", sort=False).tail(1)
        ends = last if len(last) <= 3 else last.sort_values("value").iloc[[-1, 0]]
        where = "At the last layer: " if rows["layer"].notna().any() else ""
        text.finding(
            where
            + ("from " if len(ends) < len(last) else "")
            + (" to " if len(ends) < len(last) else "; ").join(["{} for {}"] * len(ends))
            + ".",
            *(
                part
                for _, row in ends.iterrows()
                for part in (common.with_interval(row), row["label"])
            ),
        )
        charts.show(figures.figure(rows, curve["metric"]))
        common.counts("curves", rows.drop(columns="label"), [], [run])
    with st.container(horizontal=True, vertical_alignment="center"):
        text.download(lambda: run.by_item, "items", "A row for each item and layer")
        text.report(run)
        if run.request.data:
            text.file("Your file", lambda: run.data, run.request.data, "application/octet-stream")
        frame.link(
            frame.COMPARE,
            "Compare with another run",
            experiment=run.request.experiment,
            run=run.name,
        )
    if how := run.record.settings.get("probe"):
        st.caption(text.literal(f"The probe is {how}."))
    _skipped(run)
    common.provenance(run.request.experiment, [run], reports=False)


def pick_curve(run: Result, name: str = "curve", default: Curve | None = None) -> Curve:
    found = {
        figures.describe(curve): curve
        for curve in (*filter(None, [default]), *comparison.curves(run))
    }
    return found[pickers.choice("Curve", name, {key: key for key in found}, menu=True)]


def _skipped(run: Result) -> None:
    if len(skipped := run.skipped_rows.drop(columns="item")):
        text.finding("{} rows could not be scored:", f"{len(skipped):,}")
        shown = skipped[["line", "skipped", *skipped.columns.drop(["line", "skipped"])]]
        st.dataframe(shown.head(_SHOWN_ROWS), hide_index=True)
        text.download(shown, "skipped", "All of them as CSV")
