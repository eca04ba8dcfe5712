"""Your data: the user's own sentences, pairs or treebank, from a preview to a kept run."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import streamlit as st

from core import access, jobs, userdata
from core.experiments import check_data
from core.experiments.preview import preview
from core.experiments.requests import OPTIONS, request_for
from core.languages import Language
from core.results import storage
from core.results.record import Request
from core.results.result import method
from core.userdata import Data
from core.userdata.data import TEXT_COLUMNS
from pages.ui import address, frame, pickers, text
from pages.ui.reports import any_run, common, launcher

T = TypeVar("T")

EXAMPLE = """good, bad, attractor
The key to the cabinet is here., The key to the cabinet are here., none
The key to the cabinets is here., The key to the cabinets are here., plural
The author of the book writes well., The author of the book write well., none
The author of the books writes well., The author of the books write well., plural"""
HINT = (
    "A table with the columns good and bad, and any others to group by; or a sentence on each "
    "line, plain or with [are|is] or ___."
)
QUESTIONS = {
    "agreement": "Agreement",
    "gender": "Gender",
    "word-order": "Word order",
    "head-direction": "Head direction",
    "splits": "Pieces",
    "tasks": "Train heads",
}


def new_run() -> None:
    language, model = pickers.language_and_model(None)
    name, raw = given()
    controls, progress, details = st.container(), st.container(), st.container()
    with controls, frame.mistakes_shown(key=1):
        if raw:
            data = kept("data", (name, raw), lambda: userdata.read(name, raw))
            request = offer(data, language, model)
            with details:
                show_preview(data, request.experiment, language)
                text.commands([request.command()])
    with progress:
        launcher.watch(lambda job: bool(job.request.data), view="runs")


def given() -> tuple[str, bytes]:
    """The upload, which outlives its widget so that it can be run again, or the pasted text."""
    state = st.session_state

    def keep() -> None:
        state["file"] = state["upload"] and (state["upload"].name, state["upload"].getvalue())

    left, right = st.columns([3, 2], gap="medium")
    formats = "Or upload text, CSV, TSV, xlsx, BLiMP JSONL, CoNLL-U or BMES"
    if not right.file_uploader(formats, key="upload", on_change=keep) and state.get("file"):
        label = f"Stop using {text.literal(state['file'][0])}"
        right.button(label, on_click=state.pop, args=["file"], icon=":material/close:")
    box: dict[str, Any] = {"height": 150, "key": "pasted", "persist_state": "session"}
    pasted = left.text_area(
        "Paste your sentences", EXAMPLE, disabled=bool(state.get("file")), **box
    )
    st.caption(text.literal(HINT))
    return state.get("file") or ("pasted.txt", pasted.rstrip().encode(errors="replace"))


def offer(data: Data, language: Language, model: str) -> Request:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = {name: QUESTIONS[name] for name in data.experiments}
        experiment = pickers.choice("Experiment", "experiment", options)
        lens = pickers.lens() if experiment in OPTIONS["lens"] else "raw"
        button = st.empty()
    request = request_for(experiment, model, language.code, data=data.name, lens=lens)
    check_data(request, data)
    if button.button(f"Run as {language.name}", type="primary"):
        jobs.start(request, data)
    return request


def show_preview(data: Data, experiment: str, language: Language) -> None:
    key = data.checksum, experiment, language.code
    with frame.working():
        rows, count = kept("preview", key, lambda: preview(data, experiment, language))
    said, values = "Read as {}: {} items", [data.read_as, f"{count:,}"]
    if data.groups:
        said, values = said + ", grouped by {}", [*values, text.listed(data.groups)]
    text.finding(said + ".", *values)
    if ungrouped := sorted(set(data.columns) - {*data.groups, *TEXT_COLUMNS, "unit"}):
        text.aside("Kept, but with too many values to group by: {}", text.listed(ungrouped))
    st.dataframe(rows, hide_index=True, height=min(36 + 35 * len(rows), 215))


def kept(name: str, key: object, compute: Callable[[], T]) -> T:
    """Reading a large file again at every click would make the page crawl."""
    if st.session_state.get(f"kept {name}", [None])[0] != key:
        st.session_state[f"kept {name}"] = key, compute()
    return cast(T, st.session_state[f"kept {name}"][1])


def your_runs() -> None:
    for problem in storage.problems():
        st.warning(text.literal(problem))
    if not (runs := storage.own()[::-1]):
        st.info("You have no finished runs yet. Start one under New run.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = common.pick_run(runs, ordered=False)
        with st.popover("Delete", icon=":material/delete:", key=f"delete-{run.name}"):
            st.caption("This removes the run and its copy of your file, for good.")
            if st.button("Delete this run", type="primary"):
                storage.delete(run)
                address.put(run=None)
                st.rerun()
    any_run.show(run)
    if access.is_visitor():
        st.caption("Only this browser sees these runs. Download what you want to keep.")


frame.start(frame.YOUR_DATA)
frame.views({"new": ("New run", new_run), "runs": ("Your runs", your_runs)}, method("your-data"))
