"""Words and pieces in boxes.

Pieces are inline text, so the browser orders them as it does any sentence: inside Hebrew, a number
or an English name still reads from the left.
"""

import html
from collections.abc import Sequence

import streamlit as st

from layerwise.core.data.corpora.hebrew import Token
from layerwise.core.experiments.shared.reading import Seen
from layerwise.core.experiments.splits.sentence import CutWord
from layerwise.core.text.direction import direction, stretches


def pieces(label: str, groups: Sequence[Sequence[str]]) -> None:
    """Groups of pieces, each piece in a box."""
    rendered = (
        f'<span class="pieces" dir="{direction(" ".join(group))}">{_boxes(group)}</span>'
        for group in groups
    )
    st.html(f'<p class="aside">{html.escape(label)} {" &ensp;against&ensp; ".join(rendered)}</p>')


def what_it_saw(seen: Seen) -> None:
    pieces("The sentence in pieces:", [seen.pieces])


def cut(words: Sequence[CutWord]) -> None:
    """Each word as its pieces side by side, tinted by how many there are."""
    spans = []
    for word in words:
        shown = [piece.removeprefix("##").removeprefix("▁") or "▁" for piece in word.pieces]
        tint = 3 if word.unknown else min(len(word.pieces), 3)
        spans.append(f'<span class="cut cut-{tint}">{_boxes(shown)}</span>')
    whole = direction(" ".join(word.word for word in words))
    st.html(f'<p class="cuts" dir="{whole}">{" ".join(spans)}</p>')


def analysed(tokens: Sequence[Token]) -> None:
    """A box for each Hebrew word: its segments with their parts of speech, and its entity."""
    groups = (
        f'<div class="stretch" dir="ltr">{"".join(_analysed(tokens[at]) for at in stretch)}</div>'
        for stretch in stretches([token.text for token in tokens])
    )
    st.html(f'<div class="analysis" dir="rtl">{"".join(groups)}</div>')


def _boxes(pieces: Sequence[str]) -> str:
    return "<wbr>".join(f'<span class="piece">{html.escape(piece)}</span>' for piece in pieces)


def _analysed(token: Token) -> str:
    segments = "".join(
        f"<span><bdi>{html.escape(form)}</bdi><small>{html.escape(pos)}</small></span>"
        for form, pos, *_ in token.segments
    )
    kind = html.escape(token.label[2:])
    return (
        f'<div class="{"entity" if kind else ""}" dir="{direction(token.text)}">'
        f'<div class="word">{html.escape(token.text)}</div>'
        f'<div class="segments">{segments}</div><small><b>{kind}</b></small></div>'
    )
