"""Compare: any two runs over each other, and their paired difference."""

from dataclasses import asdict

import pandas as pd
import streamlit as st

from core import paired_difference, stored_runs
from core.figures import runs as figures
from core.figures.base import GREY
from core.figures.curves import Line, curves
from core.results import comparison
from core.results.comparison import CURVE, Curve
from core.results.record import EXPERIMENTS
from core.results.result import Result, method
from pages.ui import address, charts, frame, pickers, text
from pages.ui.reports import any_run, common

ABOUT_RUNS = ("run", "against", "run-curve", "against-curve")


def compare() -> None:
    names = {name: name.replace("-", " ").capitalize() for name in sorted(EXPERIMENTS)}
    experiment = pickers.choice("Experiment", "experiment", names, resets=ABOUT_RUNS)
    # English agreement has too few items to open on.
    runs = sorted(
        common.in_order(stored_runs(experiment)), key=lambda run: run.request.lang != "ru"
    )
    left, right = st.columns(2, gap="medium")
    with left:
        first = common.pick_run(
            runs, "Run A", ordered=False, resets=ABOUT_RUNS[2:], width="stretch"
        )
        ours = any_run.pick_curve(first, "run-curve")
    with right:
        likely = sorted(runs, key=lambda run: (run == first, -likeness(run, first)))
        second = common.pick_run(
            likely, "Run B", "against", ordered=False, resets=ABOUT_RUNS[3:], width="stretch"
        )
        theirs = any_run.pick_curve(second, "against-curve", comparison.counterpart(ours, second))
    said = st.container()
    left, right = st.columns(2, gap="medium")
    with left:
        overlay({"A": (first, ours), "B": (second, theirs)})
    with right, frame.mistakes_shown():
        difference = paired_difference(first, second, theirs, **ours)
        with said:
            say_what_was_found(difference)
        if len(difference) > 1:
            line = Line("A minus B", difference, GREY)
            charts.show(curves([line], "Paired difference", chance=0))
        common.counts("difference", difference, [difference], [])
    other = {
        f"other_{column}": theirs[column] for column in CURVE if theirs[column] != ours[column]
    }
    text.command(
        "compare", first.name, second.name, **{k: v or None for k, v in ours.items()}, **other
    )
    common.provenance(experiment, list({run.name: run for run in (first, second)}.values()))
    if not address.get("run", ""):
        st.caption("Your own runs are in these lists too, once you have made some.")


def likeness(one: Result, other: Result) -> int:
    """What opens beside a run is the same test on another model."""
    same = [
        a == b
        for a, b in zip(asdict(one.request).values(), asdict(other.request).values(), strict=True)
    ]
    return (
        sum(same)
        - 2 * (one.request.model == other.request.model)
        + (one.request.lang == other.request.lang)
    )


def overlay(chosen: dict[str, tuple[Result, Curve]]) -> None:
    rows = pd.concat(
        figures.grouped(run, curve).assign(
            label=f"{letter}: {run.title} · {curve['readout']}".strip(" ·")
        )
        for letter, (run, curve) in chosen.items()
    )
    if rows.empty:
        st.info("These curves have no overall figure. Choose others.")
        return
    charts.show(figures.figure(rows, chosen["A"][1]["metric"]))
    common.counts("overlay", rows, [its for _, its in rows.groupby("label")], [])


def say_what_was_found(difference: pd.DataFrame) -> None:
    last, sure = difference.iloc[-1], difference[difference["p"] < 0.05]
    ending = f"{last['value']:+.1%} ({last['low']:+.1%} to {last['high']:+.1%})"
    if len(difference) == 1:
        text.finding(f"A minus B is {{}}, with p = {last['p']:.3f}.", ending)
        return
    leads = {
        name: sure["layer"][sign * sure["value"] > 0].tolist()
        for name, sign in (("A", 1), ("B", -1))
    }
    ahead = {name: common.spans(layers) for name, layers in leads.items() if layers}
    verdict = ", and ".join(f"{name} is clearly ahead at {{}}" for name in ahead)
    verdict = verdict or "Neither is clearly ahead at any layer"
    text.finding(verdict + ". At the last layer A minus B is {}.", *ahead.values(), ending)


frame.start(frame.COMPARE)
frame.views({"compare": ("Two runs", compare)}, method("compare"))
