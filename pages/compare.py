"""Compare: any two runs over each other, and their paired difference."""

import streamlit as st

from layerwise.core import (
    stored_runs,
)
from layerwise.core.base.commands import command
from layerwise.core.results import choosing, comparison
from layerwise.core.results.comparison import Side
from layerwise.core.results.declaration import experiments
from layerwise.core.results.table import CURVE
from layerwise.pages.ui import address, charts, frame, pickers, text
from layerwise.pages.ui.reports import any_run, common

ABOUT_RUNS = ("run", "against", "run-curve", "against-curve")


def compare() -> None:
    names = {name: experiment.title for name, experiment in sorted(experiments().items())}
    # A run's name begins with its experiment's, and a link may give only that.
    linked = address.get("run", "").partition("_")[0]
    name = pickers.choice("Experiment", "experiment", names, resets=ABOUT_RUNS, default=linked)
    runs = choosing.in_order(stored_runs(name))
    if not runs:
        st.info("This experiment has no runs yet. Make one under Your data.")
        return
    runs.sort(key=lambda run: run.request.lang != "ru")  # English agreement has few items
    left, right = st.columns(2, gap="medium")
    with left:
        first = common.pick_run(runs, "Run A", resets=ABOUT_RUNS[2:], width="stretch")
        a = Side(first, any_run.pick_curve(first, "run-curve"))
    with right:
        likely = choosing.likeliest_partners(first, runs)
        second = common.pick_run(likely, "Run B", "against", resets=ABOUT_RUNS[3:], width="stretch")
        default = comparison.counterpart(a.curve, second)
        b = Side(second, any_run.pick_curve(second, "against-curve", default))
    show(a, b)
    common.provenance([first] if first == second else [first, second])
    if not address.get("run", ""):
        st.caption("Your own runs are in these lists too, once you have made some.")


def show(a: Side, b: Side) -> None:
    said, (left, right) = st.container(), st.columns(2, gap="medium")
    with left:
        charts.show(comparison.overlay(a, b))
    with right, frame.mistakes_shown(key=1):
        view = comparison.difference(a, b)
        with said:
            text.finding(view.findings[0])
        if view.figure:
            charts.show(view, findings=False)
        else:
            charts.downloads(view)
    ours = {column: value or None for column, value in a.curve.items()}
    other = {f"other_{x}": b.curve[x] for x in CURVE if b.curve[x] != a.curve[x]}
    text.commands(command("compare", a.run.name, b.run.name, **ours, **other))


frame.start(frame.COMPARE)
frame.tabs({"compare": ("Two runs", compare)}, frame.method("compare"))
