"""The views of word-order runs."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import pandas as pd

from ... import languages
from ...base.model_names import MBERT, XLM_R, label
from ...data.corpora.sentences import ATLAS
from ...figures.base import GREY, LANGUAGE_COLOURS, ORANGE, SKY
from ...figures.curves import Line, stacked
from ...figures.points import intervals
from ...figures.view import View
from ...results import choosing, comparison
from ...results.published import paper_lines
from ...results.record import READS
from ...results.result import Result
from ...results.table import select
from ...results.views import LEAST_ITEMS, about, as_series, counts, of_lines
from ...text.findings import Finding, joined, listed, spans, with_interval
from . import extras

READOUTS = {"pair": "Word pairs", "mean": "Mean of pieces", "cls": "First token"}
TEST_SETS = {
    "ntrex": "NTREX (news)",
    ATLAS: "The atlas's sentences",
    "flores": "FLORES (encyclopedic)",
    "pud": "PUD (news and Wikipedia)",
    "tatoeba": "Tatoeba (short, everyday)",
}
_MOVED = {
    "capital": "a capital moved",
    "stop": "the stop moved",
    "neither": "neither moved",
    "": "all swaps",
}


def of_run(run: Result) -> Iterator[View]:
    if run.request.data or run.request.more or run.mixes_languages:
        yield from extras.of_run(run)
        return
    dataset = run.table["dataset"].iloc[0]
    if run.request.protocol == "paper":
        yield from (papers_method([run]), surface_traces([run], "mean"))
    else:
        yield accuracy([run], "pair", dataset, overlay=True)
        yield from (localisation([run], dataset), controls([run], "pair", dataset), genres([run]))


def remarks(run: Result, rows: pd.DataFrame) -> list[str]:
    said = [f"The probe is {how}."] if (how := run.record.settings.get("probe")) else []
    return said + _last_token([run], rows["readout"].iloc[0])


def _last_token(runs: Sequence[Result], readout: str) -> list[str]:
    if readout != "cls" or not any(READS in run.record.settings for run in runs):
        return []
    return ["A causal model's first token sees no other, so its last token is read instead."]


def accuracy(runs: Sequence[Result], readout: str, dataset: str, overlay: bool = False) -> View:
    lines = _lines(runs, readout, dataset, "accuracy")
    findings = at_best_layers(runs, lines, f"task/{readout}", "{}: {} right at its best layer")
    notes = _trained_on(runs, dataset) + _last_token(runs, readout)
    if overlay:
        lines += _papers_lines(("en", "ru"))
        notes.append(
            "The paper's figures are for the first token, on the UMC corpus, with RuBERT for "
            "Russian and with swaps that move punctuation and capitals too."
        )
    title = f"Noticing a swap: {READOUTS[readout].lower()}, {TEST_SETS[dataset]}"
    return of_lines(title, lines, "Accuracy", runs, findings, notes, floor=0.4)


def localisation(runs: Sequence[Result], dataset: str) -> View:
    lines = _lines(runs, "pair", dataset, "localisation")
    findings = at_best_layers(
        runs, lines, "task/localisation", "{}: finds the pair in {} at its best layer"
    )
    title, axis = f"Finding the swapped pair: {TEST_SETS[dataset]}", "Top pair is the swapped one"
    return of_lines(title, lines, axis, runs, findings, chance=None)


def at_best_layers(
    runs: Sequence[Result], lines: Sequence[Line], name: str, template: str
) -> list[Finding]:
    """For each run's line, at the layer that was chosen on development data."""
    return [
        Finding(f"{template}, {layer}.", line.label, with_interval(line.rows.iloc[layer]))
        for run, line in zip(runs, lines, strict=True)
        if (layer := run.record.best_layers.get(name)) is not None and len(line.rows)
    ]


@cache
def english_against_russian(readout: str) -> View:
    lines, findings, runs = [], [], []
    for model, colour in ((None, GREY), (XLM_R, SKY), (MBERT, ORANGE)):
        english, russian = (
            choosing.shipped("word-order", lang=lang, model=model, protocol="default")[0]
            for lang in ("en", "ru")
        )
        models = label(english.request.model), label(russian.request.model)
        name = f"{models[0]} for both" if model else " against ".join(models)
        rows = comparison.paired_difference(english, russian, dataset="ntrex", readout=readout)
        lines.append(
            Line(
                name, rows.assign(first=english.name, second=russian.name, readout=readout), colour
            )
        )
        ahead = map(spans, comparison.ahead(rows))
        findings.append(Finding("{}: English is ahead at {}, and Russian at {}.", name, *ahead))
        runs += [english, russian]
    title = f"English minus Russian: {READOUTS[readout].lower()}, {TEST_SETS['ntrex']}"
    return of_lines(title, lines, "English minus Russian", runs, findings, chance=0)


def controls(runs: Sequence[Result], readout: str, dataset: str) -> View:
    lines, capitals = [], []
    for run in runs:
        colour, name = LANGUAGE_COLOURS.get(run.request.lang), run.label
        shuffled = run.curve(dataset=dataset, readout=readout, condition="shuffled-labels")
        # The bag has no layers, so its one figure is drawn across them all.
        bag = run.curve(dataset=dataset, condition="bag-of-pieces").drop(columns="layer")
        lines += [
            Line(f"{name}: shuffled labels", shuffled, colour),
            Line(
                f"{name}: bag of pieces", bag.merge(shuffled[["layer"]], how="cross"), colour, True
            ),
        ]
        capitals += [f"{x:.1%} ({name})" for x in run.curve("capitals", dataset=dataset)["value"]]
    findings, notes = [], []
    if capitals:
        values = stacked(lines)["value"]
        ends = f"{values.min():.1%}", f"{values.max():.1%}"
        findings.append(Finding("The controls lie between {} and {}, around chance.", *ends))
        notes.append(
            "A shuffled probe is a random direction, and can be a point or two off chance by luck: "
            "the intervals resample sentences, not probes. The bag is in lower case. With its "
            f"capitals it can tell which word is first, and gets {listed(capitals)}."
        )
    title = f"Controls: {READOUTS[readout].lower()}, {TEST_SETS[dataset]}"
    return of_lines(title, lines, "Accuracy", runs, findings, notes, floor=0.4, height=220)


def genres(runs: Sequence[Result]) -> View:
    found = []
    for run in (run for run in runs if run.request.protocol == "default"):
        layer = run.record.best_layers["task/pair"]
        rows = run.curve(readout="pair", condition="task", metric="accuracy", layer=layer)
        found += [
            {"run": run.label, "test set": TEST_SETS[row["dataset"]], "layer": layer}
            | {"accuracy": row["value"]}
            | {name: row[name] for name in ("low", "high", "n", "skipped")}
            | {"calibration error": calibration_error(run, row["dataset"], layer)}
            for _, row in rows.iterrows()
        ]
    note = (
        "The word-pair probe at its best layer. The calibration error is the mean gap between its "
        "probability and the share of such sentences that really were swapped."
    )
    return View("Other genres, and calibration", about(runs), pd.DataFrame(found), notes=[note])


def calibration_error(run: Result, dataset: str, layer: int) -> float:
    """Over tenths of p_corrupted. NaN for the atlas, which keeps no probabilities."""
    items = select(run.items, dataset=dataset, condition="task", metric=["p_intact", "p_swapped"])
    if items.empty:
        return np.nan
    scores = items[str(layer)]
    tenths = (scores - (items["metric"] == "p_swapped")).groupby(
        (scores * 10).astype(int).clip(upper=9)
    )
    return float(np.average(tenths.mean().abs(), weights=tenths.size()))


def papers_method(runs: Sequence[Result]) -> View:
    ours, theirs, findings = (
        _lines(runs, "cls", runs[0].table["dataset"].iloc[0], "accuracy"),
        [],
        [],
    )
    for run, line in zip(runs, ours, strict=True):
        said = Finding("{}: {} at layer 1", line.label, with_interval(line.rows.iloc[1]))
        for paper in _papers_lines([run.request.lang]):
            said = said.then(", where the paper has {}", f"{paper.rows['value'].iloc[0]:.1%}")
            theirs.append(paper)
        findings.append(said.then("."))
    note = (
        "The paper used the UMC corpus, and RuBERT for Russian. Ours trains on WMT news and "
        "Tatoeba, is tested on NTREX, and has XLM-R for Russian."
    )
    return of_lines(
        "The paper's method on other data",
        ours + theirs,
        "Accuracy",
        runs,
        findings,
        [note],
        floor=0.4,
    )


def surface_traces(runs: Sequence[Result], readout: str) -> View:
    parts, findings = [], []
    for run in runs:
        name = languages.get(run.request.lang).name
        rows = run.curve(["moved", ""], condition="surface-trace", readout=readout, layer=1)
        parts.append(as_series(rows, f"{name}: " + rows["level"].map(_MOVED)))
        values = dict(rows.loc[rows["n"] >= LEAST_ITEMS, ["level", "value"]].to_numpy())
        each = (
            Finding(f"{{}} {'where' if level else 'over'} {words}", f"{values[level]:.0%}")
            for level, words in _MOVED.items()
            if level in values
        )
        findings.append(joined([Finding("{} is right:", name), joined(each, ", ")]).then("."))
    table = pd.concat(parts, ignore_index=True)
    notes = [
        "The paper's swaps, with a probe that is trained in full.",
        counts(table, runs, sizes=False),
    ]
    title = f"What a moved capital or stop gives away at layer 1: {READOUTS[readout].lower()}"
    return View(title, about(runs), intervals(table, "Accuracy at layer 1"), findings, notes)


def _lines(runs: Sequence[Result], readout: str, dataset: str, metric: str) -> list[Line]:
    one_each = len({run.request.lang for run in runs}) == len(runs)
    return [
        Line(
            run.label,
            run.curve(
                dataset=dataset,
                readout=readout if run.request.protocol == "default" else "cls",
                condition="task",
                metric=metric,
            ),
            LANGUAGE_COLOURS.get(run.request.lang) if one_each else None,
        )
        for run in runs
    ]


def _trained_on(runs: Sequence[Result], dataset: str) -> list[str]:
    """Why a run may lack a test set."""
    untested = (languages.get(run.request.lang) for run in runs if run.curve(dataset=dataset).empty)
    names = dict.fromkeys(language.name for language in untested if dataset in language.probe_text)
    return [
        f"The {name} probes were trained on this corpus, so it cannot test them." for name in names
    ]


def _papers_lines(langs: Sequence[str]) -> list[Line]:
    return [
        line
        for lang in langs
        for line in paper_lines(
            languages.get(lang).name, LANGUAGE_COLOURS.get(lang), experiment="word-order", lang=lang
        )
    ]
