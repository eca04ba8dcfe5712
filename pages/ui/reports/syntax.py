"""Syntax over treebanks."""

import streamlit as st

from layerwise.core import stored_runs
from layerwise.core.base.commands import command
from layerwise.core.data.treebanks.surface import FEATURES, POS
from layerwise.core.experiments.syntax import EXPERIMENT, learning, names, views
from layerwise.core.experiments.syntax.corpus import EVERY_TREEBANK
from layerwise.core.results import choosing

from .. import charts, pickers, text
from . import common
from .launcher import launcher


def results() -> None:
    run = common.pick_run(common.language_first(stored_runs(EXPERIMENT.name)))
    charts.show(views.learnt(run))
    panels = [views.with_controls(run, kind) for kind in learning.kinds(run)]
    charts.side_by_side(panels)
    if len(run.curve(names.RELATION)):
        charts.show(views.by_relation(run), heading=True)
    text.commands(command("learnt-layers", run.name))
    common.provenance([run])
    launcher(EXPERIMENT)


def across_languages() -> None:
    st.caption(
        "The first paper says that low layers hold parts of speech and word forms, that middle "
        "layers hold syntax, and that Russian needs more layers than English. Here that is "
        "measured, with one model on the same sentences."
    )
    charts.side_by_side([views.tree_against_labels(), views.russian_against_english()])
    by_kind()
    (every,) = choosing.shipped(EXPERIMENT.name, dataset=EVERY_TREEBANK)
    charts.show(views.by_language(every), heading=True)
    common.provenance([views.atlas_runs()["en"], every])


def by_kind() -> None:
    st.subheader("Where each language learns it", anchor=False)
    kinds = {kind: names.title(kind) for kind in (names.TREE, POS, *FEATURES)}
    charts.show(views.across_languages(pickers.choice("What is learnt", "kind", kinds)))
