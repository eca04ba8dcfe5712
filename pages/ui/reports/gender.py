"""Gender over the paper's professions."""

import streamlit as st

from layerwise.core import stored_runs
from layerwise.core.experiments.gender import EXPERIMENT, views
from layerwise.core.results import breakdowns
from layerwise.core.results.result import Result

from .. import charts, pickers
from . import any_run, common, effects
from .launcher import launcher


def results() -> None:
    runs = common.language_first(stored_runs(EXPERIMENT.name))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = common.pick_run(runs)
        common.lens_switch(run)
    if views.has_full_views(run):
        over_professions(run)
    else:
        any_run.show(run)
    launcher(EXPERIMENT)


def over_professions(run: Result) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        conditions = {name: name.capitalize() for name in run.table["condition"].unique()}
        condition = pickers.choice("The blank", "condition", conditions)
        overlay = common.overlay_switch()
    charts.side_by_side(views.overall(run, condition, name, overlay) for name in views.MEASURES)
    charts.side_by_side(
        [views.protocols(run, condition), views.control(run, condition)], heading=True
    )
    st.subheader("By profession", anchor=False)
    layer = pickers.layer(int(run.table["layer"].max()))
    if each := views.professions(run, condition, layer):
        charts.side_by_side([each, views.against_employment(run, condition, layer)])
    else:
        st.info("No gendered word is among this layer's likeliest fillers.")
    effects.show(run, breakdowns.find_curve(run, {"condition": condition}))
    common.provenance([run])
