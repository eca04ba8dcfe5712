"""Agreement over corpora."""

import streamlit as st

from layerwise.core import stored_runs
from layerwise.core.experiments.agreement import EXPERIMENT, views
from layerwise.core.results import breakdowns, choosing
from layerwise.core.results.result import Result

from .. import address, charts, frame, pickers, text
from . import any_run, common, effects
from .launcher import launcher


def results() -> None:
    runs = common.language_first(stored_runs(EXPERIMENT.name))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = common.pick_run(runs)
        common.lens_switch(run)
        overlay = views.has_full_views(run) and common.overlay_switch()
    if views.has_full_views(run):
        in_full(run, overlay)
    else:
        any_run.show(run)
    launcher(EXPERIMENT)


def in_full(run: Result, overlay: bool) -> None:
    charts.show(views.overall(run, overlay))
    condition, *others = views.conditions(run)
    if others:
        st.divider()
        named = {name: name.capitalize() for name in sorted([condition, *others])}
        condition = pickers.choice("Sentences in the figures below", "condition", named)
    both_readouts(run, condition)
    charts.side_by_side(
        [views.protocols(run, condition), views.length(run, condition)], heading=True
    )
    st.subheader("By kind of item", anchor=False)
    curve = breakdowns.find_curve(run, {"condition": condition, "metric": "accuracy"})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = any_run.pick_groups(run, curve, "construction")
    with frame.mistakes_shown(key=2):
        any_run.show_groups(run, curve, by)
    effects.show(run, curve)
    with frame.mistakes_shown(key=3):
        mistakes(run, condition)
    verbs("nonce" if condition == "all" else condition)
    common.provenance([run])


def both_readouts(run: Result, condition: str) -> None:
    """Of this run if it has both, and otherwise of the run that raised the question."""
    st.subheader("Does it take the last layers, or only the head?", anchor=False)
    st.caption(
        "The paper reads Russian's jump at the last layer as Russian needing more layers. A jump "
        "can also come from reading the earlier layers with the last one's head."
    )
    if len(choosing.twins(run, "lens")) < 2:
        run, condition = views.late_jump(), "original"
    charts.side_by_side(views.lens(run, condition, equal_pieces) for equal_pieces in (False, True))


def mistakes(run: Result, condition: str) -> None:
    st.subheader("One layer's mistakes", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        layer = pickers.layer(int(run.table["layer"].max()))
        listed = pickers.switch("List them (this fetches the corpus)", "wrong")
    with frame.working():
        view = views.mistakes(run, condition, layer, with_sentences=listed)
    text.finding(view.findings[0])
    if view.table.empty or not listed:
        return
    picked = st.dataframe(
        view.table[["sentence", "margin"]],
        hide_index=True,
        on_select="rerun",
        selection_mode="single-row-required",
        key=f"wrong-{run.name}-{condition}-{layer}",
        height=280,
        column_config={"margin": st.column_config.NumberColumn(format="%.2f", pinned=True)},
    )
    charts.downloads(view)
    sentence = view.table["sentence"].iloc[next(iter(picked["selection"]["rows"]), 0)]
    text.aside("{}", sentence)
    opened = {"view": None, "against": None, "sentence": sentence, **views.as_typed(run)}
    st.button(
        "Open in Try a sentence", on_click=address.put, kwargs=opened, disabled="|" not in sentence
    )


def verbs(condition: str) -> None:
    st.subheader("The languages compared on verbs", anchor=False)
    st.caption(
        "The paper ranks Russian above English. But English's targets are all verbs, Russian's "
        "mostly nouns and Hebrew's mostly adjectives, so here each has only its verbs."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = pickers.choice(
            "Beyond English", "multilingual", {"xlm-r": "XLM-R", "mbert": "mBERT"}
        )
        equal_pieces = pickers.switch("Only forms with equal pieces", "equal")
    charts.show(views.verbs(condition, model == "mbert", equal_pieces))
