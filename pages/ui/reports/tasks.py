"""The Hebrew tasks over their test sets."""

import pandas as pd
import streamlit as st

from core import stored_runs
from core.engine.checkpoints import ALEPHBERT_GIMMEL, label
from core.figures.curves import Line
from core.figures.points import intervals
from core.results.analysis import at_best_layer
from core.results.published import published
from core.results.result import Result
from core.results.table import select
from core.subwords.counts import UNKNOWN
from core.tasks.breakdown import FREQUENT

from .. import charts, pickers, text
from . import common
from .common import figure, rows, with_interval
from .launcher import launcher

METRICS = {
    "seg_f1": "Segmentation",
    "pos_f1": "Parts of speech",
    "feats_f1": "Features",
    "joint_seg_f1": "Segmentation, learnt with entities",
    "joint_ner_f1": "Entities, learnt with segmentation",
    "token_ner_f1": "Entities on words",
    "segment_ner_f1": "Entities on gold segments",
    "sentiment_accuracy": "Sentiment",
}
_PIECES = {
    "1": "1 piece", "2": "2 pieces", "3+": "3+ pieces", "whole": "whole", "split": "split",
    UNKNOWN: "cannot be spelt",
}  # fmt: skip
_LEAST_TO_STATE = 20  # words or mentions: a sentence shows no interval, as the chart does
_BANDS = {
    "": "All",
    "frequency=frequent": f"Seen {FREQUENT}+ times",
    "frequency=rare": f"Seen 1 to {FREQUENT - 1} times",
    "frequency=unseen": "Never seen",
}


def results() -> None:
    runs = [run for run in stored_runs("tasks") if not run.request.data]
    chosen = common.pick_runs(runs, common.find(runs))
    metric = pickers.choice("Task", "metric", METRICS, menu=True)
    by_layer(chosen, metric)
    if metric != "sentiment_accuracy" and chosen:
        figure_number = 4 if "ner" in metric else 1
        st.subheader(f"What splitting costs (Figure {figure_number})", anchor=False)
        for number, run in enumerate(chosen):
            if number % 2 == 0:
                columns = st.columns(2, gap="medium")
            with columns[number % 2]:
                by_pieces(run, metric)
    beside_the_paper(runs)
    common.provenance("tasks", chosen)
    launcher("tasks", ["he"])


def by_layer(chosen: list[Result], metric: str) -> None:
    st.subheader("Where the task lives", anchor=False)
    lines = [Line(run.title, rows(run, metric=metric, condition="all")) for run in chosen]
    for run in chosen:
        for _, best in select(
            at_best_layer(run), metric=metric, condition="all", group=""
        ).iterrows():
            text.finding(f"{{}}: {{}} at layer {best['layer']}.", run.title, with_interval(best))
    if metric == "sentiment_accuracy" and chosen:
        majority = chosen[0].record.facts["majority class"]
        st.caption(
            f"Chance is the majority class: {majority:.1%} of the test comments are positive."
        )
        figure("tasks", lines, "Accuracy", chosen, chance=majority, floor=0.6)
    else:
        figure("tasks", lines, "F1", chosen, chance=None, floor=0.9)


def by_pieces(run: Result, metric: str) -> None:
    table = select(at_best_layer(run), metric=metric, condition=list(_PIECES))
    if table.empty:
        return
    order = table["group"].map(list(_BANDS).index) * 10 + table["condition"].map(
        list(_PIECES).index
    )
    table = table.iloc[order.argsort()]
    cost_of_splitting(run, table, "mentions" if "ner" in metric else "words")
    labels = (
        table["group"].map(_BANDS)
        + ": "
        + table["condition"].map(_PIECES)
        + " (n = "
        + table["n"].astype(str)
        + ")"
    )
    charts.show(
        intervals(table.assign(label=labels), f"F1 at layer {table['layer'].iloc[0]}", chance=None)
    )
    common.counts(f"tasks-pieces-{run.name}", table, [], [run])


def cost_of_splitting(run: Result, table: pd.DataFrame, things: str) -> None:
    """Whole against most split, overall and among unseen words, wherever there are enough."""
    split = "split ones" if things == "mentions" else "the most split"
    templates = {
        "": f"{{}} on whole {things} and {{}} on {split}",
        "frequency=unseen": "among those never seen in training, {} and {}",
    }
    enough = table[(table["condition"] != UNKNOWN) & (table["n"] >= _LEAST_TO_STATE)]
    parts = {template: select(enough, group=group) for group, template in templates.items()}
    both = {
        t: p for t, p in parts.items() if len(p) > 1 and p["condition"].iloc[0] in ("1", "whole")
    }
    values = [f"{part['value'].iloc[end]:.1%}" for part in both.values() for end in (0, -1)]
    said = "; ".join(both) or f"too few whole or split {things} to compare"
    text.finding(f"{{}}: {said}.", run.title, *values)


def beside_the_paper(runs: list[Result]) -> None:
    st.subheader("Beside the paper's Tables 3 and 4", anchor=False)
    ours = [
        select(at_best_layer(run), condition="all", group="").assign(name=run.title)
        for run in common.in_order(runs)
    ]
    theirs = select(published(), experiment="tasks")
    both = pd.concat(
        [
            *ours,
            theirs.assign(
                name="the paper's: " + theirs["model"].map(label).str.removeprefix("dicta-il/")
            ),
        ]
    )
    wide = both.pivot_table("value", "name", "metric", sort=False).reindex(columns=list(METRICS))
    common.table("tasks-beside-the-paper", wide.reset_index(names="run"))
    ran = text.listed(sorted({label(run.request.model) for run in runs}))
    st.caption(
        text.literal(
            f"We ran {ran}. The paper's rows are its fine-tuned scores, copied and not measured; "
            "our copy "
            "lacks the values of its Table 5, on sentiment. To run a Hebrew-only model:"
        )
    )
    st.code(f"layerwise run tasks --model {ALEPHBERT_GIMMEL} --finetune", language=None)
