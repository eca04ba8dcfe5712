"""Your data: the user's own sentences, pairs or treebank, from a preview to a kept run."""

from typing import Any

import streamlit as st

from core import access, jobs, languages, userdata
from core.experiments import check_data
from core.experiments.preview import preview
from core.experiments.requests import OPTIONS, request_for
from core.results import storage
from core.results.result import method
from core.userdata import Data
from pages.ui import address, frame, pickers, text
from pages.ui.reports import any_run, common, launcher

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
    left, right = st.columns([3, 2], gap="medium")
    upload = right.file_uploader("Or upload text, CSV, TSV, xlsx, BLiMP JSONL, CoNLL-U or BMES")
    pasted = left.text_area(
        "Paste your sentences",
        EXAMPLE,
        height=150,
        key="pasted",
        disabled=bool(upload),
        persist_state="session",
    )
    left.caption(text.literal(HINT))
    with frame.mistakes_shown(key=1):
        if upload:
            offer(
                kept("data", upload.file_id, userdata.read, upload.name, upload.getvalue()),
                language,
                model,
            )
        elif pasted.strip():
            offer(
                kept("data", pasted, userdata.read, "pasted.txt", pasted.encode()), language, model
            )
    launcher.watch(lambda job: bool(job.request.data), view="runs")


def offer(data: Data, language: languages.Language, model: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        experiment = pickers.choice(
            "Experiment", "experiment", {x: QUESTIONS[x] for x in data.experiments}
        )
        lens = pickers.lens() if experiment in OPTIONS["lens"] else "raw"
        request = request_for(experiment, model, language.code, data=data.name, lens=lens)
        button = st.empty()
    check_data(request, data)
    with frame.working():
        rows, count = kept(
            "preview",
            (data.checksum, experiment, language.code),
            preview,
            data,
            experiment,
            language,
        )
    if button.button("Run", type="primary"):
        jobs.start(request, data)
    said, values = "Read as {}: {} items", [data.read_as, f"{count:,}"]
    if data.groups:
        said, values = said + ", grouped by {}", [*values, text.listed(data.groups)]
    text.finding(said + ".", *values)
    if ungrouped := set(data.columns) - {*data.groups, "good", "bad", "sentence", "unit"}:
        text.aside(
            "Kept beside the scores, with too many values to group by: {}",
            text.listed(sorted(ungrouped)),
        )
    st.dataframe(rows, hide_index=True, height=min(36 + 35 * len(rows), 215))


def kept(name: str, key: object, compute: Any, *arguments: object) -> Any:
    """Reading a large file again at every click would make the page crawl."""
    if st.session_state.get(f"kept {name}", [None])[0] != key:
        st.session_state[f"kept {name}"] = key, compute(*arguments)
    return st.session_state[f"kept {name}"][1]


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
