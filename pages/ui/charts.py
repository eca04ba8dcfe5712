"""Showing a view: its findings, its chart or table, its downloads and its notes."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from layerwise.core.figures.base import SHAPES, Figure, Key
from layerwise.core.figures.plate import Plate
from layerwise.core.figures.view import View
from layerwise.core.text.findings import Finding

from . import text

# A chart that is too narrow for its labels takes the whole row, and failing that it scrolls.
_SCROLLS = """<style>
[data-testid="stColumn"]:has(.st-key-{name}) {{ min-width: min({width}px, 100%); }}
.st-key-{name} > div {{ min-width: {width}px; }}
@container (max-width: {width}px) {{
  .st-key-{name} > div::before {{ content: "Scroll sideways for the rest →"; font-size: 0.8rem; }}
}}
</style>"""
_TYPES = {"csv": "text/csv", "svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
_SHOWN_ROWS = 25  # of a table, before it scrolls


def begin_page() -> None:
    st.session_state["views drawn"] = 0


def show(view: View | None, *, heading: bool = False, findings: bool = True, **widget: Any) -> None:
    if view is None:
        return
    if heading:
        st.subheader(text.literal(view.title), anchor=False)
    for finding in view.findings if findings else ():
        text.finding(finding)
    _content(view, **widget)
    downloads(view)
    text.notes(view.notes)


def _content(view: View, **widget: Any) -> None:
    if view.figure:
        draw(view.figure, view.title, **widget)
    elif len(view.table):
        numbers = st.column_config.NumberColumn(format="%.3f")
        formats = dict.fromkeys(view.table.select_dtypes("float").columns, numbers)
        look: dict[str, Any] = {"height": "content" if len(view.table) <= _SHOWN_ROWS else 400}
        st.dataframe(view.table, hide_index=True, column_config=formats, placeholder="–", **look)


def side_by_side(views: Iterable[View | None], **options: Any) -> None:
    """Two in a row."""
    shown = [view for view in views if view]
    for start in range(0, len(shown), 2):
        for column, view in zip(st.columns(2, gap="medium"), shown[start:], strict=False):
            with column:
                show(view, **options)


def plate(shown: Plate) -> None:
    """Its panels as a page draws them, and its files as a paper takes them."""
    for start in range(0, len(shown.views), 2):
        row = shown.views[start : start + 2]
        for column, view in zip(
            st.columns(min(len(shown.views), 2), gap="medium"), row, strict=False
        ):
            with column:
                text.finding(Finding("{}", view.about))
                _content(view)
                for finding in view.findings:
                    text.finding(finding)
    files = {"csv": lambda: text.as_csv(shown.table)}
    _files(shown.file_name, files | (shown.files() if shown.views[0].figure else {}))
    text.notes(shown.notes)


def draw(figure: Figure, title: str, **widget: Any) -> None:
    """The title stands in for a legend, where the figure has none."""
    st.html(f'<p class="legend">{"".join(map(_key, figure.legend)) or html.escape(title)}</p>')
    name = f"chart-{_next_number()}"
    if figure.least_width:
        st.html(_SCROLLS.format(name=name, width=figure.least_width))
    with st.container(key=name):
        st.vega_lite_chart(figure.data, figure.spec, width="stretch", alt=title, **widget)


def downloads(view: View) -> None:
    """Below the chart, since Streamlit's own toolbar appears above it."""
    if not len(view.table):
        return
    files = {"csv": lambda: text.as_csv(view.table)}
    if view.figure:
        files |= {"svg": lambda: view.svg().encode(), "png": view.png}
    _files(view.file_name, files)


def _files(name: str, files: Mapping[str, Callable[[], bytes]]) -> None:
    with st.container(horizontal=True, gap="small", key=f"downloads-{_next_number()}"):
        for kind, content in files.items():
            text.file(
                kind.upper(), content, f"{name}.{kind}", _TYPES[kind], key=str(_next_number())
            )


def _key(key: Key) -> str:
    sign = f"╌{SHAPES[key.shape]}╌" if key.dashed else SHAPES[key.shape]
    label = html.escape(key.label)
    return f'<span><span style="color:{key.colour}">{sign}</span> <bdi>{label}</bdi></span>'


def _next_number() -> int:
    st.session_state["views drawn"] += 1
    return int(st.session_state["views drawn"])
