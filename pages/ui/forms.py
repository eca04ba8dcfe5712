"""What the agreement and gender pages both show of a slot."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from core.engine.checkpoints import label
from core.figures.base import GREY
from core.figures.grids import word_grid
from core.instruments.forms import FILLERS, FormScores

from . import charts, text


def note_on_pieces(scores: FormScores, model: str) -> None:
    if note := scores.note_on_pieces(label(model)):
        if scores.scoring == "form":
            st.warning(text.literal(str(note)))
        else:
            text.aside(note.template, *note.values)


def show_fillers(scores: FormScores, colours: Mapping[str, str], most: int = FILLERS) -> None:
    """`colours` mark the words that are compared."""
    cells = fillers(scores).query(f"rank <= {most}")
    cells["kind"] = cells["word"].where(
        cells["word"].isin(colours) & cells["whole"], "another word"
    )
    letters = cells["word"].str.removeprefix("##")
    fragment = ~cells["whole"] & letters.map(str.isalnum)
    cells["word"] = cells["word"].mask(fragment, "…" + letters)
    charts.show(
        word_grid(cells, {**colours, "another word": GREY}),
        "Likeliest one-piece fillers (… is a fragment)",
    )


def fillers(scores: FormScores) -> pd.DataFrame:
    rows = [
        (layer, rank, filler.text, filler.probability, filler.whole)
        for layer, ranked in enumerate(scores.fillers)
        for rank, filler in enumerate(ranked, 1)
    ]
    return pd.DataFrame(rows, columns=["layer", "rank", "word", "probability", "whole"])
