"""Showing a view: its findings, its chart or table, its downloads and its notes."""

import html
from collections.abc import Iterable
from typing import Any

import streamlit as st

from layerwise.core.figures.base import SHAPES, Figure, Key
from layerwise.core.figures.view import View

from . import text

# For a chart in a place that is too narrow for its labels.
_SCROLLS = """<style>
.st-key-{name} > div {{ min-width: {width}px; }}
@container (max-width: {width}px) {{
  .st-key-{name} > div::before {{ content: "Scroll sideways for the rest →"; font-size: 0.8rem; }}
}}
</style>"""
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
    if view.figure:
        draw(view.figure, view.title, **widget)
    elif len(view.table):
        numbers = st.column_config.NumberColumn(format="%.3f")
        formats = dict.fromkeys(view.table.select_dtypes("float").columns, numbers)
        look: dict[str, Any] = {"height": "content" if len(view.table) <= _SHOWN_ROWS else 400}
        st.dataframe(view.table, hide_index=True, column_config=formats, placeholder="–", **look)
    downloads(view)
    text.notes(view.notes)


def side_by_side(views: Iterable[View | None], **options: Any) -> None:
    """Two in a row."""
    shown = [view for view in views if view]
    for start in range(0, len(shown), 2):
        for column, view in zip(st.columns(2, gap="medium"), shown[start:], strict=False):
            with column:
                show(view, **options)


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
    kinds = {"csv": (lambda: text.as_csv(view.table), "text/csv")}
    if view.figure:
        kinds |= {
            "svg": (lambda: view.svg().encode(), "image/svg+xml"),
            "png": (view.png, "image/png"),
        }
    name = view.file_name
    with st.container(horizontal=True, gap="small", key=f"downloads-{_next_number()}"):
        for kind, (content, mime) in kinds.items():
            text.file(kind.upper(), content, f"{name}.{kind}", mime, key=str(_next_number()))


def _key(key: Key) -> str:
    sign = f"╌{SHAPES[key.shape]}╌" if key.dashed else SHAPES[key.shape]
    label = html.escape(key.label)
    return f'<span><span style="color:{key.colour}">{sign}</span> <bdi>{label}</bdi></span>'


def _next_number() -> int:
    st.session_state["views drawn"] += 1
    return int(st.session_state["views drawn"])
