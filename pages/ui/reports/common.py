"""What every Results view is made of: choosing runs, and a figure with its counts."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import pandas as pd
import streamlit as st

from core import languages
from core.engine.checkpoints import label
from core.results.published import published
from core.results.storage import Result
from core.results.table import select

from .. import address, charts, text
from ..charts import Line

PROTOCOLS = {"default": "Default", "paper": "The paper's method"}
READOUTS = {"pair": "Word pairs", "mean": "Mean of pieces", "cls": "First token"}
DATASETS = {
    "ntrex": "NTREX (news)",
    "flores": "FLORES (encyclopedic)",
    "pud": "PUD (news and Wikipedia)",
    "tatoeba": "Tatoeba (short, everyday)",
    "gulordava": "Gulordava",
    "blimp": "BLiMP",
    "rublimp": "RuBLiMP",
}
LANGUAGE_COLOURS = {
    "en": charts.BLUE,
    "ru": charts.RED,
    "ko": charts.GREEN,
    "he": charts.PINK,
    "it": charts.ORANGE,
}


def title(run: Result) -> str:
    request = run.request
    parts = [languages.get(request.lang).name] * (request.experiment not in ("splits", "tasks"))
    parts += [label(request.model)]
    parts += [DATASETS[request.dataset]] if request.dataset not in (None, "gulordava") else []
    parts += ["the paper's method"] * (request.protocol == "paper")
    parts += ["fine-tuned" if request.finetune else "frozen"] * (request.experiment == "tasks")
    parts += ["whole sentences"] * (request.scoring == "sentence")
    parts += [f"limit {request.limit}"] * bool(request.limit)
    parts += [] if run.shipped else [f"yours, {run.record.finished[:16].replace('T', ' ')}"]
    return " · ".join(parts)


def find(runs: Sequence[Result], **wanted: object) -> list[Result]:
    """The shipped runs whose requests have these values. `model=None` is the language's default."""

    def matches(run: Result) -> bool:
        default = (
            {"model": languages.get(run.request.lang).model}
            if wanted.get("model", "") is None
            else {}
        )
        return run.shipped and (wanted | default).items() <= asdict(run.request).items()

    return in_order([run for run in runs if matches(run)])


def in_order(runs: Sequence[Result]) -> list[Result]:
    """By language, with each one's default run first."""

    def place(run: Result) -> tuple[object, ...]:
        r = run.request
        lang = [*LANGUAGE_COLOURS, r.lang].index(r.lang)
        other_model = r.model != languages.get(r.lang).model
        return not run.shipped, r.protocol, lang, r.dataset not in (None, "gulordava"), other_model

    return sorted(runs, key=place)


def twins(runs: Sequence[Result], run: Result) -> dict[str, Result]:
    """A run and the same run under the other protocol, if there is one: by protocol."""
    same = [r for r in runs if replace(r.request, protocol=run.request.protocol) == run.request]
    return {r.request.protocol: r for r in (*reversed(same), run)}


def pick_run(runs: Sequence[Result]) -> Result:
    named = {run.folder.name: run for run in in_order(runs)}
    chosen = address.one_of("run", list(named))
    st.selectbox(
        "Run",
        list(named),
        format_func=lambda n: title(named[n]),
        width=440,
        **address.bound("run", chosen),
    )
    return named[chosen]


def pick_runs(runs: Sequence[Result], default: Sequence[Result]) -> list[Result]:
    named = {run.folder.name: run for run in in_order(runs)}
    asked = address.get("run", "|".join(run.folder.name for run in default))
    chosen = [name for name in dict.fromkeys(asked.split("|")) if name in named]
    st.multiselect(
        "Runs",
        list(named),
        format_func=lambda n: title(named[n]),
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
    charts.curves(lines, axis, **options)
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
        counted = each("skipped") if parts else f"up to {table['skipped'].max():,}"
        said.append(
            f"Skipped in the test set: {counted}"
            + f". Why: {'; '.join(sorted(reasons))}" * bool(reasons)
        )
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


def provenance(experiment: str, runs: Sequence[Result]) -> None:
    if not runs:
        return
    with st.expander("Where these numbers came from"):
        for run in runs:
            st.code(shlex.join(run.request.command()), language=None, wrap_lines=True)
            st.json(asdict(run.record), expanded=False)
        text.download(
            pd.concat(run.table for run in runs), f"{experiment}-all", "Every figure as CSV"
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
