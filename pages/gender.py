"""Gender: a masculine and a feminine completion by layer, for sentences side by side."""

from dataclasses import replace

import streamlit as st

from layerwise.core import LayerwiseError, gender
from layerwise.core.base.commands import command
from layerwise.core.experiments.gender import EXPERIMENT
from layerwise.core.experiments.gender.sentence import Gender
from layerwise.core.experiments.shared.listed_genders import takes_a_blank
from layerwise.core.experiments.shared.typed import Answers, sentences
from layerwise.core.text.words import normalise
from layerwise.pages.ui import charts, frame, pickers, text, words
from layerwise.pages.ui.reports import gender as report

MOST_SENTENCES = 30
PROTOCOLS = {"default": "Whole words", "paper": "One piece (the paper's)"}


def try_a_sentence() -> None:
    language, model = pickers.language_and_model("gender")
    other = pickers.second_model()
    with st.sidebar:
        protocol = pickers.choice("Completions", "protocol", PROTOCOLS, menu=True)
        lens, scoring = pickers.lens(), pickers.scoring()
    options = {"lang": language.code, "protocol": protocol, "lens": lens, "scoring": scoring}
    if not language.has_gender:
        st.info(f"{language.name} has no gender agreement. You can still compare two listed words.")
    blank = "Leave a blank as ___, or list" if takes_a_blank(language) else "List"
    hint = f"{blank} two forms, as in [she|he]. One sentence a line."
    lines = [
        line
        for line in pickers.sentence(language, "gender", hint, lines=True).splitlines()
        if normalise(line)
    ]
    if len(lines) > MOST_SENTENCES:
        raise LayerwiseError(
            f"There are {len(lines)} sentences, and {MOST_SENTENCES} fit here. Use fewer."
        )

    answers = []
    across = 2 if len(lines) == 4 else min(len(lines), 3)
    for number, sentence in enumerate(lines):
        if number % across == 0:
            columns = st.columns(across, gap="medium")
        with columns[number % across], frame.mistakes_shown(key=number + 1):
            with frame.working():
                own = [gender(sentence, model=model, **options)]
            if other and other != model:
                with frame.mistakes_shown(key=-number - 1, model="against"), frame.working():
                    own.append(gender(sentence, model=other, **options))
            answers += own
            show(own, alone=len(lines) == 1)
    listed = [bool(answer.completions.scores.forms) for answer in answers]
    if protocol == "paper" and any(listed):
        st.info("The paper's method reads a blank. Listed forms are always scored as whole words.")
    if protocol == "paper" and not all(listed):
        st.warning(
            "The paper sees only one-piece words. A masculine form is often also the first piece "
            "of the feminine one, which then counts as masculine."
        )
    if len(answers) > 1:
        text.download(lambda: Answers(answers).table, "gender", "All the sentences as CSV")
    if answers:
        models = list(dict.fromkeys(answer.model for answer in answers))
        text.commands(command("gender", *sentences(answers), model=models, **options))


def show(by_model: list[Gender], alone: bool) -> None:
    answer, view = by_model[0], Gender.view_of(by_model)
    if not alone:
        text.aside("{}", answer.sentence)
    if view.figure and view.table["share"].notna().any():
        with st.container(width=760):
            charts.show(view if alone else replace(view, content=replace(view.figure, height=210)))
    else:
        for finding in view.findings:
            text.finding(finding)
        text.notes(view.notes)
    words.what_it_saw(answer.seen)


frame.start(frame.GENDER)
frame.experiment_tabs(EXPERIMENT, try_a_sentence, report.results)
