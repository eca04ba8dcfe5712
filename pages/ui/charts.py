"""Drawing a figure on a page, with its legend and its downloads."""

import html
from typing import Any

import regex
import streamlit as st

from core.figures.base import Figure


def begin_page() -> None:
    st.session_state["charts drawn"] = 0


def show(figure: Figure, about: str = "", *, downloads: bool = True, **widget: Any) -> None:
    """`about` stands in for a legend, where the figure has none."""
    keys = [
        f'<span><span style="color:{key.colour}">{key.sign}</span> '
        f"<bdi>{html.escape(key.label)}</bdi></span>"
        for key in figure.legend
    ]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="small"):
        st.html(f'<p class="legend">{"".join(keys) or html.escape(about)}</p>')
        if downloads:
            _downloads(figure)
    st.vega_lite_chart(figure.data, figure.spec, width="stretch", alt=figure.title, **widget)


def _downloads(figure: Figure) -> None:
    st.session_state["charts drawn"] += 1
    name = regex.sub(r"\W+", "-", figure.title.lower()).strip("-")
    for kind, render, mime in (
        ("svg", figure.svg, "image/svg+xml"),
        ("png", figure.png, "image/png"),
    ):
        st.download_button(
            kind.upper(),
            render,
            f"{name}.{kind}",
            mime,
            key=f"picture-{kind}-{st.session_state['charts drawn']}",
            on_click="ignore",
            type="tertiary",
            size="small",
        )
