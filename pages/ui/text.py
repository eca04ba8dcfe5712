"""Showing text so that it stays text: never Markdown, never HTML."""

import html
import re
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from layerwise.core.results import reporting
from layerwise.core.results.export import to_csv, to_xlsx
from layerwise.core.results.result import Result
from layerwise.core.text.findings import Caution, Finding

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Emoji codes and bare addresses are found after escapes are read, so a word joiner breaks them.
_STILL_ACTIVE = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)", re.IGNORECASE)


def literal(text: str) -> str:
    """For the places where Streamlit reads Markdown: messages, captions and labels."""
    return _PUNCTUATION.sub(r"\\\g<0>", _STILL_ACTIVE.sub("\u2060", text))


def finding(said: Finding, kind: str = "finding") -> None:
    """With its values in bold."""
    bold = (f"<b><bdi>{html.escape(str(value))}</bdi></b>" for value in said.values)
    st.html(f'<p class="{kind}">{html.escape(said.template).format(*bold)}</p>')


def aside(template: str, *values: object) -> None:
    finding(Finding(template, *values), "aside")


def notes(said: Sequence[str]) -> None:
    for note in said:
        if isinstance(note, Caution):
            st.warning(literal(note))
    if plain := " ".join(note for note in said if not isinstance(note, Caution)):
        st.html(f'<p class="aside">{html.escape(plain)}</p>')


def as_csv(table: pd.DataFrame) -> bytes:
    """With a byte-order mark, Excel reads Russian, Korean and Hebrew correctly."""
    return to_csv(table).encode("utf-8-sig")


def download(table: Callable[[], pd.DataFrame], name: str, label: str) -> None:
    file(label, lambda: as_csv(table()), f"{name}.csv", "text/csv")


def workbook(table: Callable[[], pd.DataFrame], name: str, label: str) -> None:
    """For a table with the user's own labels, which CSV cannot always keep as they are."""
    mime = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    file(label, lambda: to_xlsx(table()), f"{name}.xlsx", mime)


def report(run: Result) -> None:
    file("HTML report", lambda: reporting.report(run).encode(), f"{run.name}.html", "text/html")


def file(label: str, content: Callable[[], bytes], name: str, mime: str, key: str = "") -> None:
    """A download that is made only when it is asked for."""
    look: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:", "on_click": "ignore"}
    st.download_button(label, content, name, mime, key=f"download-{label}-{name}-{key}", **look)


def commands(*lines: str) -> None:
    """The command lines that give what is on screen."""
    st.code("\n".join(dict.fromkeys(lines)), language=None, wrap_lines=True)
