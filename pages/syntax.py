"""Syntax: a sentence's tree and parts of speech, as they form in the layers."""

from dataclasses import replace

import streamlit as st

from layerwise.core import parse
from layerwise.core.base.commands import command
from layerwise.core.experiments.syntax import EXPERIMENT
from layerwise.core.results import choosing, storage
from layerwise.core.results.result import Result
from layerwise.pages.ui import charts, frame, pickers, text, words
from layerwise.pages.ui.reports import syntax as report

HINT = "Type any sentence and press Enter."


def try_a_sentence() -> None:
    run = own_probes()
    language = pickers.language("parse", run.request.lang if run else "en")
    with st.sidebar:
        model = run.request.model if run else pickers.model(language)
    if not (sentence := pickers.sentence(language, "parse", HINT)):
        return
    with frame.working():
        answer = parse(sentence, model=model, lang=language.code, run=run)
    view = answer.at(pickers.layer(answer.last_layer, default=answer.best_layer))
    charts.show(view)
    charts.show(replace(answer.every_layer(), notes=()), heading=True)
    words.what_it_saw(answer.parsed.seen)
    source = {"run": run.name[-8:]} if run else {"model": model}
    text.commands(command("parse", sentence, **source, lang=language.code))


def own_probes() -> Result | None:
    """The run whose probes the user has chosen, if they have any."""
    own = choosing.in_order(storage.own(EXPERIMENT.name))
    runs = {run.name: run for run in own if run.weights.exists()}
    if not runs:
        return None
    options = {"usual": "The ready-made ones", **choosing.distinct_labels(list(runs.values()))}
    with st.sidebar:
        return runs.get(pickers.choice("Probes", "probes", options, menu=True, resets=["lang"]))


frame.start(frame.SYNTAX)
frame.tabs(
    {
        "try": ("Try a sentence", try_a_sentence),
        "results": ("Results", report.results),
        "languages": ("Across languages", report.across_languages),
    },
    EXPERIMENT.method,
)
