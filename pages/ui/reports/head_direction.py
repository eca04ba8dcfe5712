"""Head direction over corpora."""

import streamlit as st

from core import languages, stored_runs
from core.figures.base import GREEN, RED, SKY
from core.figures.curves import Line
from core.results.result import Result

from .. import pickers, text
from . import common
from .common import at, figure, find, rows, with_interval
from .launcher import launcher

_TESTS = {"held-out": "The analyser's pairs", "pud": "True objects (PUD)"}
_COLOURS = {
    ("ru", "words"): RED,
    ("ko", "words"): GREEN,
    ("ko", "morphemes"): SKY,
}


def results() -> None:
    runs = stored_runs("head-direction")
    chosen = common.pick_runs(runs, find(runs, protocol="default", model=None))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        readout = pickers.choice("Probe", "readout", common.READOUTS)
        dataset = pickers.choice("Test set", "dataset", _TESTS)
        overlay = pickers.switch("Overlay the paper's figures", "paper")
    lines = []
    for run in chosen:
        for condition, line in lines_of(run, readout, dataset).items():
            one_each = len({other.request.lang for other in chosen}) == len(chosen)
            lines.append(line if one_each else line._replace(colour=None))
            if (layer := run.record.best_layers.get(f"{condition}/{readout}")) is not None:
                text.finding(
                    f"{{}}: {{}} right at its best layer, {layer}.",
                    line.label,
                    with_interval(at(line.rows, layer)),
                )
    figure("head-direction", lines + paper_lines() * overlay, "Accuracy", chosen, floor=0.4)
    for run in chosen:
        if share := run.record.facts.get("object share"):
            name = languages.get(run.request.lang).name
            text.aside(
                f"In {name} PUD, {{}} of the analyser's verb-noun pairs are a verb and its object.",
                f"{share:.0%}",
            )
    papers_method(find(runs, protocol="paper"), dataset)
    common.provenance("head-direction", chosen)
    launcher("head-direction", ["ru", "ko"])


def lines_of(run: Result, readout: str, dataset: str) -> dict[str, Line]:
    readout = readout if run.request.protocol == "default" else "cls"
    return {
        condition: Line(
            f"{run.title} · {condition}",
            rows(run, readout=readout, dataset=dataset, condition=condition),
            _COLOURS[run.request.lang, condition],
        )
        for condition in run.table["condition"].unique()
    }


def paper_lines() -> list[Line]:
    return [
        line
        for (lang, condition), colour in _COLOURS.items()
        for line in common.paper_line(
            "head-direction",
            f"{languages.get(lang).name} {condition}",
            colour,
            lang=lang,
            condition=condition,
        )
    ]


def papers_method(repeated: list[Result], dataset: str) -> None:
    st.subheader("The paper's method on other data", anchor=False)
    lines = [line for run in repeated for line in lines_of(run, "cls", dataset).values()]
    for ours, theirs in zip(lines, paper_lines(), strict=False):
        text.finding(
            "{}: {} averaged over layers 1 to 12, where the paper has {}.",
            ours.label,
            f"{ours.rows['value'].iloc[1:].mean():.1%}",
            f"{theirs.rows['value'].mean():.1%}",
        )
    figure("head-direction-paper", lines + paper_lines(), "Accuracy", repeated, floor=0.4)
    st.caption(
        "The paper used 300,000 sentences of TED talks, with RuBERT and BERT-Kor. "
        "Ours repeats a few thousand sentences, with XLM-R, on which this training barely leaves "
        "chance."
    )
