"""The user's finished runs: choosing one, deleting it, and bringing it back."""

import streamlit as st

from layerwise.core.base import host
from layerwise.core.experiments.grammar.mapping import has_a_map
from layerwise.core.results import storage, trash
from layerwise.core.results.result import Result

from . import address, frame, text
from .reports import any_run, common

_LISTED = 20  # deleted runs


def show() -> None:
    for name, problem in storage.problems().items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(text.literal(problem))
            if st.button("Delete it", key=f"delete-damaged-{name}"):
                storage.delete(name)
                st.rerun()
    runs, deleted = storage.own()[::-1], storage.deleted()
    asked = address.get("run", "")
    if asked and asked not in {run.name for run in runs}:
        _say_it_is_gone(asked, deleted, others=bool(runs))
    elif runs:
        _show_one(runs)
    if not runs:
        st.info("You have no finished runs yet. Start one under New run.")
    _deleted_runs(deleted)
    if runs and host.current.is_shared:
        st.caption("Only this browser sees these runs. Download what you want to keep.")


def _show_one(runs: list[Result]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = common.pick_run(runs, with_experiment=True)
        address.put(run=run.name)  # so that it stays on the page when a newer run ends
        with st.popover("Delete", icon=":material/delete:", key=f"delete-{run.name}"):
            st.text(run.title)
            st.caption("This deletes the run and its copy of your file. You can undo it.")
            # The key holds the run's name, so a click can never reach another run.
            if st.button("Delete this run", type="primary", key=f"confirm-{run.name}"):
                storage.delete(run)
                st.rerun()
        if has_a_map(run):
            frame.link(frame.GRAMMAR, "Open its map", run=run.name)
        if run.request.experiment == "syntax":
            frame.link(frame.SYNTAX, "See it beside its controls", view="results", run=run.name)
            if run.weights.exists():
                frame.link(frame.SYNTAX, "Try a sentence", probes=run.name, lang=run.request.lang)
    any_run.show(run)


def _say_it_is_gone(name: str, deleted: list[Result], others: bool) -> None:
    """No other run takes its place unasked."""
    run = next((run for run in deleted if run.name == name), None)
    st.warning(text.literal(f"Deleted: {run.title}" if run else f"You have no run called {name}."))
    with st.container(horizontal=True):
        if run and st.button("Undo", type="primary", icon=":material/undo:", key=f"undo-{name}"):
            _restore(run)
        if others and st.button("Show your other runs"):
            address.put(run=None, curve=None, by=None)
            st.rerun()


def _deleted_runs(deleted: list[Result]) -> None:
    if not deleted:
        return
    with st.expander("Deleted runs"):
        limit = ", or until a new run needs its place" if host.current.is_shared else ""
        st.caption(f"A deleted run is kept for {trash.DAYS} days{limit}.")
        for run in deleted[:_LISTED]:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(run.title, width="stretch")
                if st.button("Restore", key=f"restore-{run.name}"):
                    _restore(run)
                with st.popover("Remove", key=f"remove-{run.name}"):
                    st.text(run.title)
                    if st.button("Remove for good", key=f"for-good-{run.name}"):
                        storage.remove_deleted(run)
                        st.rerun()


def _restore(run: Result) -> None:
    address.put(run=storage.restore(run).name)
    st.rerun()
