"""Starting an experiment from its page, for any model."""

import shlex
from collections.abc import Sequence

import streamlit as st

from core import jobs, languages
from core.corpora import minimal_pairs
from core.engine import checkpoints
from core.results.record import Request

from .. import address, text
from .common import PROTOCOLS, title


def launcher(experiment: str, langs: Sequence[str], more_models: Sequence[str] = ()) -> None:
    st.subheader("Run it for another model", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        lang = st.selectbox(
            "Language", langs, format_func=lambda code: languages.get(code).name, key="run-lang"
        )
        language = languages.get(lang)
        model = st.selectbox(
            "Model, hub id or folder",
            list(dict.fromkeys([language.model, *checkpoints.LABELS, *more_models])),
            format_func=checkpoints.label,
            accept_new_options=True,
            key=f"run-model-{lang}",
        )
        protocol = "default"
        if experiment not in ("splits", "tasks"):
            protocol = st.selectbox(
                "Protocol", list(PROTOCOLS), format_func=PROTOCOLS.__getitem__, key="run-protocol"
            )
        finetune = experiment == "tasks" and st.toggle(
            "Fine-tune (hours without a GPU)", key="run-finetune"
        )
        dataset = None
        if experiment == "agreement":
            dataset = st.selectbox(
                "Test set", minimal_pairs.available(language), key=f"run-set-{lang}"
            )
        limit = st.number_input("Limit", 1, value=None, placeholder="all", key="run-limit")
        name = checkpoints.canonical(model or language.model)
        request = Request(experiment, name, lang, protocol, dataset, limit=limit, finetune=finetune)
        # Not a callback, whose arguments would miss a value that was typed just before the click.
        if st.button("Run", type="primary"):
            jobs.start(request)
    st.code(shlex.join(request.command()), language=None, wrap_lines=True)
    st.caption(
        "A run downloads the model and the corpus. It takes minutes on a laptop's processor, goes "
        "on if you leave the page, and then joins the results above."
    )
    watching = any(job.running for job in jobs.of(experiment))
    st.fragment(_watch, run_every=1 if watching else None)(experiment, watching)


def _watch(experiment: str, watching: bool) -> None:
    own = jobs.of(experiment)
    if watching and not any(job.running for job in own):
        st.rerun()
    for number, job in enumerate(own):
        name = text.literal(checkpoints.label(job.request.model))
        if job.running:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.progress(job.update.fraction, f"{name} · {text.literal(str(job.update))}")
                st.button(
                    "Stop", f"stop-{number}", on_click=setattr, args=(job, "stop_asked", True)
                )
        elif job.result:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.success(f"Finished: {text.literal(title(job.result))}")
                if st.button("Show it above", f"show-{number}"):
                    address.put(run=job.result.folder.name)
                    st.rerun()
        elif job is own[-1] and job.error:
            st.error(text.literal(job.error))
        elif job is own[-1]:
            st.info(f"The run for {name} is stopped. Run it again to go on from where it was.")
