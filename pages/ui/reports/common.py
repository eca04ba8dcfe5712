"""What every Results view is made of: choosing runs, and a figure with its counts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any, Literal

import pandas as pd
import streamlit as st

from core import languages
from core.engine.checkpoints import label
from core.figures.base import BLUE, GREEN, ORANGE, PINK, RED
from core.figures.curves import Line, curves
from core.results.published import published
from core.results.record import ATLAS
from core.results.result import Result
from core.results.table import select

from .. import address, charts, text

PROTOCOLS = {"default": "Default", "paper": "The paper's method"}
READOUTS = {"pair": "Word pairs", "mean": "Mean of pieces", "cls": "First token"}
LANGUAGE_COLOURS = {
    "en": BLUE,
    "ru": RED,
    "ko": GREEN,
    "he": PINK,
    "it": ORANGE,
}


def find(runs: Sequence[Result], **wanted: object) -> list[Result]:
    """The shipped runs whose requests have these values. `model=None` is the language's default.

    The atlas's runs and those with the fitted lens are left out.
    """

    def matches(run: Result) -> bool:
        default = (
            {"model": languages.get(run.request.lang).model}
            if wanted.get("model", "") is None
            else {}
        )
        request = run.request
        plain = {"lens": "raw", **wanted, **default}.items() <= asdict(request).items()
        return run.shipped and plain and request.dataset != ATLAS

    return in_order([run for run in runs if matches(run)])


def in_order(runs: Sequence[Result]) -> list[Result]:
    """By language, with each one's default run first."""

    def place(run: Result) -> tuple[object, ...]:
        r = run.request
        lang = [*LANGUAGE_COLOURS, r.lang].index(r.lang)
        other_model = r.model != languages.get(r.lang).model
        other_set = r.dataset not in (None, "gulordava")
        return (
            not run.shipped,
            r.dataset == ATLAS,
            r.protocol,
            lang,
            other_set,
            other_model,
            r.lens != "raw",
        )

    return sorted(runs, key=place)


def twins(runs: Sequence[Result], run: Result, option: str) -> dict[str, Result]:
    """A run and those that are the same but for one option, by its value."""
    free = (option, "precision", "scoring") if option == "protocol" else (option, "precision")
    own = {name: getattr(run.request, name) for name in free}
    same = [r for r in runs if replace(r.request, **own) == run.request]
    return {getattr(r.request, option): r for r in (*reversed(same), run)}


def both_protocols(heading: str, runs: Sequence[Result], run: Result) -> dict[str, Result]:
    """Open a section that sets a run against its twin. Empty if there is none."""
    st.subheader(heading, anchor=False)
    if len(found := twins(runs, run, "protocol")) < 2:
        st.info("This run has no twin under the other protocol. You can start one below.")
        return {}
    return found


def pick_run(
    runs: Sequence[Result],
    label: str = "Run",
    name: str = "run",
    *,
    ordered: bool = True,
    resets: Sequence[str] = ("curve", "by"),
    width: int | Literal["stretch"] = 520,
) -> Result:
    named = {run.name: run for run in (in_order(runs) if ordered else runs)}
    chosen = address.one_of(name, list(named))
    titles = _titles(named.values())
    bound = address.bound(name, chosen, resets=resets)
    st.selectbox(label, list(named), format_func=titles.__getitem__, width=width, **bound)
    return named[chosen]


def _titles(runs: Iterable[Result]) -> dict[str, str]:
    """A picker tells its options apart by their labels, so each must differ."""
    titles = {run.name: run.title for run in runs}
    counts = Counter(titles.values())
    return {name: its + f" ({name[-8:]})" * (counts[its] > 1) for name, its in titles.items()}


def pick_runs(runs: Sequence[Result], default: Sequence[Result]) -> list[Result]:
    """Of those on the experiment's own test sets. The user's data has its own page."""
    named = {run.name: run for run in in_order(runs) if not run.request.data}
    asked = address.get("run", "|".join(run.name for run in default))
    chosen = [name for name in dict.fromkeys(asked.split("|")) if name in named]
    st.multiselect(
        "Runs",
        list(named),
        format_func=_titles(named.values()).__getitem__,
        **address.bound("run", chosen, "|".join),
    )
    return [named[name] for name in chosen]


def rows(run: Result, **wanted: object) -> pd.DataFrame:
    """One curve of a run: overall accuracy, unless another group or metric is named."""
    return select(run.table, **{"group": "", "metric": "accuracy", **wanted})


def paper_line(experiment: str, name: str, colour: str | None, **wanted: object) -> list[Line]:
    """The paper's figure for each of its models, labelled as the paper's."""
    table = select(published(), experiment=experiment, **wanted)
    return [
        Line(f"the paper's figure: {name} · {label(str(model))}", its, colour, dashed=True)
        for model, its in table.groupby("model")
    ]


def figure(
    name: str, lines: Sequence[Line], axis: str, runs: Sequence[Result], **options: Any
) -> None:
    """Curves with their intervals, then each one's n, what was skipped, and the table."""
    lines = [line for line in lines if not line.rows.empty]
    if not lines:
        st.info("These runs have no figures for this choice.")
        return
    charts.show(curves(lines, axis, **options))
    measured = [
        line.rows for line in lines if "published" not in set(line.rows.get("protocol", ()))
    ]
    counts(name, pd.concat(line.rows for line in lines), measured, runs)


def counts(
    name: str, table: pd.DataFrame, parts: Sequence[pd.DataFrame], runs: Sequence[Result]
) -> None:
    def each(column: str) -> str:
        """One count if the parts share it, and otherwise each part's."""
        numbers = [f"{int(its[column].iloc[0]):,}" for its in parts]
        return numbers[0] if len(set(numbers)) == 1 else f"{text.listed(numbers)} in turn"

    datasets = set(table.get("dataset", ()))
    reasons = {
        reason
        for run in runs
        for part, its in run.record.skipped.items()
        if part.partition(" (")[0] in datasets
        for reason in its
    }
    said = ["95% intervals", *[f"n = {each('n')}"] * bool(parts)]
    if "skipped" in table and table["skipped"].any():
        bound = "up to " if table["skipped"].nunique() > 1 else ""
        counted = each("skipped") if parts else f"{bound}{table['skipped'].max():,}"
        said.append(f"Skipped: {counted}" + f". Why: {'; '.join(sorted(reasons))}" * bool(reasons))
    elif "skipped" in table:
        said.append("Nothing skipped")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(text.literal(". ".join(said) + "."))
        text.download(table, name, "CSV")


def table(name: str, shown: pd.DataFrame) -> None:
    numbers = st.column_config.NumberColumn(format="%.3f")
    formats = dict.fromkeys(shown.select_dtypes("float").columns, numbers)
    st.dataframe(shown, hide_index=True, column_config=formats, placeholder="–", height="content")
    text.download(shown, name, "CSV")


def provenance(name: str, runs: Sequence[Result], reports: bool = True) -> None:
    if not runs:
        return
    text.commands(run.request.command() for run in runs)
    with st.expander("Where these numbers came from" + ", and reports to download" * reports):
        for run in runs:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(run.title)
                if reports:
                    text.report(run)
            st.json(asdict(run.record), expanded=False)
        text.download(
            lambda: pd.concat(run.table for run in runs), f"{name}-all", "Every figure as CSV"
        )


def at(curve: pd.DataFrame, layer: int | None = None) -> "pd.Series[Any]":
    """A curve's row at one layer: by default the last."""
    return curve.iloc[-1 if layer is None else layer]


def with_interval(row: "pd.Series[Any]") -> str:
    return f"{row['value']:.1%} ({row['low']:.1%} to {row['high']:.1%})"


def spans(layers: Sequence[int]) -> str:
    """Layers in words: "layers 1 to 4 and 7"."""
    starts = [layer for layer in layers if layer - 1 not in layers]
    ends = [layer for layer in layers if layer + 1 not in layers]
    parts = [f"{a} to {b}" if b > a else str(a) for a, b in zip(starts, ends, strict=True)]
    return f"layer{'s' * (len(layers) > 1)} {text.listed(parts)}" if layers else "no layer"
