"""Starting an experiment from a page, and watching it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from layerwise.core import languages
from layerwise.core.base import host
from layerwise.core.base.model_names import label
from layerwise.core.engine import checkpoints
from layerwise.core.engine.setup import default_model
from layerwise.core.languages import Language
from layerwise.core.results.declaration import Experiment
from layerwise.core.results.result import Result
from layerwise.core.serving import jobs
from layerwise.core.workflows.requests import request_for

from .. import address, frame, serving, text


def launcher(experiment: Experiment, view: str = "results") -> None:
    st.subheader("Run it for another model or language", anchor=False)
    built_in = [code for code, known in languages.known().items() if experiment.built_in(known)]
    with st.container(horizontal=True, vertical_alignment="bottom"), frame.mistakes_shown(key=99):
        langs = list(
            dict.fromkeys([experiment.language, *built_in, *experiment.set_languages.values()])
        )
        lang = st.selectbox(
            "Language", langs, format_func=lambda code: languages.get(code).name, key="run-lang"
        )
        models = [
            default_model(languages.get(lang)),
            *checkpoints.offered(),
            *experiment.other_models,
        ]
        model = st.selectbox(
            "Model",
            list(dict.fromkeys(models)),
            format_func=lambda name: experiment.other_models.get(name) or label(name),
            accept_new_options=not host.current.is_shared,
            key=f"run-model-{lang}",
        )
        options = pick_options(experiment, languages.get(lang))
        limit = st.number_input("Limit", 1, value=None, placeholder="all", key="run-limit")
        # Not a callback, whose arguments would miss a value that was typed just before the click.
        if st.button("Run", type="primary"):
            jobs.start(request_for(experiment.name, model, lang, limit=limit, **options))
    st.caption(
        "A run downloads the model and the corpus. It takes minutes on a laptop's processor, goes "
        "on if you leave the page, and then joins the results above."
    )
    watch(lambda job: job.request.experiment == experiment.name and not job.request.data, view)


def pick_options(experiment: Experiment, language: Language | None = None) -> dict[str, Any]:
    """A widget for each of its options.

    Without a `language` they are for the user's own data, and the address holds them.
    """
    chosen: dict[str, Any] = {}
    for option in experiment.options:
        name, offered = option.name, option.offered(language)
        if (option.takes_hours and host.current.is_shared) or (option.choices and not offered):
            continue
        look: dict[str, Any] = {"help": option.help, "key": f"run-{name}"}
        if not language:
            asked = address.get(name, "")
            shown = (asked if asked in offered else None) if offered else asked == "True"
            look |= address.bound(name, shown, lambda value: value or None)
        if offered:
            look |= {"index": None, "placeholder": "the usual", "width": 190}
            named = option.choices.__getitem__
            chosen[name] = st.selectbox(option.label, offered, format_func=named, **look)
        else:
            chosen[name] = st.toggle(option.label, **look)
    return chosen


def watch(wanted: Callable[[jobs.Job], bool], view: str, beside: Result | None = None) -> None:
    """The progress of some of the user's jobs. One that ends can be opened in `view`.

    If it is the run `beside` with another model, it is added to that run's figure.
    """
    watching = any(job.running for job in filter(wanted, jobs.own()))
    st.fragment(_watch, run_every=1 if watching else None)(wanted, view, beside, watching)


def _watch(
    wanted: Callable[[jobs.Job], bool], view: str, beside: Result | None, watching: bool
) -> None:
    serving.identify()  # a fragment runs again by itself, without the rest of its page
    own = list(filter(wanted, jobs.own()))
    if watching and not any(job.running for job in own):
        st.rerun()
    for job in own:
        name = text.literal(job.request.data or label(job.request.model))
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
            _success(job.id, job.result, view, beside)
        elif not job.result:
            again = "Run the same data again" if job.request.data else "Run it again"
            st.info(f"The run for {name} is stopped. {again} to go on from where it was.")


def _success(job: str, run: Result, view: str, beside: Result | None) -> None:
    panels = list(filter(None, address.get("beside", "").split("|")))
    if beside and run.name in (beside.name, *panels):
        return
    is_panel = beside and run.request.model != beside.request.model
    with st.container(horizontal=True, vertical_alignment="center"):
        st.success(f"Finished: {text.literal(run.title)}")
        if st.button(
            "Set it beside" if is_panel else "Show the result", f"show-{job}", type="primary"
        ):
            if is_panel:
                address.put(beside="|".join([*panels, run.name]))
            else:
                address.put(run=run.name, view=view, lang=run.request.lang, beside=None)
            st.rerun()


def _failure(job: jobs.Job, name: str) -> None:
    """It stays until it is dismissed, whatever runs after it."""
    outcome = "failed" if job.unsaved is None else "ended, but is not saved"
    st.error(f"The {job.request.experiment} run for {name} {outcome}. {text.literal(job.error)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        if (table := job.unsaved) is not None:
            text.download(lambda: table, f"unsaved-{job.id[:8]}", "Download its table")
        if st.button("Dismiss", f"dismiss-{job.id}"):
            jobs.dismiss(job)
            st.rerun()
