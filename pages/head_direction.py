"""Head direction: a sentence's words and morphemes, and each verb-noun swap by layer."""

import streamlit as st

from core import head_direction
from core.engine.checkpoints import label
from core.figures.curves import Line, curves
from core.instruments.head_direction import Swaps
from core.text.findings import percent
from pages.ui import charts, frame, pickers, text
from pages.ui.reports import head_direction as report


def try_a_sentence() -> None:
    language, model = pickers.language_and_model("head-direction")
    hint = "Type a sentence with a verb beside its noun, and press Enter."
    if not (sentence := pickers.sentence(language, "head-direction", hint)):
        return
    with frame.working():
        answer = head_direction(sentence, model=model, lang=language.code)
    columns = st.columns(2, gap="medium")
    for column, (condition, swaps) in zip(columns, answer.conditions.items(), strict=False):
        with column:
            show_swaps(condition, swaps)
    with columns[1] if len(answer.conditions) == 1 else st.container():
        text.finding("The analyser's reading of each word:")
        st.dataframe(answer.words, hide_index=True)
    st.caption(
        "The analyser pairs a verb with the noun beside it, which is not always its object. "
        "The shaded layer is where each probe does best on development sentences."
    )
    text.what_it_saw(answer.conditions["words"].intact.detection.seen)
    text.download(answer.table, "head-direction")
    text.command("head-direction", sentence, model=model, lang=language.code)


def show_swaps(condition: str, swaps: Swaps) -> None:
    intact, layer = swaps.intact, swaps.intact.best_layer
    scores = [version.table["p_corrupted"][layer] for version in swaps.swapped.values()]
    text.finding(
        f"Swapping {condition}: at layer {layer}, {{}} notices {{}} of {len(scores)}, "
        "and gives the intact sentence {}.",
        label(intact.model),
        sum(score > 0.5 for score in scores),
        percent(intact.table["p_corrupted"][layer]),
    )
    versions = {"intact": intact} | {
        f"{number}. {intact.pairs[pair].replace(' ', ' ⇄ ')}": version
        for number, (pair, version) in enumerate(swaps.swapped.items(), 1)
    }
    lines = [
        Line(name, v.table.rename(columns={"p_corrupted": "value"})) for name, v in versions.items()
    ]
    charts.show(curves(lines, "Probability of a swap", mark=layer, height=270))


frame.start(frame.HEAD_DIRECTION)
frame.experiment_views("head-direction", try_a_sentence, report.results)
