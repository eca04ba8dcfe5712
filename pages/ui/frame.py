"""What is around every page: the menu, the question, the tabs and the device."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import streamlit as st
from streamlit.errors import StreamlitPageNotFoundError

from layerwise.core import LayerwiseError, languages
from layerwise.core.base import progress
from layerwise.core.base.errors import ModelError
from layerwise.core.engine import devices
from layerwise.core.results.declaration import Experiment

from . import address, charts, pickers, serving, text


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
SURPRISAL = Page(
    "pages/surprisal.py",
    "Surprisal",
    "Which word surprises the model, and from which layer?",
    ":material/priority_high:",
    "surprisal",
)
SYNTAX = Page(
    "pages/syntax.py",
    "Syntax",
    "In which layers does a sentence's tree take shape?",
    ":material/account_tree:",
    "parse",
)
GRAMMAR = Page(
    "pages/grammar.py",
    "Grammar",
    "Which parts of grammar arrive early, late or never?",
    ":material/grid_view:",
)
ATLAS = Page(
    "pages/atlas.py",
    "Atlas",
    "In which languages is a swap easiest to notice?",
    ":material/public:",
)
YOUR_DATA = Page(
    "pages/your_data.py",
    "Your data",
    "What do the layers make of your own sentences?",
    ":material/upload_file:",
)
COMPARE = Page(
    "pages/compare.py",
    "Compare",
    "Where do two models, languages or readouts differ?",
    ":material/difference:",
)
MENU = {
    "": (OVERVIEW,),
    "The first paper": (WORD_ORDER, HEAD_DIRECTION, AGREEMENT, GENDER),
    "The second paper": (PIECES, TASKS),
    "Beyond the papers": (SYNTAX, SURPRISAL, GRAMMAR, ATLAS),
    "Your own work": (YOUR_DATA, COMPARE),
}
PAGES = [page for group in MENU.values() for page in group]
Tab = tuple[str, Callable[[], None]]  # its tab's label, and what draws it
_STYLE = Path(__file__).with_name("style.css")


def start(page: Page) -> None:
    serving.identify()
    charts.begin_page()
    st.set_page_config(f"{page.title} · layerwise", layout="wide", initial_sidebar_state=240)
    st.html(_STYLE)
    with st.sidebar.container(key="menu", gap=None):
        for heading, group in MENU.items():
            if heading:
                st.html(f'<p class="group">{heading}</p>')
            for other in group:
                link(other, **_as_left(other, page) | _models(other, page))
    st.title(page.question, anchor=False)


def _as_left(other: Page, here: Page) -> dict[str, str]:
    """The menu goes back to a page as it was left, unless the language has changed since."""
    left = st.session_state.setdefault("addresses", {})
    left[here] = st.query_params.to_dict()
    same_language = left.get(other, {}).get("lang") == left[here].get("lang")
    return dict(left.get(other, {})) if same_language else {}


def _models(other: Page, here: Page) -> dict[str, str]:
    """Chosen models go along between the pages that read a sentence of any language."""
    if {other, here} <= {WORD_ORDER, AGREEMENT, GENDER, SYNTAX, SURPRISAL}:
        return {name: model for name in ("model", "against") if (model := address.get(name, ""))}
    return {}


def link(page: Page, label: str | None = None, /, **query: str) -> None:
    """A link that keeps the chosen language."""
    if (lang := address.get("lang", "")) and lang in languages.every():
        query = {"lang": lang, **query}
    with suppress(StreamlitPageNotFoundError):  # a page that is run alone has no others
        st.page_link(page.file, label=label or page.title, icon=page.icon, query_params=query)


def experiment_tabs(
    experiment: Experiment, try_it: Callable[[], None], results: Callable[[], None], **more: Tab
) -> None:
    offered = {"try": ("Try a sentence", try_it), **more, "results": ("Results", results)}
    tabs(offered, experiment.method)


def method(name: str) -> str:
    """Of a page that is no experiment's."""
    return (_STYLE.parents[1] / "methods" / f"{name}.md").read_text(encoding="utf-8")


def tabs(offered: Mapping[str, Tab], how: str) -> None:
    """Draw the tab that the address names, or the method. The others cost nothing."""

    def explain() -> None:
        st.container(width=820).markdown(how)

    every = {**offered, "method": ("Method", explain)}
    names = {label: name for name, (label, _) in every.items()}
    label, draw = every[address.one_of("view", list(every))]
    drawn = st.tabs(list(names), **address.bound("view", label, names.get))
    with drawn[list(names).index(label)], mistakes_shown():
        draw()
    device_note()


def device_note() -> None:
    with st.sidebar, mistakes_shown():
        report = devices.describe()
        st.caption(f"Device: {text.literal(report.name)}")
        if report.warning:
            st.warning(text.literal(report.warning))


@contextmanager
def mistakes_shown(key: int = 0, model: str = "model") -> Iterator[None]:
    """`model` is the address's name for the model that the enclosed work uses."""
    try:
        yield
    except LayerwiseError as error:
        st.error(text.literal(str(error)))
        if isinstance(error, ModelError) and address.get(model, ""):
            label = "Use the default model" if model == "model" else "Stop comparing"
            st.button(label, f"mend-{key}", on_click=address.put, kwargs={model: None})
        elif isinstance(error, languages.WrongLanguageError) and error.likely:
            switch_button(error.likely, f"mend-{key}")


def switch_button(language: languages.Language, key: str) -> None:
    st.button(f"Switch to {language.name}", key, on_click=pickers.set_language, args=[language])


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
