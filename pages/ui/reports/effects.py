"""A run's effects, and the figures and the method for a paper."""

from collections.abc import Sequence

import streamlit as st

from layerwise.core.base.commands import command
from layerwise.core.base.model_names import label
from layerwise.core.engine import checkpoints
from layerwise.core.figures.plate import Plate
from layerwise.core.results import breakdowns, choosing, effects, storage
from layerwise.core.results.result import Result
from layerwise.core.results.study import FIGURES, Study, study
from layerwise.core.results.table import Curve
from layerwise.core.serving import jobs
from layerwise.core.workflows.running import again

from .. import charts, frame, pickers, text
from . import launcher


def show(run: Result, curve: Curve) -> None:
    """Of the curve's margins, where it has them."""
    curve = breakdowns.margin_of(run, curve) or curve
    if not (offered := effects.factors(run, curve)):
        return
    st.subheader("Effects, and a figure for a paper", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        named = {name: name for name in offered}
        by = pickers.several(
            "Factors", "factors", named, effects.likely_factors(run, curve), effects.MOST_FACTORS
        )
        region = _region(run)
        others = _beside(run)
    with frame.mistakes_shown(key=4):
        _offer_runs(run, curve)
        if by:
            made = study([run, *others], by, region, **curve)
            _figure(made, curve)
        else:
            st.caption("Choose up to three factors, to get their main effects and interactions.")


def _region(run: Result) -> str | None:
    """None for the main one."""
    if not run.main_region:
        return None
    names = {name: name for name in effects.region_names(run)}
    chosen = pickers.choice("Region", "region", names, menu=True, width=190)
    return None if chosen == run.main_region else chosen


def _beside(run: Result) -> list[Result]:
    """Other runs on the same items, as further panels."""
    others = choosing.on_the_same_items(run, storage.stored(run.request.experiment))
    labels = choosing.short_labels([run, *others])
    named = {other.name: labels[other.name] for other in others}
    chosen = pickers.several("Beside it", "beside", named) if named else []
    return [other for name in chosen for other in others if other.name == name]


def _offer_runs(run: Result, curve: Curve) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(breakdowns.scorings(run, curve)) > 1:
            about = "Run it again with every row scored as a whole sentence."
            if st.button("Score them alike", type="primary", help=about):
                jobs.start(*again(run, scoring="sentence"))
        if run.request.data:
            with st.popover("Run it with another model", key=f"another-{run.name}"):
                models = [model for model in checkpoints.offered() if model != run.request.model]
                model = st.selectbox("Model", models, format_func=label, key="another-model")
                if model and st.button("Run", type="primary", key="run-another"):
                    jobs.start(*again(run, model=model))
    if run.request.data:
        launcher.watch(lambda job: job.request.data == run.request.data, "runs", beside=run)


def _figure(made: Study, curve: Curve) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = pickers.choice("Figure", "figure", {name: FIGURES[name] for name in made.figures})
        layer = _layer(made) if kind == "regions" else None
    plate = made.regions(layer) if kind == "regions" else made.figures[kind]()
    charts.plate(plate)
    _tables(made, plate)
    runs = [side.run.name for side in made.sides]
    usual = effects.find_curve(made.sides[0].run, {})
    options = {"by": made.by, "region": made.region}
    options |= {column: value for column, value in curve.items() if value != usual[column]}
    drawn = {"kind": kind, "layer": layer, "output": f"{kind}.pdf"}
    text.commands(
        command("effects", *runs, **options), command("figure", *runs, **options, **drawn)
    )


def _layer(made: Study) -> int | None:
    """None for each model's last."""
    layers: Sequence[set[int]] = [set(side.run.table["layer"]) for side in made.sides]
    last = min(map(max, layers))
    if min(map(len, layers)) == 1:
        return None
    return None if (chosen := pickers.layer(last, "at")) == last else chosen


def _tables(made: Study, plate: Plate) -> None:
    with st.expander("Every effect at every layer"):
        st.dataframe(made.table, hide_index=True)
        text.download(lambda: made.table, f"{plate.file_name}-effects", "The effects as CSV")
    for side, found in zip(made.sides, made.found, strict=True):
        if len(missing := found.missing_cells):
            with st.expander(text.literal(f"Missing cells in {label(side.run.request.model)}")):
                st.dataframe(missing, hide_index=True)
    st.caption("A caption and a paragraph of method, to paste:")
    st.code(f"{plate.caption}\n\n{made.method}", language=None, wrap_lines=True)
