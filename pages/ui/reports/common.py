"""What every Results tab has: choosing runs, and saying where they came from."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Literal

import pandas as pd
import streamlit as st

from layerwise.core import languages
from layerwise.core.experiments.shared.options import LENS_CAVEAT
from layerwise.core.results import choosing
from layerwise.core.results.result import Result

from .. import address, pickers, text


def pick_run(
    runs: Sequence[Result],
    label: str = "Run",
    name: str = "run",
    *,
    with_experiment: bool = False,
    resets: Sequence[str] = ("curve", "by", "and", "factors", "region", "beside"),
    width: int | Literal["stretch"] = 520,
) -> Result:
    """The first is the default."""
    labels = choosing.distinct_labels(runs, with_experiment)
    chosen = address.one_of(name, list(labels))
    bound = address.bound(name, chosen, resets=resets)
    st.selectbox(label, list(labels), format_func=labels.__getitem__, width=width, **bound)
    return next(run for run in runs if run.name == chosen)


def pick_runs(runs: Sequence[Result], default: Sequence[Result]) -> list[Result]:
    """Of those on the experiment's own test sets. The user's data has its own page."""
    named = {run.name: run for run in choosing.in_order(runs) if not run.request.data}
    labels = choosing.distinct_labels(list(named.values()))
    chosen = pickers.several("Runs", "run", labels, [run.name for run in default], width="stretch")
    return [named[name] for name in chosen]


def language_first(runs: Sequence[Result]) -> list[Result]:
    """In order, but with those in the chosen language first, and then those of the chosen model."""
    lang, model = address.get("lang", ""), address.get("model", "")
    if lang in languages.every() and not any(run.request.lang == lang for run in runs):
        st.caption(f"There is no run in {languages.get(lang).name} yet. You can start one below.")
    return sorted(
        choosing.in_order(runs), key=lambda x: (x.request.lang != lang, x.request.model != model)
    )


def overlay_switch() -> bool:
    return pickers.switch("Overlay the paper's figures", "paper")


def lens_switch(run: Result) -> None:
    """Goes to the same run under the other readout."""
    st.session_state["run-is-fitted"] = run.request.lens == "fitted"
    other = choosing.twins(run, "lens").get("raw" if run.request.lens == "fitted" else "fitted")
    st.toggle(
        "Fitted lens",
        key="run-is-fitted",
        help=LENS_CAVEAT if other else "This run has no twin under the other readout.",
        disabled=not other,
        on_change=lambda: address.put(run=other and other.name),
    )


def provenance(runs: Sequence[Result], reports: bool = True) -> None:
    if not runs:
        return
    text.commands(*(run.command for run in runs))
    with st.expander("Where these numbers came from" + (", and reports" if reports else "")):
        for run in runs:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(run.title)
                if reports:
                    text.report(run)
            st.json(asdict(run.record), expanded=False)
        name = f"{runs[0].request.experiment}-all"
        text.download(lambda: pd.concat(run.table for run in runs), name, "Every figure as CSV")
