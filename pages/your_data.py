"""Your data: the user's own sentences, pairs or treebank, from a preview to a kept run."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar, cast
from uuid import uuid4

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from layerwise.core.data import userdata
from layerwise.core.data.userdata import ColumnsError, Data, OtherLanguageError
from layerwise.core.data.userdata.layout import EVERY_SHEET
from layerwise.core.languages import Language
from layerwise.core.results.declaration import Experiment, experiments, suited
from layerwise.core.results.record import Request
from layerwise.core.serving import jobs
from layerwise.core.text.findings import Finding, listed
from layerwise.core.workflows.preview import ROWS, preview
from layerwise.core.workflows.requests import request_for
from layerwise.core.workflows.running import check_data
from layerwise.pages.ui import address, columns, frame, own_runs, pickers, text
from layerwise.pages.ui.reports import launcher

T = TypeVar("T")

EXAMPLE = """good, bad, attractor
The key to the cabinet is here., The key to the cabinet are here., none
The key to the cabinets is here., The key to the cabinets are here., plural
The author of the book writes well., The author of the book write well., none
The author of the books writes well., The author of the books write well., plural"""
SAY_WHICH = (
    "Say below which column is which. With a column for each condition, choose them all as "
    "Sentence. With a column for each part of the sentence, choose them all as Region."
)
PASTED = "pasted.txt"
HINT = (
    "A pair in each row, a row for each item and condition, or a sentence on each line. You can "
    "mark critical words as {were}, forms as [are|is], and a blank as ___."
)


def new_run() -> None:
    language, model = pickers.language_and_model(None)
    name, raw = given()
    controls, progress, details = st.container(), st.container(), st.container()
    with controls, frame.mistakes_shown(key=1):
        if raw and (data := read(name, raw, language, details)):
            experiment = pick_experiment()
            if experiment not in suited(data):
                offer_experiments(data, experiment)
                with details:
                    show_rows(data)
            else:
                request, shaped, notes = offer(data, experiment, language, model)
                with details:
                    show_preview(shaped, experiment, language, notes)
                    text.commands(experiment.command(request))
    with progress:
        launcher.watch(lambda job: bool(job.request.data), view="runs")


def read(name: str, raw: bytes, language: Language, place: DeltaGenerator) -> Data | None:
    """With the pickers of its columns in `place`. None if the user has yet to name some."""
    key = name, raw, language.code, pick_sheet(name, raw)
    table = kept("table", key, lambda: userdata.as_it_is(*key))
    layout, data = columns.said(table), None
    try:
        data = kept("data", (key, layout), lambda: userdata.arranged(table, layout))
    except ColumnsError as error:
        st.warning(text.literal(f"{error.cause}. {SAY_WHICH}"))
    finally:  # also under an error, which a picker may mend
        with place:
            columns.pick(table, data)
            if not data:
                show_rows(table)
    return data


def show_rows(data: Data) -> None:
    top = replace(data, rows=data.rows[:ROWS])
    show_table(top.frame().drop(columns="item"))


def show_table(rows: pd.DataFrame) -> None:
    st.dataframe(rows, hide_index=True, height=min(36 + 35 * len(rows), 215))


def given() -> tuple[str, bytes]:
    """The upload, which outlives its widget so that it can be run again, or the pasted text."""
    state = st.session_state
    # A key of this session's own: after a restart, the browser then shows no file that is lost.
    upload = state.setdefault("upload key", f"upload-{uuid4().hex}")

    def keep() -> None:
        state["file"] = state[upload] and (state[upload].name, state[upload].getvalue())
        address.put(file=None)

    def stop_using() -> None:
        state["file"] = None
        address.put(file=None)

    left, right = st.columns([3, 2], gap="medium")
    formats = "Or upload text, CSV, TSV, xlsx, JSON, CoNLL-U or BMES"
    uploaded = right.file_uploader(formats, key=upload, on_change=keep)
    if file := state.get("file"):
        address.put(file=file[0])  # the address outlives the session, and the file does not
    name = address.get("file", "")
    if name and not uploaded:
        label = f"Stop using {text.literal(name)}"
        right.button(label, on_click=stop_using, icon=":material/close:")
    box: dict[str, Any] = {"height": 150, "key": "pasted", "persist_state": "session"}
    pasted = left.text_area("Paste your sentences", EXAMPLE, disabled=bool(name), **box)
    st.caption(text.literal(HINT))
    if name and not file:
        st.warning(text.literal(f"The page no longer holds {name}. Upload it again to run it."))
        return name, b""
    return file or (PASTED, pasted.rstrip().encode(errors="replace"))


def pick_sheet(name: str, raw: bytes) -> str | None:
    """None for the first that has a header."""
    sheets = kept("sheets", (name, raw), lambda: userdata.sheets(name, raw))
    if len(sheets) < 2:
        return None
    look: dict[str, Any] = {"placeholder": "The first with a header", "width": 340}
    look["format_func"] = lambda sheet: sheet if sheet in sheets else "All of them together"
    options = dict.fromkeys([*sheets, EVERY_SHEET])
    return st.selectbox("Sheet", list(options), index=None, key=f"sheet-{name}", **look)


def pick_experiment() -> Experiment:
    """It opens on the one for the example, and only the user changes it."""
    titles = {name: experiment.title for name, experiment in experiments().items()}
    default = suited(kept("example", 0, lambda: userdata.read(PASTED, EXAMPLE.encode())))[0].name
    return experiments()[pickers.choice("Experiment", "experiment", titles, default=default)]


def offer_experiments(data: Data, chosen: Experiment) -> None:
    said = f"This was read as {data.read_as}, which {chosen.title} cannot use. It needs "
    st.warning(text.literal(f"{said}{chosen.inputs.described}."))
    with st.container(horizontal=True):
        for other in suited(data):
            st.button(f"Use {other.title}", on_click=address.put, kwargs={"experiment": other.name})


def offer(
    data: Data, experiment: Experiment, language: Language, model: str
) -> tuple[Request, Data, list[str]]:
    """What Run will do, the data as the experiment reads it, and the notes on that."""
    with st.container(horizontal=True, vertical_alignment="center"):
        button, source = st.empty(), st.empty()
        with st.popover("Options", type="tertiary", icon=":material/tune:"):
            options = launcher.pick_options(experiment)
            st.caption("Each one that is left empty has its usual value.")
    request = request_for(
        experiment.name, model, language.code, data=data.name, sheet=data.sheet,
        **data.layout._asdict(), **options,
    )  # fmt: skip
    try:
        shaped, notes = checked(request, data)
    except OtherLanguageError as error:
        agreed = data.checksum, language.code
        if st.session_state.get("keep language") != agreed:
            offer_languages(error, agreed)
            return request, experiment.inputs.reshape(data), data.notes
        request = replace(request, keep_lang=True)
        shaped, notes = checked(request, data)
    if button.button(f"Run as {language.name}", type="primary"):
        jobs.start(request, data)
    source.caption(f"on {text.literal(described(data))}")
    return request, shaped, notes


def checked(request: Request, data: Data) -> tuple[Data, list[str]]:
    return kept("checked", (request, data), lambda: check_data(request, data))


def offer_languages(error: OtherLanguageError, agreed: tuple[str, str]) -> None:
    assert error.likely
    st.warning(f"This seems to be {error.likely.name}, and {error.chosen.name} is chosen.")
    with st.container(horizontal=True):
        frame.switch_button(error.likely, "switch-language")
        kept_as = {"keep language": agreed}
        st.button(f"Keep {error.chosen.name}", on_click=st.session_state.update, args=[kept_as])


def described(data: Data) -> str:
    if data.name != PASTED:
        return data.name
    return "the example" if data.raw == EXAMPLE.encode() else "the pasted text"


def show_preview(data: Data, experiment: Experiment, language: Language, notes: list[str]) -> None:
    key = data, experiment.name, language.code
    with frame.working():
        rows, count = kept("preview", key, lambda: preview(data, experiment, language))
    said = Finding("Read as {}: {} items", data.read_as, f"{count:,}")
    text.finding(
        said.then(", grouped by {}.", listed(data.groups)) if data.groups else said.then(".")
    )
    if notes:
        st.caption(text.literal(" ".join(notes)))
    show_table(rows)


def kept(name: str, key: object, compute: Callable[[], T]) -> T:
    """Reading a large file again at every click would make the page crawl."""
    if st.session_state.get(f"kept {name}", [None])[0] != key:
        st.session_state[f"kept {name}"] = key, compute()
    return cast(T, st.session_state[f"kept {name}"][1])


frame.start(frame.YOUR_DATA)
frame.tabs(
    {"new": ("New run", new_run), "runs": ("Your runs", own_runs.show)}, frame.method("your-data")
)
