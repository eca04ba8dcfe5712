"""The views that any run has, and what an experiment's own views of its runs are made of."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..base.errors import LayerwiseError
from ..base.model_names import leftwards
from ..figures.base import Figure
from ..figures.curves import MOST_LINES, Line, curves
from ..figures.points import intervals
from ..figures.view import View
from ..text.direction import isolated
from ..text.findings import Caution, Finding, joined, listed, with_interval
from . import breakdowns
from .breakdowns import By
from .declaration import Metric
from .items import own_column
from .record import READS
from .regions import REGION
from .table import Curve

if TYPE_CHECKING:
    from .result import Result

LEAST_ITEMS = 5  # that a finding may rest on
_MOST_NAMED = 4  # groups in a finding
_MOST_BREAKDOWNS = 12
_CEILING = 0.95
NO_LAYER_0 = "Layer 0 lies far outside this scale, and is left out."


def of_run(run: "Result", curve: Curve, by: By = (), only: Sequence[str] = ()) -> View:
    """One curve, overall or by groups. `only` keeps some of the series."""
    if not by and run.curve(**breakdowns.stored(run, curve)).empty:  # it has no overall figure
        by = breakdowns.groupings(run, curve)[0]
    names = breakdowns.never_pooled(run, curve, by)
    rows = breakdowns.breakdown(run, curve, names)
    labels = rows.iloc[:, len(run.table.columns) :].to_numpy()
    groups = [", ".join(map(": ".join, zip(names, row, strict=True))) for row in labels]
    rows = as_series(rows, [group or "all items" for group in groups])
    rows = rows[rows["series"].isin(only)] if only else rows
    title = breakdowns.describe(run, curve, "" if REGION in names else None) + (
        f", by {listed(names)}" if names else ""
    )
    metric = run.metric(curve["metric"])
    notes = [
        *_at_its_ceiling(rows, metric),
        *run.record.notes,
        *run.experiment.remarks(run, rows),
        counts(rows, [run], sizes=False),
    ]
    if is_dwarfed_by_layer_0(rows, metric):
        rows, notes = rows[rows["layer"] > 0], [NO_LAYER_0, *notes]
    return View(title, run.title, draw(rows, metric), [at_the_end(rows, metric)], notes)


def is_dwarfed_by_layer_0(rows: pd.DataFrame, metric: Metric) -> bool:
    """A causal model's embeddings predict their own piece again, and give others 100 bits."""
    every, later = (x["value"].max() - x["value"].min() for x in (rows, rows[rows["layer"] > 0]))
    return bool(metric.unit and every > 2 * later)


def _at_its_ceiling(rows: pd.DataFrame, metric: Metric) -> list[str]:
    last = rows.groupby("series").tail(1)
    if not metric.from_margin or np.average(last["value"], weights=last["n"]) < _CEILING:
        return []
    said = (
        f"{metric.title} is at its ceiling at the last layer, so it cannot show whether conditions "
        "differ there. The margin can: it says by how much the good form leads."
    )
    return [Caution(said) if len(last) > 1 else said]


def every_view(run: "Result") -> Iterator[View]:
    """The experiment's own, and then each curve, with the main one's breakdowns."""
    main, *others = breakdowns.curves(run)
    yield from run.experiment.views(run)
    if len(run.curve(**main)):
        yield of_run(run, main)
    yield from (of_run(run, main, by) for by in breakdowns.groupings(run, main)[:_MOST_BREAKDOWNS])
    own = [name for name in breakdowns.crossable(run, main) if own_column(run, name)]
    if len(own) > 1:
        with suppress(LayerwiseError):  # they may make too many groups together
            yield of_run(run, main, own[:2])
    yield from (of_run(run, curve) for curve in others)


def as_series(rows: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """With a `series` column: each row's name, and how many items it rests on."""
    return rows.assign(series=[f"{x} (n = {n})" for x, n in zip(names, rows["n"], strict=True)])


def draw(rows: pd.DataFrame, metric: Metric) -> Figure:
    """Rows with a `series`: curves if there are layers and few series, or else the last layer."""
    grouped = rows.groupby("series", sort=False)
    if grouped.size().max() > 1 and grouped.ngroups <= MOST_LINES:
        lines = [Line(str(label), part) for label, part in grouped]
        floor = None if metric.unit else 0.3 if metric.chance else 0
        return curves(lines, metric.axis, chance=metric.chance, floor=floor)
    where = " at the last layer" if rows["layer"].notna().any() else ""
    return intervals(grouped.tail(1), metric.axis + where, metric.chance, is_rate=not metric.unit)


def at_the_end(rows: pd.DataFrame, metric: Metric) -> Finding:
    """Each series' last figure or, of many, the lowest and the highest."""
    last = rows.groupby("series", sort=False).tail(1)
    enough = last[last["n"] >= LEAST_ITEMS]
    if enough.empty:
        names = listed(list(last["series"][:_MOST_NAMED]))
        return Finding("There are too few items for a finding: {}.", names)
    said = Finding(metric.axis + (", at the last layer: " if last["layer"].notna().any() else ": "))
    if len(enough) <= _MOST_NAMED:
        found = joined((_for(row, metric) for _, row in enough.iterrows()), "; ")
    elif not metric.unit and not differ_clearly(enough):
        found = Finding("no group clearly differs from another")
    else:
        ends = enough.sort_values("value").iloc[[0, -1]]
        lowest, highest = (_for(row, metric) for _, row in ends.iterrows())
        found = joined([Finding("from"), lowest, Finding("to"), highest])
    said = joined([said, found], "").then(".")
    return said.then(" The other groups have too few items.") if len(enough) < len(last) else said


def differ_clearly(rows: pd.DataFrame) -> bool:
    """Whether any two of the intervals are apart."""
    return bool(rows["low"].max() > rows["high"].min())


def of_lines(
    title: str,
    lines: Sequence[Line],
    axis: str,
    runs: Sequence["Result"],
    findings: Sequence[Finding] = (),
    notes: Sequence[str] = (),
    **look: Any,
) -> View:
    """Curves from runs, with their counts. A line with no rows is named, and not just dropped."""
    drawn = [line for line in lines if len(line.rows)]
    if missing := [line.label for line in lines if not len(line.rows)]:
        notes = [
            f"Not drawn, as it was not measured for this choice: {'; '.join(missing)}.",
            *notes,
        ]
    if not drawn:
        return View(title, about(runs), pd.DataFrame(), (), notes or ["No run is chosen."])
    figure = curves(drawn, axis, **look)
    return View(title, about(runs), figure, findings, [*notes, counts(figure.table, runs)])


def about(runs: Sequence["Result"]) -> str:
    labels = "; ".join(run.label for run in runs)
    return f"{runs[0].experiment.title} · {labels}" if runs else ""


def counts(table: pd.DataFrame, runs: Sequence["Result"], sizes: bool = True) -> str:
    """The intervals' level, each measured series' n, and what was skipped and why."""
    ours = table[table["protocol"] != "published"] if "protocol" in table else table
    firsts = ours.groupby("series", sort=False).head(1)

    def each(column: str) -> str:
        numbers = [f"{int(number):,}" for number in firsts[column]]
        return numbers[0] if len(set(numbers)) == 1 else f"{listed(numbers)} in turn"

    said = ["95% intervals"]
    if sizes and len(firsts):
        said.append(f"n = {each('n')}")
    if "skipped" in table and not table["skipped"].any():
        said.append("None of their items was skipped")
    elif "skipped" in table:
        datasets = set(table["dataset"])
        reasons = {
            reason
            for run in runs
            for part, counted in run.record.skipped.items()
            if part in datasets or part.rpartition(" (")[0] in datasets
            for reason in counted
        }
        said.append(f"Skipped: {each('skipped')}")
        said += [f"Why: {'; '.join(sorted(reasons))}"] if reasons else []
    causal = dict.fromkeys(run.request.model for run in runs if READS in run.record.settings)
    return " ".join([". ".join(said) + ".", *map(leftwards, causal)])


def _for(row: "pd.Series[Any]", metric: Metric) -> Finding:
    name = isolated(row["series"]).replace("{", "{{").replace("}", "}}")  # not a value, so not bold
    return Finding(f"{{}} for {name}", with_interval(row, metric.form()))
