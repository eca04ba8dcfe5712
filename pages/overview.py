"""The first screen: what this is, and the way to each page."""

import streamlit as st

from core import agreement, analyse, gender, head_direction, languages, order, pieces
from core.engine.checkpoints import label
from core.figures.base import GENDER_COLOURS, RED
from core.figures.curves import Line, curves
from core.options import default_model
from pages.ui import charts, frame, serving, text


def example(instrument: str, lang: str = "en") -> str:
    return languages.get(lang).examples[instrument][0].sentence


def word_order_card() -> None:
    answer = order(example("order"))
    text.aside("{}", answer.sentence)
    curve = answer.table.rename(columns={"p_corrupted": "value"})
    charts.show(
        curves([Line("finds a swap", curve, RED)], "Probability", height=170), downloads=False
    )


def head_direction_card() -> None:
    answer = head_direction(example("head-direction", "ru"))
    text.aside("{} (Emma ate apples in the garden.)", answer.sentence)
    lines = [
        Line(
            f"{swap!s} swapped" if swap else "as typed",
            rows.rename(columns={"p_corrupted": "value"}),
        )
        for swap, rows in answer.table.groupby("swap", sort=False)
    ]
    charts.show(curves(lines, "Probability", height=170), downloads=False)


def agreement_card() -> None:
    answer = agreement(example("agreement"))
    text.aside("{}", answer.sentence)
    shares = answer.table.rename(columns={"share": "value"}).groupby("form", sort=False)
    charts.show(
        curves([Line(str(form), rows) for form, rows in shares], "Share", height=170),
        downloads=False,
    )


def gender_card() -> None:
    answer = gender(example("gender"))
    text.aside("{}", answer.sentence)
    shares = answer.table.rename(columns={"share": "value"}).groupby("gender", sort=False)
    lines = [Line(str(name), rows, GENDER_COLOURS[str(name)]) for name, rows in shares]
    charts.show(curves(lines, "Share", height=170), downloads=False)


def pieces_card() -> None:
    vocabularies = languages.get("he").vocabularies
    for model in (vocabularies[0], vocabularies[-1]):
        text.aside("{}", label(model))
        text.cut_words(pieces(example("pieces", "he"), model=model, lang="he").cuts.words[:3])


def tasks_card() -> None:
    text.analysed_words(analyse(example("tasks", "he")).tokens[:4])


frame.start(frame.OVERVIEW)
st.markdown(
    "A model like BERT reads a sentence through a stack of layers. **layerwise** asks each layer "
    "the same question about grammar, in English, Russian, Korean, Hebrew and many more. On each "
    "page you can "
    "type a sentence, or browse results over whole corpora beside those of two papers, by "
    "Otmakhova et al. and Gueta et al. Examples and results need no download."
)
cards = {
    frame.WORD_ORDER: word_order_card,
    frame.AGREEMENT: agreement_card,
    frame.GENDER: gender_card,
    frame.HEAD_DIRECTION: head_direction_card,
    frame.PIECES: pieces_card,
    frame.TASKS: tasks_card,
}
cells = [cell for _ in range(len(cards) // 2) for cell in st.columns(2, border=True)]
for number, (page, card) in enumerate(cards.items()):
    with cells[number], frame.mistakes_shown(key=number):
        frame.link(page, f"**{page.title}**")
        text.finding(page.question)
        card()
for cell, page in zip(
    st.columns(3, border=True), (frame.ATLAS, frame.YOUR_DATA, frame.COMPARE), strict=True
):
    with cell:
        frame.link(page, f"**{page.title}**")
        text.finding(page.question)
st.caption("The English examples are answered by BERT cased, and Russian and Hebrew by XLM-R.")
frame.device_note()
serving.warm(default_model(languages.get("en")))
