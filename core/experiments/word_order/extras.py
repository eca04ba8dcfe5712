"""The views of the runs that stand beside the comparisons: a product, controls, everyday text."""

from collections.abc import Iterator
from functools import cache

import pandas as pd

from ... import languages
from ...base.model_names import BERT
from ...data.corpora.sentences import EVERYDAY
from ...figures.base import BLUE, GREY, ORANGE, PINK
from ...figures.curves import Line
from ...figures.view import View
from ...results import choosing
from ...results.published import paper_lines
from ...results.result import Result
from ...results.views import of_lines
from ...text.findings import Finding, with_interval
from .options import LEAK, PRODUCT, UNTRAINED

_COLUMNS = {
    "false_alarms": "false alarms",
    "swaps_found": "swaps found",
    "localisation": "localisation",
}


def of_run(run: Result) -> Iterator[View]:
    if run.request.dataset == EVERYDAY:
        yield everyday(run)


def shipped(protocol: str = "default", **more: object) -> Result:
    """Cased BERT's run in English with just these options."""
    runs = choosing.shipped("word-order", model=BERT, lang="en", protocol=protocol, **more)
    return runs[0]


def everyday_run() -> Result:
    return choosing.shipped("word-order", dataset=EVERYDAY)[0]


@cache
def with_a_product() -> View:
    shown = {
        "with a product": (shipped(product=True), PRODUCT.name, BLUE),
        "linear": (shipped(), "task", GREY),
        "untrained model, with a product": (
            shipped(product=True, control=UNTRAINED),
            UNTRAINED,
            PINK,
        ),
    }
    lines, findings = [], []
    for name, (run, condition, colour) in shown.items():
        rows = run.curve(dataset="ntrex", readout="pair", condition=condition, metric="accuracy")
        lines.append(Line(name, rows, colour, dashed=condition == UNTRAINED))
        layer = run.record.best_layers["task/pair"]
        said = f"{name.capitalize()}: {{}} at its best layer, {layer}."
        findings.append(Finding(said, with_interval(rows.iloc[layer])))
    runs = [run for run, _, _ in shown.values()]
    most, *_, fewer = (run.record.settings["task training sentences"] for run in runs)
    note = (
        "A product of two neighbours can learn which words go together, as layer 0 shows. "
        f"The untrained model's probe learnt from {fewer:,} sentences, and the "
        f"others from {most:,}. Typed English is read by the probe with a product."
    )
    title = "A stronger probe, and an untrained model"
    return of_lines(title, lines, "Accuracy", runs, findings, [note], floor=0.4)


@cache
def what_a_leak_can_do() -> View:
    plain, leaking = shipped("paper"), shipped("paper", control=LEAK)
    lines = [
        Line("the paper's method", plain.curve(condition="task", metric="accuracy"), BLUE),
        Line("the same, with a leak", leaking.curve(condition=LEAK, metric="accuracy"), ORANGE),
        *paper_lines("English", GREY, experiment="word-order", lang="en"),
    ]
    said = Finding(
        "At layer 1, the method gets {} without a leak, and {} with one.",
        *(with_interval(line.rows.iloc[1]) for line in lines[:2]),
    )
    note = (
        "Here only the swapped sentences are written back with spaces between their word pieces, "
        "as in “play ##ing”. This shows what a leak can do, and not that the paper had one."
    )
    return of_lines(
        "What a leak can do", lines, "Accuracy", [plain, leaking], [said], [note], floor=0.4
    )


def everyday(run: Result) -> View:
    layer = run.record.best_layers["task/pair"]
    rows = run.curve(["", "language"], dataset="tatoeba", layer=layer, metric=list(_COLUMNS))
    table = rows.pivot(index="level", columns="metric", values="value")[list(_COLUMNS)]
    table = table.rename(columns=_COLUMNS).assign(n=rows.groupby("level")["n"].first())
    names = [languages.get(code).name if code else "All" for code in table.index]
    table = pd.concat([pd.DataFrame({"language": names}, table.index), table], axis="columns")
    flagged = (f"{x:.1%}" for x in table.iloc[0][["false alarms", "swaps found"]])
    said = Finding(
        f"At layer {layer}, it flags {{}} of good short sentences, and {{}} of swapped ones.",
        *flagged,
    )
    note = (
        "One probe reads typed sentences in these languages. These are Tatoeba sentences that it "
        "never saw. Where word order is free, many swapped sentences are good ones."
    )
    return View(
        "Everyday sentences",
        run.title,
        table.assign(layer=layer).reset_index(drop=True),
        [said],
        [note],
    )
