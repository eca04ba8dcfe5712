"""Pieces: how several vocabularies cut the same text."""

import streamlit as st

from layerwise.core import (
    pieces,
)
from layerwise.core.base import host
from layerwise.core.base.commands import command
from layerwise.core.base.model_names import label
from layerwise.core.data import vocabularies
from layerwise.core.experiments.splits import EXPERIMENT
from layerwise.core.experiments.splits.sentence import Pieces
from layerwise.core.languages import Language
from layerwise.pages.ui import address, charts, frame, pickers, text, words
from layerwise.pages.ui.reports import pieces as report


def try_a_sentence() -> None:
    language = pickers.language("pieces", EXPERIMENT.language)
    models = pick_vocabularies(language)
    hint = "Type any text and press Enter. A bar marks each cut."
    if not (sentence := pickers.sentence(language, "pieces", hint)):
        return
    answers = []
    for number, model in enumerate(models, 1):
        with frame.mistakes_shown(key=number):
            with frame.working():
                answers.append(pieces(sentence, model=model, lang=language.code))
            text.finding(answers[-1].finding)
            words.cut(answers[-1].cuts.words)
            st.space("xxsmall")
    if answers:
        charts.downloads(Pieces.view_of(answers))
        text.commands(command("pieces", sentence, model=models, lang=language.code))


def pick_vocabularies(language: Language) -> list[str]:
    asked = address.get(
        "model", "|".join(x for x in language.vocabularies if x in vocabularies.offered())
    ).split("|")
    chosen = list(dict.fromkeys(filter(None, map(vocabularies.canonical, asked))))
    st.sidebar.multiselect(
        "Vocabularies",
        list(dict.fromkeys([*vocabularies.offered(), *chosen])),
        format_func=label,
        accept_new_options=not host.current.is_shared,
        wrap=True,
        help="Choose, or type any tokenizer's hub id or a folder with a vocab.txt.",
        **address.bound("model", chosen, "|".join),
    )
    if st.session_state.pop("model note", ""):
        st.toast(f"The vocabularies are now those for {language.name}.")
    return chosen


frame.start(frame.PIECES)
frame.experiment_tabs(EXPERIMENT, try_a_sentence, report.results)
