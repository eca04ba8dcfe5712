"""Word order over corpora."""

import streamlit as st

from layerwise.core import stored_runs
from layerwise.core.experiments.word_order import EXPERIMENT, extras, views
from layerwise.core.results import choosing

from .. import charts, pickers
from . import common
from .launcher import launcher


def results() -> None:
    usual = choosing.shipped(EXPERIMENT.name, protocol="default", model=None)
    defaults = [run for run in usual if run.request.lang != "he"]
    plain = [x for x in stored_runs(EXPERIMENT.name) if not (x.request.more or x.mixes_languages)]
    chosen = common.pick_runs(plain, defaults)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        readout = pickers.choice("Probe", "readout", views.READOUTS)
        tested = {name for run in chosen or defaults for name in run.table["dataset"].unique()}
        sets = {name: title for name, title in views.TEST_SETS.items() if name in tested}
        dataset = pickers.choice("Test set", "dataset", sets, menu=True)
        overlay = common.overlay_switch()
    accuracy = views.accuracy(chosen, readout, dataset, overlay)
    if readout == "pair":
        charts.side_by_side([accuracy, views.localisation(chosen, dataset)])
    else:
        charts.show(accuracy)
    st.subheader("Is it the language or the model?", anchor=False)
    st.caption(
        "The paper found Russian easier than English from layer 5 on, with a different model for "
        "each. Here the same NTREX sentences are compared in pairs, with Holm's correction over "
        "layers."
    )
    charts.show(views.english_against_russian(readout))
    repeated = choosing.shipped(EXPERIMENT.name, protocol="paper")
    for view in (
        views.controls(chosen, readout, dataset),
        views.genres(chosen),
        extras.with_a_product(),
        extras.everyday(extras.everyday_run()),
        views.papers_method(repeated),
        extras.what_a_leak_can_do(),
    ):
        charts.show(view, heading=True)
    st.subheader("What a moved capital or stop gives away at layer 1", anchor=False)
    readout = pickers.choice(
        "Probe", "trace", {name: views.READOUTS[name] for name in ("mean", "cls")}
    )
    charts.show(views.surface_traces(repeated, readout))
    common.provenance(chosen)
    launcher(EXPERIMENT)
