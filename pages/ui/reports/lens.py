"""The raw readout against the fitted lens."""

import streamlit as st

from core.engine.checkpoints import MBERT
from core.figures.base import GREY, PINK
from core.figures.curves import Line
from core.results.result import Result

from .. import address, text
from . import common
from .common import at, figure, rows

CAVEAT = (
    "The fitted lens shows what can be read from a layer, which is not always what the model uses."
)


def switch(runs: list[Result], run: Result) -> None:
    """Goes to the same run under the other readout."""
    twins = common.twins(runs, run, "lens")
    st.session_state["run-is-fitted"] = run.request.lens == "fitted"
    other = twins.get("raw" if run.request.lens == "fitted" else "fitted")
    st.toggle(
        "Fitted lens",
        key="run-is-fitted",
        help=CAVEAT if other else "This run has no twin under the other readout.",
        disabled=not other,
        on_change=lambda: address.put(run=other and other.name),
    )


def late_jump(runs: list[Result], run: Result, condition: str) -> None:
    """The case that raised the question, and then this run if it has both readouts."""
    st.subheader("Does it take the last layers, or only the head?", anchor=False)
    (russian,) = common.find(runs, model=MBERT, lang="ru", protocol="default", dataset="gulordava")
    theirs = common.twins(runs, russian, "lens")
    before, after = (at(rows(theirs[lens], condition="original"), 10) for lens in ("raw", "fitted"))
    last = at(rows(russian, condition="original"))
    text.finding(
        "The paper reads Russian's jump at the last layer as Russian needing more layers. But on "
        "mBERT's Russian originals, layer 10 gets {} through the raw head and {} through the "
        "fitted lens: {} of the jump comes from reading it with the last layer's head.",
        *(f"{row['value']:.0%}" for row in (before, after)),
        f"{(after['value'] - before['value']) / (last['value'] - before['value']):.0%}",
    )
    st.caption(CAVEAT)
    if len(twins := common.twins(runs, run, "lens")) < 2:
        run, twins, condition = russian, theirs, "original"
    parts = {"": "All items", "pieces=equal": "Forms with equal pieces"}
    for column, (group, name) in zip(st.columns(2, gap="medium"), parts.items(), strict=True):
        lines = [
            Line(f"{lens} readout", rows(twins[lens], condition=condition, group=group), colour)
            for lens, colour in (("raw", GREY), ("fitted", PINK))
        ]
        if len(lines[0].rows) > 2:
            with column:
                raw, fitted = (at(line.rows, -3) for line in lines)
                text.finding(
                    f"{name}, {{}}: layer {raw['layer']} gets {{}} raw and {{}} fitted, and the "
                    "last layer {}.",
                    twins["raw"].title + f" · {condition}" * (condition != "all"),
                    *(f"{row['value']:.0%}" for row in (raw, fitted, at(lines[0].rows))),
                )
                figure(f"lens-{group}", lines, "Accuracy", [run], floor=0.3, height=260)
