"""Tasks: a Hebrew sentence's segments, tags and entities."""

import streamlit as st

from core import analyse, languages
from core.engine.checkpoints import label
from core.instruments.analysis import runs_with_heads
from pages.ui import frame, pickers, text
from pages.ui.reports import common
from pages.ui.reports import tasks as report

ENTITIES = {
    "PER": "a person", "ORG": "an organisation", "GPE": "a country or town", "LOC": "a place",
    "FAC": "a facility", "EVE": "an event", "WOA": "a work of art", "ANG": "a language",
    "DUC": "a product",
}  # fmt: skip


def try_a_sentence() -> None:
    with st.sidebar:
        run = common.pick_run(runs_with_heads(), width="stretch")
    hint = "Type a Hebrew sentence and press Enter."
    if not (sentence := pickers.sentence(languages.get("he"), "tasks", hint)):
        return
    with frame.working():
        answer = analyse(sentence, run=run)
    named = [f"{{}} ({ENTITIES[kind]})" for _, kind in answer.entities]
    text.finding(
        f"{{}} finds {len(answer.table)} segments in {len(answer.tokens)} words, and names "
        f"{text.listed(named) or 'nothing'}.",
        label(answer.model),
        *(words for words, _ in answer.entities),
    )
    text.analysed_words(answer.tokens)
    layers = run.record.best_layers
    how = "The whole model was fine-tuned."
    if not run.request.finetune:
        how = (
            "The model is frozen: a linear head reads segments and tags from layer "
            f"{layers['morphology']}, "
            f"and another reads entities from layer {layers['token-ner']}. Expect mistakes, "
            "above all on split words."
        )
    st.caption(f"An underscore marks a segment that the word does not spell as it is. {how}")
    st.dataframe(answer.table.drop(columns="sentence"), hide_index=True)
    text.download(answer.table, "analysis")
    text.command("analyse", sentence, model=answer.model, finetune=run.request.finetune)


frame.start(frame.TASKS)
frame.experiment_views("tasks", try_a_sentence, report.results)
