"""Head direction: a sentence's words and morphemes, and each verb-noun swap by layer."""

import streamlit as st

from layerwise.core import (
    head_direction,
)
from layerwise.core.base.commands import command
from layerwise.core.experiments.head_direction import EXPERIMENT
from layerwise.core.text.findings import Finding
from layerwise.pages.ui import charts, frame, pickers, text, words
from layerwise.pages.ui.reports import head_direction as report


def try_a_sentence() -> None:
    language, model = pickers.language_and_model("head-direction", only=EXPERIMENT)
    hint = "Type a sentence with a verb beside its noun, and press Enter."
    if not (sentence := pickers.sentence(language, "head-direction", hint)):
        return
    with frame.working():
        answer = head_direction(sentence, model=model, lang=language.code)
    columns = st.columns(2, gap="medium")
    for column, condition in zip(columns, answer.conditions, strict=False):
        with column:
            charts.show(answer.only(condition).view())
    with columns[1] if len(answer.conditions) == 1 else st.container():
        text.finding(Finding("The analyser's reading of each word:"))
        st.dataframe(answer.words, hide_index=True)
    st.caption(
        "The analyser pairs a verb with the noun beside it, which is not always its object. "
        "The shaded layer is where each probe does best on development sentences."
    )
    words.what_it_saw(answer.conditions["words"].intact.detection.seen)
    text.commands(command("head-direction", sentence, model=model, lang=language.code))


frame.start(frame.HEAD_DIRECTION)
frame.experiment_tabs(EXPERIMENT, try_a_sentence, report.results)
