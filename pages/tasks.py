"""Tasks: a Hebrew sentence's segments, tags and entities."""

import streamlit as st

from layerwise.core import (
    analyse,
    languages,
)
from layerwise.core.base.commands import command
from layerwise.core.experiments.tasks import EXPERIMENT
from layerwise.core.experiments.tasks.sentence import runs_with_heads
from layerwise.core.results import choosing
from layerwise.pages.ui import charts, frame, pickers, text, words
from layerwise.pages.ui.reports import common
from layerwise.pages.ui.reports import tasks as report


def try_a_sentence() -> None:
    with st.sidebar:
        run = common.pick_run(choosing.in_order(runs_with_heads()), width="stretch")
    hint = "Type a Hebrew sentence and press Enter."
    if not (sentence := pickers.sentence(languages.get(EXPERIMENT.language), "tasks", hint)):
        return
    with frame.working():
        answer = analyse(sentence, run=run)
    text.finding(answer.finding)
    words.analysed(answer.tokens)
    charts.downloads(answer.view())
    layers, how = run.record.best_layers, "The whole model was fine-tuned."
    if not run.request.finetune:
        how = (
            "The model is frozen: a linear head reads segments and tags from layer "
            f"{layers['morphology']}, and another reads entities from layer {layers['token-ner']}. "
            "Expect mistakes, above all on split words."
        )
    st.caption(f"An underscore marks a segment that the word does not spell as it is. {how}")
    st.dataframe(answer.table.drop(columns=["sentence", "position", "model"]), hide_index=True)
    text.commands(command("analyse", sentence, model=answer.model, finetune=run.request.finetune))


frame.start(frame.TASKS)
frame.experiment_tabs(EXPERIMENT, try_a_sentence, report.results)
