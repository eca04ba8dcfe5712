"""Showing text so that it stays text: never Markdown, never HTML."""

import html
import re
from collections.abc import Sequence

import pandas as pd
import regex
import streamlit as st

from core.corpora.hebrew import Token
from core.export import to_csv
from core.instruments.pieces import CutWord
from core.instruments.reading import Seen

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Emoji codes and bare addresses are found after escapes are read, so a word joiner breaks them.
_STILL_ACTIVE = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)", re.IGNORECASE)
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


def literal(text: str) -> str:
    """For the places where Streamlit reads Markdown: messages, captions and labels."""
    return _PUNCTUATION.sub(r"\\\g<0>", _STILL_ACTIVE.sub("\u2060", text))


def isolated(text: str) -> str:
    """Right-to-left text that keeps its order inside a chart's label."""
    return f"\u2067{text}\u2069" if _RIGHT_TO_LEFT.search(text) else text


def finding(template: str, *words: object) -> None:
    """A sentence of ours, with each `{}` filled by a value in bold."""
    st.html(f'<p class="finding">{_filled(template, words)}</p>')


def aside(template: str, *words: object) -> None:
    st.html(f'<p class="aside">{_filled(template, words)}</p>')


def pieces(label: str, groups: Sequence[Sequence[str]]) -> None:
    """Groups of pieces, each piece in a box."""
    rendered = []
    for group in groups:
        direction = "rtl" if _RIGHT_TO_LEFT.search("".join(group)) else "ltr"
        boxes = "".join(f'<span class="piece">{html.escape(piece)}</span>' for piece in group)
        rendered.append(f'<span class="pieces" dir="{direction}">{boxes}</span>')
    st.html(f'<p class="aside">{html.escape(label)} {" &ensp;against&ensp; ".join(rendered)}</p>')


def cut_words(words: Sequence[CutWord]) -> None:
    """Each word as its pieces side by side, tinted by how many there are."""
    direction = "rtl" if _RIGHT_TO_LEFT.search("".join(cut.word for cut in words)) else "ltr"
    boxes = []
    for cut in words:
        shown = (piece.removeprefix("##").removeprefix("▁") or "▁" for piece in cut.pieces)
        inner = "".join(f"<span>{html.escape(piece)}</span>" for piece in shown)
        own = "rtl" if _RIGHT_TO_LEFT.search(cut.word) else "ltr"
        boxes.append(f'<span class="cut cut-{min(len(cut.pieces), 3)}" dir="{own}">{inner}</span>')
    st.html(f'<p class="cuts" dir="{direction}">{"".join(boxes)}</p>')


def analysed_words(tokens: Sequence[Token]) -> None:
    """A box for each Hebrew word: its segments with their parts of speech, and its entity."""
    boxes = []
    for token in tokens:
        segments = "".join(
            f"<span>{html.escape(segment.form)}<small>{html.escape(segment.pos)}</small></span>"
            for segment in token.segments
        )
        kind = token.label[2:]
        boxes.append(
            f'<div class="{"entity" * bool(kind)}"><div '
            f'class="word">{html.escape(token.text)}</div>'
            f'<div class="segments">{segments}</div><small><b>{html.escape(kind)}</b></small></div>'
        )
    st.html(f'<div class="analysis" dir="rtl">{"".join(boxes)}</div>')


def what_it_saw(seen: Seen) -> None:
    if seen.unknown:
        words = literal(" ".join(seen.unknown))
        st.warning(
            f"This model's vocabulary cannot spell {words}, so it read an unknown piece there."
        )
    pieces("The sentence in pieces:", [seen.pieces])


def download(table: pd.DataFrame, name: str, label: str = "Download CSV") -> None:
    # With a byte-order mark, Excel reads Russian, Korean and Hebrew correctly.
    st.download_button(
        label,
        lambda: to_csv(table).encode("utf-8-sig"),
        f"{name}.csv",
        "text/csv",
        key=f"download-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def percent(share: float) -> str:
    """Never rounds to a certainty that is not there."""
    return "over 99%" if share > 0.995 else "under 1%" if share < 0.005 else f"{share:.0%}"


def listed(parts: Sequence[str]) -> str:
    """a, b and c."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _filled(template: str, words: Sequence[object]) -> str:
    bold = (f"<b><bdi>{html.escape(str(word))}</bdi></b>" for word in words)
    return html.escape(template).format(*bold)
