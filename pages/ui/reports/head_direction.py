"""Head direction over corpora."""

import streamlit as st

from layerwise.core import stored_runs
from layerwise.core.experiments.head_direction import EXPERIMENT, views
from layerwise.core.experiments.word_order.views import READOUTS
from layerwise.core.results import choosing

from .. import charts, pickers
from . import common
from .launcher import launcher


def results() -> None:
    defaults = choosing.shipped(EXPERIMENT.name, protocol="default")
    chosen = common.pick_runs(stored_runs(EXPERIMENT.name), defaults)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        readout = pickers.choice("Probe", "readout", READOUTS)
        dataset = pickers.choice("Test set", "dataset", views.TEST_SETS)
        overlay = common.overlay_switch()
    charts.show(views.accuracy(chosen, readout, dataset, overlay))
    repeated = choosing.shipped(EXPERIMENT.name, protocol="paper")
    charts.show(views.papers_method(repeated, dataset), heading=True)
    common.provenance(chosen)
    launcher(EXPERIMENT)
