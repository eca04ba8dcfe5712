"""Surprisal: a word × layer grid for a sentence, and its difference from a second."""

from dataclasses import replace
from typing import Any

import streamlit as st

from layerwise.core import surprisal
from layerwise.core.base.commands import command
from layerwise.core.base.model_names import label
from layerwise.core.experiments.surprisal import EXPERIMENT, WORD_BOUNDARIES, views
from layerwise.core.experiments.surprisal.sentence import Surprisal
from layerwise.core.languages import Language
from layerwise.core.text.slots import has_slot, parse_slot
from layerwise.core.text.words import normalise
from layerwise.pages.ui import address, charts, frame, pickers, text, words

HINT = "Type any sentence. Surprisal is in bits: one bit more is half as likely."


def try_a_sentence() -> None:
    language, model = pickers.language_and_model("surprisal")
    other = pickers.second_model()
    with st.sidebar:
        options: dict[str, Any] = {"lang": language.code, "lens": pickers.lens()}
        options["word_boundaries"] = pickers.switch(
            "Word boundaries", "boundaries", f"It {WORD_BOUNDARIES.help}"
        )
        in_bits = pickers.switch("Numbers in the cells", "bits")
    if not (sentences := one_or_two(language)):
        return
    with frame.working():
        answers = list(surprisal(sentences, model=model, **options))
    if other and other != model:
        with frame.mistakes_shown(key=1, model="against"), frame.working():
            answers += surprisal(sentences, model=other, **options)
    if several := len(answers) > 1:
        charts.show(Surprisal.view_of(answers))
    if len(sentences) == 2 and len(answers) == 4:
        for pair in (answers[:2], answers[2:]):
            view = Surprisal.view_of(pair)
            charts.show(replace(view, notes=view.notes[:1]))
    for answer in answers:
        view = views.grid(answer, in_bits)
        if several:
            st.space("xsmall")
            text.aside("{} in {}", answer.sentence, label(answer.model))
        charts.show(replace(view, notes=()) if several else view)
        words.what_it_saw(answer.seen)
    models = list(dict.fromkeys(answer.model for answer in answers))
    text.commands(command("surprisal", *sentences, model=models, **options))


def one_or_two(language: Language) -> list[str]:
    """Listed forms, as on the other pages, give a sentence each."""
    first = pickers.sentence(language, "surprisal", HINT)
    if has_slot(first) and (slot := parse_slot(first)).forms:
        return [slot.filled(form)[0] for form in slot.forms]
    second = address.get("second", language.contrast_for(first) or "")
    st.text_input(
        "A second sentence",
        placeholder="A second sentence, if you want their difference",
        label_visibility="collapsed",
        **address.bound("second", second),
    )
    return list(dict.fromkeys(filter(normalise, [first, second])))


frame.start(frame.SURPRISAL)
frame.tabs({"try": ("Try a sentence", try_a_sentence)}, EXPERIMENT.method)
