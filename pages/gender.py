"""Gender: a masculine and a feminine completion by layer, for sentences side by side."""

import pandas as pd
import streamlit as st

from core import LayerwiseError, gender
from core.figures.base import GENDER_COLOURS, GENDER_SIGNS
from core.figures.curves import Line, curves
from core.instruments.gender import Gender
from core.instruments.listed_genders import takes_a_blank
from core.text.findings import percent
from core.text.words import normalise
from pages.ui import charts, frame, pickers, text
from pages.ui.reports import gender as report
from pages.ui.reports.lens import CAVEAT

MOST_SENTENCES = 30
PROTOCOLS = {"default": "Whole words", "paper": "One piece (the paper's)"}


def try_a_sentence() -> None:
    language, model = pickers.language_and_model("gender")
    with st.sidebar:
        protocol = pickers.choice("Completions", "protocol", PROTOCOLS, menu=True)
        scoring, lens = pickers.scoring(), pickers.lens()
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
                answers.append(gender(sentence, model=model, **options))
            show(answers[-1], alone=len(lines) == 1)
    listed = [bool(answer.completions.scores.forms) for answer in answers]
    if protocol == "paper" and any(listed):
        st.info("The paper's method reads a blank. Listed forms are always scored as whole words.")
    if protocol == "paper" and not all(listed):
        st.warning(
            "The paper sees only one-piece words. A masculine form is often also the first piece "
            "of the feminine one, which then counts as masculine."
        )
    if lens == "fitted":
        st.caption(CAVEAT)
    if answers:
        text.download(pd.concat(answer.table for answer in answers), "gender")
        asked = (answer.sentence for answer in answers)
        text.command("gender", *asked, model=model, **options)


def show(answer: Gender, alone: bool) -> None:
    if not alone:
        text.aside("{}", answer.sentence)
    text.finding(answer.finding.template, *answer.finding.values)
    table, found = answer.table, answer.completions
    if table["share"].notna().any():
        lines = [line(rows, answer.assumed) for _, rows in table.groupby("gender", sort=False)]
        with st.container(width=760):
            charts.show(curves(lines, "Share of the two", height=300 if alone else 210))
        text.note_on_pieces(found.scores, answer.model)
    if found.fillers:
        listed = ", ".join(f"{{}} ({percent(filler.probability)})" for filler in found.fillers)
        words = (filler.text for filler in found.fillers)
        text.aside(f"The last layer's likeliest one-piece fillers: {listed}.", *words)
    text.what_it_saw(answer.seen)


def line(rows: pd.DataFrame, assumed: bool) -> Line:
    """Named by its word, if every layer has the same, and by its gender, if that is known."""
    gender, words = rows["gender"].iloc[0], rows["word"].unique()
    name = words[0] if len(words) == 1 and words[0] else gender
    label = name if assumed else f"{GENDER_SIGNS[gender]} {name}"
    return Line(label, rows.rename(columns={"share": "value"}), GENDER_COLOURS[gender])


frame.start(frame.GENDER)
frame.experiment_views("gender", try_a_sentence, report.results)
