"""Gender: the best masculine and feminine completion by layer, for sentences side by side."""

import pandas as pd
import streamlit as st

from core import LayerwiseError, gender
from core.engine.checkpoints import label
from core.figures.base import GENDER_COLOURS, GENDER_SIGNS
from core.figures.curves import Line, curves
from core.figures.grids import word_grid
from core.instruments.agreement import LENGTH_CAVEAT
from core.instruments.gender import ASSUMED, Gender, takes_a_blank
from core.text.words import isolated, normalise
from pages.ui import charts, frame, pickers, text
from pages.ui.reports import gender as report
from pages.ui.reports.lens import CAVEAT

MOST_SENTENCES = 30
PROTOCOLS = {"default": "Whole words", "paper": "One piece (the paper's)"}


def try_a_sentence() -> None:
    language, model = pickers.language_and_model("gender")
    with st.sidebar:
        protocol = pickers.choice("Completions", "protocol", PROTOCOLS, menu=True)
        lens = pickers.lens()
    if not language.has_gender:
        st.info(f"{language.name} has no gender agreement. You can still compare two listed words.")
    blank = "Leave a blank as ___, or list" if takes_a_blank(language) else "List"
    hint = f"{blank} two forms as [masculine|feminine]. One sentence a line."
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
    for number, line in enumerate(lines):
        if number % across == 0:
            columns = st.columns(across, gap="medium")
        with columns[number % across], frame.mistakes_shown(key=number + 1):
            with frame.working():
                answers.append(
                    gender(line, model=model, lang=language.code, protocol=protocol, lens=lens)
                )
            show(answers[-1], alone=len(lines) == 1)
    if protocol == "paper":
        st.warning(
            "The paper sees only one-piece words. A masculine form is often also the first piece "
            "of the feminine one, which then counts as masculine."
        )
    if lens == "fitted":
        st.caption(CAVEAT)
    if answers:
        text.download(pd.concat(answer.table for answer in answers), "gender")
        asked = (answer.sentence for answer in answers)
        text.command(
            "gender", *asked, model=model, lang=language.code, protocol=protocol, lens=lens
        )


def show(answer: Gender, alone: bool) -> None:
    if not alone:
        text.aside("{}", answer.sentence)
    if not any(answer.completions.layers):
        st.info("No gendered word is among the likeliest fillers here. Try listing two forms.")
        return
    say_what_was_found(answer)
    left, right = st.columns(2, gap="medium") if alone else (st.container(), st.container())
    with left:
        lines = [
            Line(
                f"{GENDER_SIGNS[str(name)]} {name}",
                rows.rename(columns={"share": "value"}),
                GENDER_COLOURS[str(name)],
            )
            for name, rows in answer.table.groupby("gender", sort=False)
        ]
        charts.show(curves(lines, "Share of the best two", height=270 if alone else 210))
        if not answer.equal_pieces:
            st.caption(f"The two words differ in their number of pieces. {LENGTH_CAVEAT}")
    with right:
        rows = [
            (
                layer,
                rank,
                f"{GENDER_SIGNS[c.gender]} {isolated(c.word)}",
                c.probability,
                c.gender,
            )
            for layer, ranked in enumerate(answer.completions.layers)
            for rank, c in enumerate(ranked[: 5 if alone else 3])
        ]
        cells = pd.DataFrame(rows, columns=["layer", "rank", "word", "probability", "kind"])
        charts.show(word_grid(cells, GENDER_COLOURS), "Likeliest gendered completions")
    if answer.completions.assumed:
        text.aside(ASSUMED, *answer.table["word"][:2])
    text.what_it_saw(answer.completions.seen)


def say_what_was_found(answer: Gender) -> None:
    last = answer.table.tail(2).sort_values("probability")
    loser, winner = last.iloc[0], last.iloc[1]
    if not winner["word"]:
        text.finding("{} ends with no gendered word among its likeliest.", label(answer.model))
        return
    template = f"{{}} ends on the {winner['gender']} {{}} (probability {winner['probability']:.2g})"
    values = [label(answer.model), winner["word"]]
    if loser["word"]:
        template, values = (
            template + f", ahead of {{}} ({loser['probability']:.2g})",
            [*values, loser["word"]],
        )
    text.finding(template + ".", *values)


frame.start(frame.GENDER)
frame.experiment_views("gender", try_a_sentence, report.results)
