"""Word order over corpora."""

import pandas as pd
import streamlit as st

from core import languages, paired_difference, stored_runs
from core.engine.checkpoints import MBERT, XLM_R, label
from core.figures.base import GREY, ORANGE, SKY
from core.figures.curves import Line
from core.figures.points import intervals
from core.results import analysis
from core.results.result import DATASETS, Result

from .. import charts, pickers, text
from . import common
from .common import LANGUAGE_COLOURS, at, figure, find, rows, with_interval
from .launcher import launcher


def results() -> None:
    runs = stored_runs("word-order")
    defaults = [
        run for run in find(runs, protocol="default", model=None) if run.request.lang != "he"
    ]
    chosen = common.pick_runs(runs, defaults)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        readout = pickers.choice("Probe", "readout", common.READOUTS)
        sets = {
            name: DATASETS[name]
            for name in DATASETS
            if any(name in set(r.table["dataset"]) for r in chosen or defaults)
        }
        dataset = pickers.choice("Test set", "dataset", sets, menu=True)
        overlay = pickers.switch("Overlay the paper's figures", "paper")
    accuracy(chosen, readout, dataset, overlay)
    english_against_russian(runs, readout)
    controls(chosen, readout, dataset)
    st.subheader("Other genres, and calibration", anchor=False)
    genres([run for run in chosen if run.request.protocol == "default"])
    papers_method(runs)
    common.provenance("word-order", chosen)
    launcher("word-order", [code for code, known in languages.known().items() if known.code3])


def accuracy(chosen: list[Result], readout: str, dataset: str, overlay: bool) -> None:
    def curve(run: Result, metric: str = "accuracy") -> Line:
        own = readout if run.request.protocol == "default" else "cls"
        its = rows(run, dataset=dataset, readout=own, condition="task", metric=metric)
        one_each = len({other.request.lang for other in chosen}) == len(chosen)
        return Line(run.title, its, LANGUAGE_COLOURS.get(run.request.lang) if one_each else None)

    lines = [curve(run) for run in chosen]
    for run, line in zip(chosen, lines, strict=True):
        layer = run.record.best_layers.get(f"task/{readout}")
        if layer is not None and not line.rows.empty:
            template = f"{{}}: {{}} right at its best layer, {layer}."
            values = [line.label, with_interval(at(line.rows, layer))]
            if readout == "pair":
                layer = run.record.best_layers["task/localisation"]
                template += f" It finds the pair {{}} of the time, at layer {layer}."
                values.append(f"{at(curve(run, 'localisation').rows, layer)['value']:.0%}")
            text.finding(template, *values)
    if overlay:
        lines += paper_lines()
    left, right = st.columns(2, gap="medium") if readout == "pair" else (st.container(), None)
    with left:
        figure("word-order-accuracy", lines, "Accuracy", chosen, floor=0.4)
    if right:
        with right:
            located = [curve(run, "localisation") for run in chosen]
            figure(
                "word-order-localisation",
                located,
                "Top pair is the swapped one",
                chosen,
                chance=None,
            )
    if overlay:
        st.caption(
            "The paper's figures are for the first token, on the UMC corpus, with RuBERT for "
            "Russian and with swaps that move punctuation and capitals too."
        )


def paper_lines() -> list[Line]:
    return [
        line
        for lang in ("en", "ru")
        for line in common.paper_line(
            "word-order", languages.get(lang).name, LANGUAGE_COLOURS[lang], lang=lang
        )
    ]


@st.cache_resource(show_spinner=False)
def _difference(english: str, russian: str, readout: str) -> pd.DataFrame:
    named = {run.name: run for run in stored_runs("word-order")}
    which = {"dataset": "ntrex", "readout": readout, "condition": "task", "metric": "accuracy"}
    return paired_difference(named[english], named[russian], **which)


def english_against_russian(runs: list[Result], readout: str) -> None:
    st.subheader("Is it the language or the model?", anchor=False)
    st.caption(
        "The paper found Russian easier than English from layer 5 on, with a different model for "
        "each. Here the same NTREX sentences are compared in pairs, with Holm's correction over "
        "layers."
    )
    lines: list[Line] = []
    for model in (None, XLM_R, MBERT):
        pair = [
            run
            for lang in ("en", "ru")
            for run in find(runs, lang=lang, model=model, protocol="default")
        ]
        if len(pair) == 2:
            name = (
                f"{label(model)} for both"
                if model
                else " against ".join(label(r.request.model) for r in pair)
            )
            difference = _difference(pair[0].name, pair[1].name, readout)
            sure = difference[difference["p"] < 0.05]
            ahead = (
                common.spans(sure["layer"][sign * sure["value"] > 0].tolist()) for sign in (1, -1)
            )
            text.finding("{}: English is ahead at {}, and Russian at {}.", name, *ahead)
            lines.append(
                Line(
                    name,
                    difference.assign(models=name),
                    (GREY, SKY, ORANGE)[len(lines)],
                )
            )
    figure("word-order-difference", lines, "English minus Russian", [], chance=0)


def controls(chosen: list[Result], readout: str, dataset: str) -> None:
    st.subheader("Controls", anchor=False)
    lines = []
    for run in chosen:
        shuffled = rows(run, dataset=dataset, readout=readout, condition="shuffled-labels")
        if not shuffled.empty:
            # The bag has no layers, so its one figure is drawn across them all.
            bag = rows(run, dataset=dataset, condition="bag-of-pieces").drop(columns="layer")
            colour = LANGUAGE_COLOURS.get(run.request.lang)
            lines += [
                Line(f"{run.title}: shuffled labels", shuffled, colour),
                Line(
                    f"{run.title}: bag of pieces",
                    bag.merge(shuffled[["layer"]], how="cross"),
                    colour,
                    dashed=True,
                ),
            ]
    if lines:
        values = pd.concat(line.rows["value"] for line in lines)
        text.finding(
            "The controls lie between {} and {}, where chance is 50%.",
            f"{values.min():.1%}",
            f"{values.max():.1%}",
        )
    capitals = [
        (run, row)
        for run in chosen
        for _, row in rows(run, dataset=dataset, group="capitals=kept").iterrows()
    ]
    if capitals:
        st.caption(
            "A shuffled probe is a random direction, and can be a point or two off chance by luck: "
            "the intervals resample sentences, not probes. The bag is in lower case. With its "
            "capitals it can tell which word is first, and gets "
            + text.literal(
                text.listed([f"{row['value']:.1%} ({run.title})" for run, row in capitals])
            )
            + "."
        )
    figure("word-order-controls", lines, "Accuracy", chosen, floor=0.4, height=220)


def genres(chosen: list[Result]) -> None:
    found = []
    for run in chosen:
        layer = run.record.best_layers["task/pair"]
        for row in rows(run, readout="pair", condition="task", layer=layer).to_dict("records"):
            tenths = analysis.calibration(run, row["dataset"], "task", layer)
            found.append(
                {
                    "run": run.title,
                    "test set": DATASETS[row["dataset"]],
                    "layer": layer,
                    "accuracy": row["value"],
                }
                | {name: row[name] for name in ("low", "high", "n", "skipped")}
                | {"calibration error": analysis.calibration_error(tenths)}
            )
    st.caption(
        "The word-pair probe at its best layer. The calibration error is the mean gap between its "
        "probability and the share of such sentences that really were swapped."
    )
    common.table("word-order-genres", pd.DataFrame(found))


def papers_method(runs: list[Result]) -> None:
    st.subheader("The paper's method on other data", anchor=False)
    repeated = find(runs, protocol="paper")
    lines = [
        Line(r.title, rows(r, condition="task"), LANGUAGE_COLOURS[r.request.lang]) for r in repeated
    ]
    for ours, theirs in zip(lines, paper_lines(), strict=False):
        text.finding(
            "{}: {} at layer 1, where the paper has {}.",
            ours.label,
            with_interval(at(ours.rows, 1)),
            f"{theirs.rows['value'].iloc[0]:.1%}",
        )
    figure("word-order-paper", lines + paper_lines(), "Accuracy", repeated, floor=0.4)
    st.caption(
        "The paper used the UMC corpus, and RuBERT for Russian. Ours trains on WMT news and "
        "Tatoeba, is tested on NTREX, and has XLM-R for Russian."
    )

    st.subheader("What a moved capital or stop gives away at layer 1", anchor=False)
    names = {
        "moved=capital": "a capital moved",
        "moved=stop": "the stop moved",
        "moved=neither": "neither moved",
        "": "all swaps",
    }
    readout = pickers.choice("Probe", "trace", {r: common.READOUTS[r] for r in ("mean", "cls")})
    parts = []
    for run in repeated:
        name = languages.get(run.request.lang).name
        its = rows(run, condition="surface-trace", readout=readout, layer=1, group=list(names))
        labels = f"{name}: " + its["group"].map(names) + " (n = " + its["n"].astype(str) + ")"
        parts.append(its.assign(label=labels))
        value = its.set_index("group")["value"].map("{:.0%}".format)
        text.finding(
            "{}: {} right when a capital moved, {} when the stop did and {} otherwise, "
            "which makes {} over all swaps.",
            name,
            *(value[group] for group in names),
        )
    if parts:
        st.caption("The paper's swaps, with a probe that is trained in full.")
        traces = pd.concat(parts)
        charts.show(intervals(traces, "Accuracy at layer 1"))
        common.counts("word-order-traces", traces, [], repeated)
