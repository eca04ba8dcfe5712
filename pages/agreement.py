"""Agreement: each listed form's probability by layer."""

from itertools import cycle

import pandas as pd
import streamlit as st

from core import agreement
from core.engine.checkpoints import label
from core.figures.base import GREY, PALETTE
from core.figures.curves import Line, curves
from core.figures.grids import word_grid
from core.instruments.agreement import Agreement, propose, with_forms
from core.instruments.answers import check_size
from core.instruments.forms import FormScores
from core.languages import Language
from core.results.record import command
from core.text.slots import FORMS_SYNTAX, has_slot
from core.text.words import lexical_words, normalise
from pages.ui import address, charts, frame, pickers, text, tracing
from pages.ui.reports import agreement as report
from pages.ui.reports.lens import CAVEAT

HINT = "List forms as [are|is], the expected one first, or type a plain sentence and click a word."


def try_a_sentence() -> None:
    language, model = pickers.language_and_model("agreement")
    other = pickers.second_model()
    with st.sidebar:
        scoring, lens = pickers.scoring(), pickers.lens()
    if not (sentence := sentence_with_forms(language)):
        return
    with frame.working():
        answer, *others = (
            agreement(sentence, model=its, lang=language.code, lens=lens, scoring=scoring)
            for its in (model, other)
            if its
        )
    for its in (answer, *others):
        text.finding(its.finding.template, *its.finding.values)
    left, right = st.columns(2, gap="medium")
    with left:
        show_forms(answer, others)
        if lens == "fitted":
            st.caption(CAVEAT)
    with right:
        show_fillers(answer.scores)
    text.what_it_saw(answer.seen)
    with st.container(horizontal=True):
        text.download(
            pd.concat(its.table for its in (answer, *others)), "agreement", "Scores as CSV"
        )
        text.download(fillers(answer.scores), "agreement-fillers", "Fillers as CSV")
    text.commands(
        command(
            "agreement", sentence, model=its.model, lang=language.code, lens=lens, scoring=scoring
        )
        for its in (answer, *others)
    )


def trace_it() -> None:
    language, model = pickers.language_and_model("agreement")
    if sentence := sentence_with_forms(language):
        tracing.show(sentence, language, model)


def sentence_with_forms(language: Language) -> str:
    sentence = pickers.sentence(language, "agreement", HINT)
    return choose_a_word(sentence, language) if sentence and not has_slot(sentence) else sentence


def choose_a_word(sentence: str, language: Language) -> str:
    """A plain sentence with the clicked word set against another form, once there is one."""
    check_size(sentence)
    plain = normalise(sentence)
    words = lexical_words(plain)
    options = dict(enumerate(word.text for word in words))
    left, right = st.columns([3, 1], vertical_alignment="bottom")
    with left:
        chosen = pickers.from_sentence(
            "Click the word to test", "word", options, language, ["other", "contrast"]
        )
    if chosen is None:
        st.info(text.literal(f"Click a word, or list its forms like this: {FORMS_SYNTAX}"))
        return ""
    with frame.working():
        other = address.get("other", "") or propose(words[chosen].text, language.code) or ""
    right.text_input("Against the form", **address.bound("other", other))
    if not other.strip():
        st.info("Type the form to compare it with, and press Enter.")
        return ""
    return with_forms(plain, words[chosen], other)


def show_forms(answer: Agreement, others: list[Agreement]) -> None:
    listed = answer.scores.forms
    lines = [
        Line(
            f"{form!s}" + f" · {label(its.model)}" * bool(others),
            rows,
            PALETTE[i % len(PALETTE)],
            its is not answer,
        )
        for its in (answer, *others)
        for i, (form, rows) in enumerate(
            its.table.rename(columns={"share": "value"}).groupby("form", sort=False)
        )
    ]
    charts.show(
        curves(
            lines,
            "Share of the probability",
            chance=1 / len(listed),
            mark=answer.ahead_from or None,
        )
    )
    text.pieces("The forms in pieces:", [form.pieces for form in listed])
    for shown in (answer, *others):
        text.note_on_pieces(shown.scores, shown.model)


def show_fillers(scores: FormScores) -> None:
    cells = fillers(scores)
    colours = dict(zip((form.text for form in scores.forms), cycle(PALETTE)))
    cells["kind"] = cells["word"].where(cells["word"].isin(colours) & cells["whole"], "not listed")
    letters = cells["word"].str.removeprefix("##")
    fragment = ~cells["whole"] & letters.map(str.isalnum)
    cells["word"] = cells["word"].mask(fragment, "…" + letters)
    charts.show(
        word_grid(cells, {**colours, "not listed": GREY}),
        "Likeliest one-piece fillers (… is a fragment)",
    )


def fillers(scores: FormScores) -> pd.DataFrame:
    rows = [
        (layer, rank, filler.text, filler.probability, filler.whole)
        for layer, ranked in enumerate(scores.fillers)
        for rank, filler in enumerate(ranked, 1)
    ]
    return pd.DataFrame(rows, columns=["layer", "rank", "word", "probability", "whole"])


frame.start(frame.AGREEMENT)
frame.experiment_views("agreement", try_a_sentence, report.results, trace=("Trace it", trace_it))
