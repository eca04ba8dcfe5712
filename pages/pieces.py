"""Pieces: how several vocabularies cut the same text."""

import pandas as pd
import streamlit as st

from core import access, pieces
from core.engine import checkpoints
from core.instruments.pieces import Pieces
from core.languages import Language
from core.subwords import published
from pages.ui import address, frame, pickers, text
from pages.ui.reports import pieces as report


def try_a_sentence() -> None:
    language = pickers.language("pieces", default="he")
    models = vocabularies(language)
    hint = "Type any text and press Enter. A bar marks each cut."
    if not (sentence := pickers.sentence(language, "pieces", hint)):
        return
    tables = []
    for number, model in enumerate(models, 1):
        with frame.mistakes_shown(key=number):
            with frame.working():
                answer = pieces(sentence, model=model, lang=language.code)
            show(answer)
            tables.append(answer.table)
    if tables:
        text.download(pd.concat(tables), "pieces")
        text.command("pieces", sentence, model=models, lang=language.code)


def vocabularies(language: Language) -> list[str]:
    asked = address.get(
        "model", "|".join(x for x in language.vocabularies if x in published.offered())
    ).split("|")
    chosen = list(dict.fromkeys(filter(None, map(published.canonical, asked))))
    st.sidebar.multiselect(
        "Vocabularies",
        list(dict.fromkeys([*published.offered(), *chosen])),
        format_func=checkpoints.label,
        accept_new_options=not access.is_visitor(),
        wrap=True,
        help="Choose, or type any tokenizer's hub id or a folder with a vocab.txt.",
        **address.bound("model", chosen, "|".join),
    )
    return chosen


def show(answer: Pieces) -> None:
    counts = answer.table["count"]
    unknown = sum(cut.unknown for cut in answer.cuts.words)
    text.finding(
        f"{{}}, with {answer.cuts.vocabulary_size:,} entries, splits {{}} of {len(counts)} words, "
        f"and makes {{}} pieces in all." + f" It cannot spell {unknown}." * bool(unknown),
        checkpoints.label(answer.model),
        (counts > 1).sum(),
        counts.sum(),
    )
    text.cut_words(answer.cuts.words)
    st.space("xxsmall")


frame.start(frame.PIECES)
frame.experiment_views("splits", try_a_sentence, report.results)
