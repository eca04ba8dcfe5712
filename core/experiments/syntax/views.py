"""The views of syntax runs."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import pandas as pd

from ... import languages
from ...base.model_names import XLM_R
from ...data.treebanks.surface import FEATURES, POS
from ...figures.base import BLUE, GREY, ORANGE, PINK
from ...figures.curves import Line, curves
from ...figures.points import intervals
from ...figures.view import View
from ...results import choosing
from ...results.result import Result
from ...results.views import as_series, counts
from ...text.findings import Finding, listed, with_interval
from . import learning
from .corpus import PUD
from .names import (
    CHAIN,
    CONDITIONS,
    CONTROL,
    HELD_OUT,
    LANGUAGE,
    RELATION,
    TASK,
    TREE,
    UNTRAINED,
    title,
)

_COLOURS = {TASK: BLUE, CONTROL: ORANGE, UNTRAINED: PINK, CHAIN: GREY}
_PAPERS_LANGUAGES = ("en", "ru", "ko")
_NEARLY_ALL, _NEARLY_AS_WELL = 0.95, 0.05
_HEADINGS = {
    "learnt": "learnt at",
    "learnt_low": "earliest",
    "learnt_high": "latest",
    "value": "best score",
}
_LEARNT = (
    "A score rises from layer 0 to its best layer. “Learnt at” is the middle of that rise: the "
    "mean layer of the gain. Its 95% interval resamples the test sentences."
)


def of_run(run: Result) -> Iterator[View]:
    yield learnt(run)
    if run.mixes_languages:
        yield by_language(run)
    yield from (with_controls(run, kind) for kind in learning.kinds(run))


def remarks(run: Result, _rows: pd.DataFrame) -> list[str]:
    return [str(finding) for finding in learnt(run).findings]


def with_controls(run: Result, kind: str) -> View:
    rows = learning.curve(run, kind)
    found = {name: learning.curve(run, kind, name) for name in _COLOURS}
    lines = [
        Line(CONDITIONS[x], own, _COLOURS[x], x != TASK) for x, own in found.items() if len(own)
    ]
    best = run.record.best_layers[kind]
    said = Finding("{} in {}: ", title(kind), run.model_label)
    said = said.then(f"{{}} at layer {best}", with_interval(rows.iloc[best]))
    said = (
        said.then(", from {} at layer 0.", f"{rows['value'].iloc[0]:.1%}")
        if best
        else said.then(".")
    )
    axis = "Arcs found (UUAS)" if kind == TREE else "Accuracy"
    figure = curves(lines, axis, chance=None, mark=best, height=240)
    return View(f"{title(kind)} by layer", run.title, figure, [said], [counts(figure.table, [run])])


def learnt(run: Result) -> View:
    table = learning.learnt_layers(run)
    clear, flat = table.dropna(subset="learnt").sort_values("learnt"), table[table["learnt"].isna()]
    each = [
        f"{title(str(x.kind))} at layer {x.learnt:.1f} ({x.learnt_low:.1f} to {x.learnt_high:.1f})"
        for x in clear.itertuples()
    ]
    said = [Finding("Learnt: {}.", "; ".join(each))] if each else []
    for is_high, kinds in flat.groupby(flat["layer 0"] >= _NEARLY_ALL)["kind"]:
        why = "The lowest layer already gets nearly all of" if is_high else "No clear gain in"
        said.append(Finding(why + ": {}.", listed(list(map(title, kinds)))))
    behind = clear["value"] - clear[[CONTROL, UNTRAINED]].max(axis="columns")
    if matched := list(map(title, clear["kind"][behind < _NEARLY_AS_WELL])):
        doubt = "A control does nearly as well on: {}. The probe may only remember the words."
        said.append(Finding(doubt, listed(matched)))
    shown = table.assign(kind=table["kind"].map(title)).drop(columns=["model", "lang", "dataset"])
    shown = shown.dropna(axis="columns", how="all").rename(columns=_HEADINGS)
    notes = [
        _LEARNT,
        f"The probes learnt from {run.record.settings['training sentences']:,} sentences. The "
        "scores are on n words or arcs of other sentences, and the controls are at the best layer.",
    ]
    return View("Where each is learnt", run.title, shown, said, notes)


def by_relation(run: Result) -> View:
    layer = run.record.best_layers[TREE]
    rows = run.curve(RELATION, layer=layer).sort_values("value", ascending=False)
    figure = intervals(as_series(rows, rows["level"]), f"Arcs found at layer {layer}", chance=None)
    notes = ["The names are Universal Dependencies': nsubj is a subject, and obj an object."]
    return View("Which arcs are found", run.title, figure, notes=notes)


def by_language(run: Result) -> View:
    """Of the run on every treebank."""
    layer = run.record.best_layers[TREE]
    rows = run.curve(["", LANGUAGE], metric="uuas", layer=layer)
    table = rows.pivot(index="level", columns="condition", values="value")[[TASK, HELD_OUT, CHAIN]]
    table = table.rename(columns=CONDITIONS, index=lambda x: languages.get(x).name if x else "All")
    seen, unseen = (f"{table[CONDITIONS[x]]['All']:.1%}" for x in (TASK, HELD_OUT))
    said = Finding(
        f"At layer {layer}, one probe finds {{}} of the arcs in all these languages. In a "
        "language that was left out of its training, it finds {}.",
        seen,
        unseen,
    )
    shown = table.rename_axis(index=LANGUAGE, columns=None).sort_index().reset_index()
    return View("One probe for all languages", run.title, shown.assign(layer=layer), [said])


def atlas_runs() -> dict[str, Result]:
    """XLM-R on the same sentences in each language."""
    return {run.request.lang: run for run in choosing.shipped("syntax", model=XLM_R, dataset=PUD)}


@cache
def across_languages(kind: str) -> View:
    runs = list(atlas_runs().values())
    table = pd.concat(map(learning.learnt_layers, runs), ignore_index=True).query("kind == @kind")
    table = table.assign(series=[languages.get(code).name for code in table["lang"]])
    scores = {name: f"score {name}" for name in ("low", "high")} | {"value": "score"}
    layers = {"learnt": "value", "learnt_low": "low", "learnt_high": "high"}
    clear = table.dropna(subset="learnt").sort_values("learnt").rename(columns=scores | layers)
    heading, about = f"{title(kind)}, in each language", "Syntax · XLM-R · PUD"
    if clear.empty:
        said = Finding("No language has a clear gain in: {}.", title(kind))
        return View(heading, about, table[["series", "layer 0", "value", "n"]], [said])
    notes = [
        _LEARNT,
        "Every language trains on the same 600 sentences, and is tested on the same 300.",
    ]
    if flat := list(table["series"][table["learnt"].isna()]):
        notes.append(f"No clear gain over layer 0: {listed(flat)}.")
    ends = (
        x
        for _, row in clear.iloc[[0, -1]].iterrows()
        for x in (with_interval(row, ".1f"), row["series"])
    )
    said = Finding(
        f"{title(kind)}: the earliest is layer {{}}, in {{}}, and the latest is {{}}, in {{}}.",
        *ends,
    )
    figure = intervals(clear, "Learnt at layer", chance=None, is_rate=False)
    return View(heading, about, figure, [said], notes)


@cache
def tree_against_labels() -> View:
    """The first half of the paper's explanation: words' labels low, and the tree above them."""
    runs = atlas_runs()
    pairs = {
        f"{languages.get(lang).name}: {title(kind).lower()}": (
            (runs[lang], TREE),
            (runs[lang], kind),
        )
        for lang in _PAPERS_LANGUAGES
        for kind in learning.kinds(runs[lang])[1:]
    }
    said = "The tree is learnt clearly later than the label in {} cases, and clearly earlier in {}."
    return _differences(
        "Is the tree learnt later?", "The tree's layer minus the label's", pairs, said
    )


@cache
def russian_against_english() -> View:
    """The second half: Russian needs more layers."""
    english, russian = (atlas_runs()[lang] for lang in ("en", "ru"))
    pairs = {title(kind): ((russian, kind), (english, kind)) for kind in (POS, *FEATURES, TREE)}
    said = "Russian is clearly later than English in {} cases, and clearly earlier in {}."
    return _differences(
        "Does Russian need more layers?", "Russian's layer minus English's", pairs, said
    )


def _differences(
    question: str, axis: str, pairs: Mapping[str, Sequence[tuple[Result, str]]], template: str
) -> View:
    rows, unclear = [], []
    for series, sides in pairs.items():
        is_measured = all(kind in learning.kinds(run) for run, kind in sides)
        if is_measured and (found := learning.difference(*sides)):
            rows.append({"series": series, **found, "model": XLM_R, "dataset": PUD})
        else:
            unclear.append(series)
    table = pd.DataFrame(rows)
    later, earlier = (table["low"] > 0).sum(), (table["high"] < 0).sum()
    notes = [
        "XLM-R on PUD's parallel sentences. The 95% intervals are paired, and not "
        "corrected for their number."
    ]
    if unclear:
        notes.append(
            f"Left out, with no clear gain over layer 0 on one side: {'; '.join(unclear)}."
        )
    said = Finding(template, f"{later} of {len(table)}", earlier or "none")
    return View(
        question, "Syntax · XLM-R · PUD", intervals(table, axis, 0, is_rate=False), [said], notes
    )
