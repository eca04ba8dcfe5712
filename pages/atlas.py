"""The atlas: word order in 21 languages, against what each language is like."""

import pandas as pd
import streamlit as st

from core import languages
from core.figures.curves import Line, curves
from core.figures.points import intervals, scatter
from core.results import atlas
from core.results.record import ATLAS
from core.results.result import method
from core.results.table import select
from pages.ui import address, charts, frame, pickers, text
from pages.ui.reports import common

TRAITS = {
    "order freedom": "Freedom of subject, verb and object order (bits)",
    "head-final share": "Share of heads that come last",
    "pieces per word": "Pieces per word",
}
OUTCOMES = {"accuracy": "Detection accuracy", "best layer": "Best layer"}


def traits() -> None:
    table = atlas.table()
    found = atlas.correlations(table)
    names = {trait: trait.capitalize() for trait in TRAITS}
    trait = pickers.choice("What is the language like?", "trait", names)
    known = table.dropna(subset=trait)
    if left_out := atlas.without_value(table, trait):
        st.caption(left_out)
    for column, (outcome, axis) in zip(st.columns(2, gap="medium"), OUTCOMES.items(), strict=True):
        with column:
            say_what_was_found(select(found, trait=trait, outcome=outcome).iloc[0], trait, outcome)
            points = known.assign(label=known["language"], x=known[trait], value=known[outcome])
            bare = points if outcome == "accuracy" else points.drop(columns=["low", "high"])
            charts.show(scatter(bare, TRAITS[trait], axis), "Each point is a language")
    st.caption(
        "Languages are not independent samples: many here are related, and XLM-R saw far more of "
        "some than of others. A correlation over so few is a lead, not a law."
    )
    st.subheader("All six correlations", anchor=False)
    common.table("atlas-correlations", found)
    reproduce()


def say_what_was_found(row: "pd.Series[float]", trait: str, outcome: str) -> None:
    is_clear = row["low"] > 0 or row["high"] < 0
    direction = "rises with" if row["r"] > 0 else "falls with"
    template = (
        f"Over {row['n']:.0f} languages, the {outcome} {{}} {trait}: "
        f"r = {row['r']:.2f} ({row['low']:.2f} to {row['high']:.2f})."
    )
    if not is_clear:
        template += f" But {row['n']:.0f} languages cannot show that there is no link."
    text.finding(template, direction if is_clear else "has no clear link to")


def by_language() -> None:
    table, runs = atlas.table(), atlas.runs()
    best, worst = table.iloc[0], table.iloc[-1]
    text.finding(
        "XLM-R notices a swap best in {} ({}), and worst in {} ({}).",
        *(part for row in (best, worst) for part in (row["language"], f"{row['accuracy']:.0%}")),
    )
    left, right = st.columns(2, gap="medium")
    with left:
        rows = table.assign(label=table["language"], value=table["accuracy"])
        charts.show(intervals(rows, "Accuracy at the best layer", chance=None), "Chance is 0.5")
    with right:
        asked = address.get("langs", f"{best['lang']}|en|{worst['lang']}").split("|")
        chosen = [code for code in dict.fromkeys(asked) if code in runs]
        st.multiselect(
            "Curves",
            list(runs),
            format_func=lambda code: languages.get(code).name,
            **address.bound("langs", chosen, "|".join),
        )
        lines = [Line(languages.get(code).name, atlas.curve(runs[code])) for code in chosen]
        if lines:
            charts.show(curves(lines, "Accuracy", floor=0.4))
        with st.container(horizontal=True):
            for code in chosen:
                frame.link(frame.WORD_ORDER, f"Try {languages.get(code).name}", lang=code)
    common.table("atlas", table.drop(columns="lang"))
    reproduce()
    common.provenance("atlas", [runs[code] for code in chosen])


def reproduce() -> None:
    first = next(iter(atlas.runs().values())).request
    options = {"model": first.model, "dataset": ATLAS, "precision": first.precision}
    text.command("sweep", "word-order", "splits", lang=list(atlas.runs()), **options)


frame.start(frame.ATLAS)
frame.views(
    {"traits": ("What predicts it", traits), "languages": ("The languages", by_language)},
    method("atlas"),
)
