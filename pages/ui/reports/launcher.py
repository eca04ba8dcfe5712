"""Starting an experiment from a page, and watching it."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from core import access, jobs, languages
from core.corpora import minimal_pairs
from core.engine import checkpoints
from core.experiments.requests import OPTIONS, request_for
from core.options import default_model
from core.results.result import DATASETS

from .. import address, frame, serving, text
from .common import PROTOCOLS


def launcher(experiment: str, langs: Sequence[str], more_models: Sequence[str] = ()) -> None:
    st.subheader("Run it for another model or language", anchor=False)
    options: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom"), frame.mistakes_shown(key=99):
        lang = st.selectbox(
            "Language", langs, format_func=lambda code: languages.get(code).name, key="run-lang"
        )
        language = languages.get(lang)
        model = st.selectbox(
            "Model",
            list(dict.fromkeys([default_model(language), *checkpoints.offered(), *more_models])),
            format_func=checkpoints.label,
            accept_new_options=not access.is_visitor(),
            key=f"run-model-{lang}",
        )
        if experiment in OPTIONS["protocol"]:
            options["protocol"] = st.selectbox(
                "Protocol", list(PROTOCOLS), format_func=PROTOCOLS.__getitem__, key="run-protocol"
            )
        if experiment == "agreement":
            sets = minimal_pairs.available(language)
            options["dataset"] = st.selectbox(
                "Test set", sets, format_func=DATASETS.__getitem__, key=f"run-set-{lang}"
            )
        options["limit"] = st.number_input(
            "Limit", 1, value=None, placeholder="all", key="run-limit"
        )
        if experiment in OPTIONS["lens"] and st.toggle("Fitted lens", key="run-lens"):
            options["lens"] = "fitted"
        if experiment in OPTIONS["finetune"] and not access.is_visitor():
            options["finetune"] = st.toggle("Fine-tune (hours without a GPU)", key="run-finetune")
        # Not a callback, whose arguments would miss a value that was typed just before the click.
        if st.button("Run", type="primary"):
            jobs.start(request_for(experiment, model, lang, **options))
    st.caption(
        "A run downloads the model and the corpus. It takes minutes on a laptop's processor, goes "
        "on if you leave the page, and then joins the results above."
    )
    watch(lambda job: job.request.experiment == experiment and not job.request.data, "results")


def watch(wanted: Callable[[jobs.Job], bool], view: str) -> None:
    """The progress of some of the user's jobs. One that ends can be opened in `view`."""
    watching = any(job.running for job in filter(wanted, jobs.own()))
    st.fragment(_watch, run_every=1 if watching else None)(wanted, view, watching)


def _watch(wanted: Callable[[jobs.Job], bool], view: str, watching: bool) -> None:
    serving.identify()  # a fragment runs again by itself, without the rest of its page
    own = list(filter(wanted, jobs.own()))
    if watching and not any(job.running for job in own):
        st.rerun()
    for job in own:
        name = text.literal(job.request.data or checkpoints.label(job.request.model))
        if job.running:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.progress(job.update.fraction, f"{name} · {text.literal(str(job.update))}")
                st.button(
                    "Stop", f"stop-{job.id}", on_click=setattr, args=(job, "stop_asked", True)
                )
        elif job.error:
            _failure(job, name)
        elif job is not own[-1]:
            continue
        elif job.result and job.result.folder.exists():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.success(f"Finished: {text.literal(job.result.title)}")
                if st.button("Show the result", f"show-{job.id}", type="primary"):
                    address.put(run=job.result.name, view=view, lang=job.request.lang)
                    st.rerun()
        elif not job.result:
            again = "Run the same data again" if job.request.data else "Run it again"
            st.info(f"The run for {name} is stopped. {again} to go on from where it was.")


def _failure(job: jobs.Job, name: str) -> None:
    """It stays until it is dismissed, whatever runs after it."""
    outcome = "failed" if job.unsaved is None else "ended, but is not saved"
    st.error(f"The {job.request.experiment} run for {name} {outcome}. {text.literal(job.error)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        if (table := job.unsaved) is not None:
            text.download(table, f"unsaved-{job.id[:8]}", "Download its table")
        if st.button("Dismiss", f"dismiss-{job.id}"):
            jobs.dismiss(job)
            st.rerun()
