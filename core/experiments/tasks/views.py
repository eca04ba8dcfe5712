"""The views of runs of the tasks."""

from collections.abc import Iterator, Sequence

import pandas as pd

from ...base.model_names import label
from ...engine.piece_counts import UNKNOWN
from ...figures.curves import Line
from ...figures.points import intervals
from ...figures.view import View
from ...results.published import published
from ...results.result import Result
from ...results.table import select
from ...results.views import about, as_series, counts, of_lines
from ...text.findings import Finding, listed, with_interval

SENTIMENT = "sentiment_accuracy"
METRICS = {
    "seg_f1": "Segmentation (F1)",
    "pos_f1": "Parts of speech (F1)",
    "feats_f1": "Features (F1)",
    "joint_seg_f1": "Segmentation, learnt with entities (F1)",
    "joint_ner_f1": "Entities, learnt with segmentation (F1)",
    "token_ner_f1": "Entities on words (F1)",
    "segment_ner_f1": "Entities on gold segments (F1)",
    SENTIMENT: "Sentiment or label (accuracy)",
}
PIECES = {
    "1": "1 piece", "2": "2 pieces", "3+": "3+ pieces", "whole": "whole", "split": "split",
    UNKNOWN: "cannot be spelt",
}  # fmt: skip
FREQUENT = 10  # occurrences in the training set
_BANDS = {
    "": "All",
    "frequent": f"Seen {FREQUENT}+ times",
    "rare": f"Seen 1 to {FREQUENT - 1} times",
    "unseen": "Never seen",
}
_LEAST_TO_STATE = 20  # words or mentions: the finding shows no interval, as the chart does


def of_run(run: Result) -> Iterator[View]:
    for metric in run.table["metric"].unique():
        yield from (view for view in (by_layer([run], metric), by_pieces(run, metric)) if view)
    if not run.request.data:
        yield beside_the_paper([run])


def remarks(run: Result, _rows: pd.DataFrame) -> list[str]:
    record, said = run.record, []
    if run.request.data and record.best_layers:
        said.append(f"The development sentences chose layer {max(record.best_layers.values())}.")
    if majority := record.facts.get("majority class"):
        said.append(f"Always giving the commonest label scores {majority:.3f}.")
    return said


def at_best_layer(run: Result) -> pd.DataFrame:
    """Each task at the layer chosen on dev, or fine-tuned at the last."""
    table = run.summary
    best = table["metric"].map(run.record.best_layers).fillna(table["layer"].max())
    return table[table["layer"] == best]


def by_layer(runs: Sequence[Result], metric: str) -> View:
    lines = [Line(run.label, run.curve(metric=metric, condition="all")) for run in runs]
    findings = [
        Finding(f"{{}}: {{}} at layer {best['layer']}.", run.label, with_interval(best))
        for run in runs
        for _, best in select(at_best_layer(run), metric=metric, condition="all", by="").iterrows()
    ]
    title = f"{METRICS[metric]}, by layer"
    if metric != SENTIMENT or not runs:
        return of_lines(title, lines, "F1", runs, findings, chance=None, floor=0.9)
    majority = runs[0].record.facts["majority class"]
    note = f"Chance is the commonest label, which {majority:.1%} of the test sentences have."
    return of_lines(title, lines, "Accuracy", runs, findings, [note], chance=majority, floor=0.6)


def by_pieces(run: Result, metric: str) -> View | None:
    table = select(at_best_layer(run), metric=metric, condition=list(PIECES), by=["", "frequency"])
    if table.empty:
        return None
    order = [
        (list(_BANDS).index(band), list(PIECES).index(pieces))
        for band, pieces in table[["level", "condition"]].to_numpy()
    ]
    table = table.iloc[sorted(range(len(order)), key=order.__getitem__)]
    table = as_series(table, table["level"].map(_BANDS) + ": " + table["condition"].map(PIECES))
    figure = intervals(table, f"F1 at layer {table['layer'].iloc[0]}", chance=None)
    said = _cost_of_splitting(run, table, "mentions" if "ner" in metric else "words")
    notes = [counts(table.head(1), [run], sizes=False)]
    return View(f"What splitting costs: {METRICS[metric]}", run.title, figure, [said], notes)


def beside_the_paper(runs: Sequence[Result]) -> View:
    ours = [
        select(at_best_layer(run), condition="all", by="").assign(name=run.label) for run in runs
    ]
    theirs = select(published(), experiment="tasks")
    names = "the paper's: " + theirs["model"].map(label).str.removeprefix("dicta-il/")
    both = pd.concat([*ours, theirs.assign(name=names)])
    wide = both.pivot_table("value", "name", "metric", sort=False).reindex(columns=list(METRICS))
    note = (
        f"We ran {listed(sorted({label(run.request.model) for run in runs}))}. The paper's rows "
        "are its fine-tuned scores, copied and not measured. Our copy lacks its Table 5, on "
        "sentiment."
    )
    return View(
        "Beside the paper's Tables 3 and 4",
        about(runs),
        wide.reset_index(names="run"),
        notes=[note],
    )


def _cost_of_splitting(run: Result, table: pd.DataFrame, things: str) -> Finding:
    """Whole against most split, overall and among unseen words, wherever there are enough."""
    split = "split ones" if things == "mentions" else "the most split"
    templates = {
        "": f"{{}} on whole {things} and {{}} on {split}",
        "unseen": "among those never seen in training, {} and {}",
    }
    enough = table[(table["condition"] != UNKNOWN) & (table["n"] >= _LEAST_TO_STATE)]
    parts = {
        template: rows
        for band, template in templates.items()
        if len(rows := select(enough, level=band)) > 1
        and rows["condition"].iloc[0] in ("1", "whole")
    }
    values = [f"{rows['value'].iloc[end]:.1%}" for rows in parts.values() for end in (0, -1)]
    said = "; ".join(parts) or f"too few whole or split {things} to compare"
    return Finding(f"{{}}: {said}.", run.label, *values)
