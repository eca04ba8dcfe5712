"""Showing text so that it stays text: never Markdown, never HTML."""

import html
import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from core import reporting
from core.corpora.hebrew import Token
from core.engine.checkpoints import label
from core.export import to_csv, to_xlsx
from core.instruments.forms import FormScores
from core.instruments.pieces import CutWord
from core.instruments.reading import Seen
from core.results import record
from core.results.result import Result
from core.text.words import direction

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Emoji codes and bare addresses are found after escapes are read, so a word joiner breaks them.
_STILL_ACTIVE = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)", re.IGNORECASE)


def literal(text: str) -> str:
    """For the places where Streamlit reads Markdown: messages, captions and labels."""
    return _PUNCTUATION.sub(r"\\\g<0>", _STILL_ACTIVE.sub("\u2060", text))


def finding(template: str, *words: object) -> None:
    """A sentence of ours, with each `{}` filled by a value in bold."""
    st.html(f'<p class="finding">{_filled(template, words)}</p>')


def aside(template: str, *words: object) -> None:
    st.html(f'<p class="aside">{_filled(template, words)}</p>')


def pieces(label: str, groups: Sequence[Sequence[str]]) -> None:
    """Groups of pieces, each piece in a box."""
    rendered = []
    for group in groups:
        boxes = "".join(f'<span class="piece">{html.escape(piece)}</span>' for piece in group)
        rendered.append(f'<span class="pieces" dir="{direction(str(group))}">{boxes}</span>')
    st.html(f'<p class="aside">{html.escape(label)} {" &ensp;against&ensp; ".join(rendered)}</p>')


def cut_words(words: Sequence[CutWord]) -> None:
    """Each word as its pieces side by side, tinted by how many there are."""
    whole = direction("".join(cut.word for cut in words))
    boxes = []
    for cut in words:
        shown = (piece.removeprefix("##").removeprefix("▁") or "▁" for piece in cut.pieces)
        inner = "".join(f"<span>{html.escape(piece)}</span>" for piece in shown)
        own = direction(cut.word)
        tint = 3 if cut.unknown else min(len(cut.pieces), 3)
        boxes.append(f'<span class="cut cut-{tint}" dir="{own}">{inner}</span>')
    st.html(f'<p class="cuts" dir="{whole}">{"".join(boxes)}</p>')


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


def note_on_pieces(scores: FormScores, model: str) -> None:
    if note := scores.note_on_pieces(label(model)):
        if scores.scoring == "form":
            st.warning(literal(str(note)))
        else:
            aside(note.template, *note.values)


def what_it_saw(seen: Seen) -> None:
    if seen.unknown:
        words = literal(" ".join(seen.unknown))
        st.warning(
            f"This model's vocabulary cannot spell {words}, so it read an unknown piece there."
        )
    pieces("The sentence in pieces:", [seen.pieces])


def download(
    table: pd.DataFrame | Callable[[], pd.DataFrame], name: str, label: str = "Download CSV"
) -> None:
    def content() -> bytes:
        # With a byte-order mark, Excel reads Russian, Korean and Hebrew correctly.
        return to_csv(table if isinstance(table, pd.DataFrame) else table()).encode("utf-8-sig")

    file(label, content, f"{name}.csv", "text/csv")


def workbook(table: Callable[[], pd.DataFrame], name: str, label: str) -> None:
    """For a table with the user's own labels, which CSV cannot always keep as they are."""
    mime = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    file(label, lambda: to_xlsx(table()), f"{name}.xlsx", mime)


def report(run: Result) -> None:
    file("HTML report", lambda: reporting.report(run).encode(), f"{run.name}.html", "text/html")


def file(label: str, content: Callable[[], bytes], name: str, mime: str) -> None:
    """A download that is made only when it is asked for."""
    look: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:", "on_click": "ignore"}
    st.download_button(label, content, name, mime, key=f"download-{label}-{name}", **look)


def command(name: str, *arguments: str, **options: object) -> None:
    """The command line that gives what is on screen."""
    commands([record.command(name, *arguments, **options)])


def commands(lines: Iterable[Sequence[str]]) -> None:
    st.code("\n".join(map(shlex.join, lines)), language=None, wrap_lines=True)


def listed(parts: Sequence[str]) -> str:
    """a, b and c."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _filled(template: str, words: Sequence[object]) -> str:
    bold = (f"<b><bdi>{html.escape(str(word))}</bdi></b>" for word in words)
    return html.escape(template).format(*bold)
