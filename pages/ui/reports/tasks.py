"""The Hebrew tasks over their test sets."""

import streamlit as st

from layerwise.core import stored_runs
from layerwise.core.base.commands import command
from layerwise.core.base.model_names import ALEPHBERT_GIMMEL
from layerwise.core.experiments.tasks import EXPERIMENT, views
from layerwise.core.results import choosing

from .. import charts, pickers, text
from . import common
from .launcher import launcher


def results() -> None:
    runs = choosing.in_order([run for run in stored_runs(EXPERIMENT.name) if not run.request.data])
    chosen = common.pick_runs(runs, choosing.shipped(EXPERIMENT.name))
    metric = pickers.choice("Task", "metric", views.METRICS, menu=True)
    st.subheader("Where the task lives", anchor=False)
    charts.show(views.by_layer(chosen, metric))
    if metric != views.SENTIMENT and chosen:
        st.subheader(f"What splitting costs (Figure {4 if 'ner' in metric else 1})", anchor=False)
        charts.side_by_side(views.by_pieces(run, metric) for run in chosen)
    charts.show(views.beside_the_paper(runs), heading=True)
    st.caption("To run a Hebrew-only model:")
    text.commands(command("run", EXPERIMENT.name, model=ALEPHBERT_GIMMEL, finetune=True))
    common.provenance(chosen)
    launcher(EXPERIMENT)
