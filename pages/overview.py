"""The first screen: what this is, and the way to each page."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from layerwise.core import (
    agreement,
    analyse,
    gender,
    head_direction,
    languages,
    order,
    pieces,
)
from layerwise.core.base.model_names import label
from layerwise.core.engine.setup import default_model
from layerwise.core.experiments.shared.typed import CurveAnswer
from layerwise.core.figures.curves import curves
from layerwise.core.text.findings import Finding
from layerwise.pages.ui import charts, frame, serving, text, words


def example(page: frame.Page, lang: str) -> str:
    return languages.get(lang).examples[page.instrument][0].sentence


def curve_card(answer: CurveAnswer, gloss: str = "") -> None:
    text.aside("{} " + gloss, answer.sentence)
    small = curves(answer.lines, answer.AXIS.split()[0], value=answer.VALUE, height=170)
    named = [key._replace(label=key.label or "finds a swap") for key in small.legend]
    charts.draw(replace(small, legend=named), answer.AXIS)


def pieces_card(sentence: str) -> None:
    vocabularies = languages.get("he").vocabularies
    for model in (vocabularies[0], vocabularies[-1]):
        text.aside("{}", label(model))
        words.cut(pieces(sentence, model=model, lang="he").cuts.words[:3])


# Each card's language, and what draws its example.
CARDS: dict[frame.Page, tuple[str, Callable[[str], None]]] = {
    frame.WORD_ORDER: ("en", lambda sentence: curve_card(order(sentence))),
    frame.AGREEMENT: ("en", lambda sentence: curve_card(agreement(sentence))),
    frame.GENDER: ("en", lambda sentence: curve_card(gender(sentence))),
    frame.HEAD_DIRECTION: (
        "ru",
        lambda sentence: curve_card(head_direction(sentence), "(Emma ate apples in the garden.)"),
    ),
    frame.PIECES: ("he", pieces_card),
    frame.TASKS: ("he", lambda sentence: words.analysed(analyse(sentence).tokens[:4])),
}

frame.start(frame.OVERVIEW)
st.markdown(
    "A model like BERT or GPT-2 reads a sentence through a stack of layers. **layerwise** asks "
    "each layer the same question about grammar, in English, Russian, Korean, Hebrew and many "
    "more. You can type a sentence, or browse results over whole corpora beside those of two "
    "papers, by Otmakhova et al. and Gueta et al. Examples and results need no download."
)
cells = [cell for _ in range(len(CARDS) // 2) for cell in st.columns(2, border=True)]
for number, (page, (lang, card)) in enumerate(CARDS.items()):
    with cells[number], frame.mistakes_shown(key=number):
        frame.link(page, f"**{page.title}**", lang=lang)
        text.finding(Finding(page.question))
        card(example(page, lang))
others = frame.SYNTAX, frame.SURPRISAL, frame.GRAMMAR, frame.ATLAS, frame.YOUR_DATA, frame.COMPARE
cells = [cell for _ in range(len(others) // 3) for cell in st.columns(3, border=True)]
for cell, page in zip(cells, others, strict=True):
    with cell:
        frame.link(page, f"**{page.title}**")
        text.finding(Finding(page.question))
st.caption("The English examples are answered by BERT cased, and Russian and Hebrew by XLM-R.")
frame.device_note()
serving.warm(default_model(languages.get("en")))
