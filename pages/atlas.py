"""The atlas: word order in 21 languages, against what each language is like."""

import streamlit as st

from layerwise.core import (
    languages,
)
from layerwise.core.base.commands import command
from layerwise.core.data.corpora.sentences import ATLAS
from layerwise.core.experiments.word_order import atlas
from layerwise.pages.ui import address, charts, frame, pickers, text
from layerwise.pages.ui.reports import common


def traits() -> None:
    table = atlas.table()
    names = {trait: trait.capitalize() for trait in atlas.TRAITS}
    trait = pickers.choice("What is the language like?", "trait", names)
    if left_out := atlas.without_value(table, trait):
        st.caption(left_out)
    charts.side_by_side(atlas.against(table, trait, outcome) for outcome in atlas.OUTCOMES)
    st.caption(
        "Languages are not independent samples: many here are related, and XLM-R saw far more of "
        "some than of others. A correlation over so few is a lead, not a law."
    )
    charts.show(atlas.every_correlation(table), heading=True)
    reproduce()


def by_language() -> None:
    table, runs = atlas.table(), atlas.runs()
    left, right = st.columns(2, gap="medium")
    with left:
        charts.show(atlas.ranking(table))
    with right:
        best, *_, worst = table["lang"]
        asked = address.get("langs", f"{best}|en|{worst}").split("|")
        chosen = [code for code in dict.fromkeys(asked) if code in runs]
        st.multiselect(
            "Curves",
            list(runs),
            format_func=lambda code: languages.get(code).name,
            **address.bound("langs", chosen, "|".join),
        )
        charts.show(atlas.by_layer([runs[code] for code in chosen]))
        with st.container(horizontal=True):
            for code in chosen:
                frame.link(frame.WORD_ORDER, f"Try {languages.get(code).name}", lang=code)
    charts.show(atlas.every_language(table))
    reproduce()
    common.provenance([runs[code] for code in chosen])


def reproduce() -> None:
    first = next(iter(atlas.runs().values())).request
    options = {"model": first.model, "dataset": ATLAS, "precision": first.precision}
    text.commands(command("sweep", "word-order", "splits", lang=list(atlas.runs()), **options))


frame.start(frame.ATLAS)
frame.tabs(
    {"traits": ("What predicts it", traits), "languages": ("The languages", by_language)},
    atlas.METHOD,
)
