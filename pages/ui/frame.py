"""What is around every page: the menu, the question, the three views and the device."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import streamlit as st
from streamlit.errors import StreamlitPageNotFoundError

from core import LayerwiseError, languages, progress
from core.engine import devices
from core.errors import ModelError

from . import address, text


class Page(NamedTuple):
    file: str
    title: str
    question: str
    icon: str
    instrument: str = ""


OVERVIEW = Page(
    "pages/overview.py",
    "Overview",
    "What does a language model know, and in which layer?",
    ":material/home:",
)
WORD_ORDER = Page(
    "pages/word_order.py",
    "Word order",
    "Which layers notice that two words were swapped?",
    ":material/swap_horiz:",
    "order",
)
HEAD_DIRECTION = Page(
    "pages/head_direction.py",
    "Head direction",
    "Does it matter which side of its noun a verb stands on?",
    ":material/compare_arrows:",
    "head-direction",
)
AGREEMENT = Page(
    "pages/agreement.py",
    "Agreement",
    "From which layer does the model choose the form that agrees?",
    ":material/link:",
    "agreement",
)
GENDER = Page(
    "pages/gender.py", "Gender", "Which gender does each layer expect?", ":material/wc:", "gender"
)
PIECES = Page(
    "pages/pieces.py",
    "Pieces",
    "Does a larger vocabulary split fewer words?",
    ":material/content_cut:",
    "pieces",
)
TASKS = Page(
    "pages/tasks.py",
    "Tasks",
    "Are split words where a model fails in Hebrew?",
    ":material/sell:",
    "tasks",
)
PAGES = (OVERVIEW, WORD_ORDER, HEAD_DIRECTION, AGREEMENT, GENDER, PIECES, TASKS)

_VIEWS = {"try": "Try a sentence", "results": "Results", "method": "Method"}


def start(page: Page) -> None:
    st.set_page_config(f"{page.title} · layerwise", layout="wide", initial_sidebar_state=240)
    st.html(Path(__file__).with_name("style.css"))
    with st.sidebar:
        st.subheader("layerwise", anchor=False)
        for other in PAGES:
            link(other)
    st.title(page.question, anchor=False)


def link(page: Page, label: str | None = None, **query: str) -> None:
    """A link that keeps the language, if the other page has it."""
    language = languages.known().get(address.get("lang", ""))
    if language and page.instrument in language.examples:
        query = {"lang": language.code, **query}
    with suppress(StreamlitPageNotFoundError):  # a page that is run alone has no others
        st.page_link(page.file, label=label or page.title, icon=page.icon, query_params=query)


def views(try_it: Callable[[], None], results: Callable[[], None], method: str) -> None:
    """Draw the view that the address names. The others cost nothing."""
    view = address.one_of("view", list(_VIEWS))
    tabs = st.tabs(
        list(_VIEWS.values()),
        **address.bound("view", _VIEWS[view], {label: name for name, label in _VIEWS.items()}.get),
    )
    with tabs[list(_VIEWS).index(view)], mistakes_shown():
        if view == "method":
            st.container(width=820).markdown(method)
        else:
            try_it() if view == "try" else results()
    device_note()


def device_note() -> None:
    with st.sidebar, mistakes_shown():
        report = devices.describe()
        st.caption(f"Device: {text.literal(report.name)}")
        if report.warning:
            st.warning(text.literal(report.warning))


@contextmanager
def mistakes_shown(key: int = 0) -> Iterator[None]:
    try:
        yield
    except LayerwiseError as error:
        st.error(text.literal(str(error)))
        if isinstance(error, ModelError) and address.get("model", ""):
            st.button(
                "Use the default model", f"mend-{key}", on_click=address.put, kwargs={"model": None}
            )
        elif isinstance(error, languages.ScriptError) and error.likely:
            change = {"lang": error.likely.code, "model": None}
            st.button(
                f"Switch to {error.likely.name}", f"mend-{key}", on_click=address.put, kwargs=change
            )


@contextmanager
def working() -> Iterator[None]:
    """Show the progress of downloads and training here, and nothing for a quick answer."""
    place = st.empty()
    shown = ""

    def show(update: progress.Update) -> None:
        nonlocal shown
        if str(update) != shown:
            shown = str(update)
            place.progress(update.fraction, text.literal(shown))

    try:
        with progress.reporting(show), st.spinner("Asking the model…"):
            yield
    finally:
        place.empty()
