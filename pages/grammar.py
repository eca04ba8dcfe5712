"""Grammar: a map of phenomena by layer, for two models side by side."""

import streamlit as st

from layerwise.core import languages
from layerwise.core.base.commands import command
from layerwise.core.experiments.grammar import EXPERIMENT, mapping, published, shipped_runs, views
from layerwise.core.experiments.grammar.mapping import GrammarMap
from layerwise.core.results import choosing, storage
from layerwise.core.results.result import Result
from layerwise.pages.ui import address, charts, frame, pickers, text
from layerwise.pages.ui.reports import common, launcher, phenomenon

_OF_A_RUN = ("other", "phenomenon", "layer", "of")
_HOW_TO_READ = (
    "Each row is a set of tests, such as pairs of a good and a bad sentence. A cell shows how "
    "often that layer is right, and the number beside a row is the last layer's accuracy. The dot "
    "marks where the gain over layer 0 is made. The order depends on how the layers are read, so "
    "see what stays the same with the fitted lens."
)


def offered() -> dict[str, Result]:
    """By label."""
    usual = [run for run in shipped_runs() if run.request.protocol == "default"]
    own = choosing.in_order(list(filter(mapping.has_a_map, storage.own(EXPERIMENT.name))))
    labels = choosing.distinct_labels(own)
    return {shipped_label(run): run for run in usual} | {labels[run.name]: run for run in own}


def shipped_label(run: Result) -> str:
    """A suite's name does not say its language."""
    suite, lang = EXPERIMENT.names[run.request.dataset or ""], run.request.lang
    named = suite if lang == "en" else f"{languages.get(lang).name} · {suite}"
    return f"{named} · {run.model_label}"


def pick_runs() -> dict[str, Result]:
    """One, and by default another model on its items."""
    by_label = offered()
    runs = {run.name: run for run in by_label.values()}
    labels = {run.name: label for label, run in by_label.items()}
    lang = address.get("lang", "en")
    default = next((name for name, run in runs.items() if run.request.lang == lang), "")
    first = pickers.choice(
        "Map", "run", labels, default=default, resets=_OF_A_RUN, menu=True, width=270
    )
    others = {name: label for name, label in labels.items() if name != first}
    partners = (x.name for x in choosing.on_the_same_items(runs[first], list(runs.values())))
    default = min(partners, key=list(runs).index, default="none")
    second = pickers.choice(
        "Beside it", "other", {"none": "nothing", **others}, default=default, menu=True, width=270
    )
    return {labels[name]: runs[name] for name in (first, second) if name in runs}


def maps_of(runs: dict[str, Result]) -> dict[str, GrammarMap]:
    """With the switches that say how they are read."""
    lens = pickers.lens()
    equal = pickers.switch(
        "Equal length", "equal", "Use only the pairs whose sentences have equally many pieces."
    )
    maps = {}
    for label, run in runs.items():
        readout = lens if lens == run.request.lens else "raw"
        named = (
            label
            if lens == "raw"
            else f"{label} · {'fitted lens' if readout == lens else 'no lens'}"
        )
        maps[named] = mapping.grammar_map(run, readout=readout, equal_length=equal)
    return maps


def the_map() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        maps = maps_of(pick_runs())
    phenomenon.side_by_side(maps, opens=True)
    if len(maps) == 2 and (said := views.compared(*maps.values())):
        text.finding(said)
    text.notes([_HOW_TO_READ])
    phenomenon.show(maps)
    text.commands(*map(map_command, maps.values()))
    common.provenance([shown.run for shown in maps.values()])
    launcher.launcher(EXPERIMENT, "map")


def map_command(shown: GrammarMap) -> str:
    options = {"readout": shown.readout, "equal_length": shown.equal_length}
    return command("grammar-map", shown.run.name, **options)


def all_together() -> None:
    with st.container(horizontal=True):
        maps = maps_of({label: run for label, run in offered().items() if run.shipped})
    charts.show(views.together(maps))
    text.commands(*map(map_command, maps.values()))


def beside_the_published() -> None:
    runs = shipped_runs()
    charts.show(published.overall(runs), heading=True)
    by_label = {label: run for label, run in offered().items() if run.shipped}
    papers = [run for run in runs if run.request.protocol == "paper"]
    twins = {
        label: (run, paper)
        for label, run in by_label.items()
        for paper in choosing.on_the_same_items(run, papers)
        if paper.request.model == run.request.model
    }
    st.subheader("What the start token changes", anchor=False)
    charts.show(published.start_token(*twins[pickers.choice("Run", "of", {x: x for x in twins})]))
    common.provenance(runs)


frame.start(frame.GRAMMAR)
frame.tabs(
    {
        "map": ("The map", the_map),
        "together": ("All models and languages", all_together),
        "published": ("Published figures", beside_the_published),
    },
    EXPERIMENT.method,
)
