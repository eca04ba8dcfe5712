"""Our figures beside people's and the published ones, and what the start token changes."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import pandas as pd

from ...base.model_names import label
from ...data.corpora.suites import SUITES
from ...figures.view import View
from ...results.published import published
from ...results.record import READS
from ...results.result import Result
from ...results.table import select
from ...text.findings import Finding
from . import mapping
from .stimuli import PARADIGM

_PEOPLE = "people (published)"


@cache
def blimp() -> pd.DataFrame:
    """By paradigm, from Warstadt et al. (2020). What that paper calls GPT-2 is its large size."""
    table = pd.read_csv(Path(__file__).with_name("blimp-published.tsv"), sep="\t")
    return table.rename(columns=lambda name: name if name == PARADIGM else f"{name} (published)")


def overall(runs: Sequence[Result]) -> View:
    """A published figure stands beside the run that scores in its way."""
    rows = []
    for run in runs:
        request, is_causal = run.request, READS in run.record.settings
        ours = run.curve(**mapping.accuracy(run, "raw")).iloc[-1]
        theirs = select(
            published(), experiment="grammar", model=request.model, dataset=ours.dataset
        )
        theirs = theirs[: int(request.protocol == "paper" or not is_causal)]
        rows.append(
            {
                "suite": SUITES[ours.dataset].title,
                "model": label(request.model),
                "start token": ("no" if request.protocol == "paper" else "yes")
                if is_causal
                else "",
                "n": ours["n"],
                "ours": ours["value"],
                **ours[["low", "high"]],
                "published": theirs["value"].mean(),
                "published in": "".join(theirs["run"]),
            }
        )
    notes = [
        "The last layer's accuracy, as a mean over paradigms, with its 95% interval. People score "
        f"{blimp()[_PEOPLE].mean():.3f} on BLiMP (published by Warstadt et al. 2020). n counts the "
        "items scored: a map has a fixed sample of each paradigm, so its n can be smaller."
    ]
    table = pd.DataFrame(rows)
    stated = table.dropna(subset="published")
    said = Finding(
        "Ours differ from the {} published figures by at most {} points.",
        len(stated),
        f"{100 * (stated['ours'] - stated['published']).abs().max():.1f}",
    )
    return View("Our figures beside the published ones", "Grammar", table, [said], notes)


def start_token(default: Result, paper: Result) -> View:
    """One model's two runs on a suite, on the items that both have."""
    sides = [mapping.items(run, "raw", None) for run in (default, paper)]
    shared = sides[0].about.index.intersection(sides[1].about.index)
    right = {
        name: side.values.loc[shared].iloc[:, -1]
        for name, side in zip(("with a start token", "without"), sides, strict=True)
    }
    grouped = pd.DataFrame(right).groupby(sides[0].about[PARADIGM].loc[shared])
    table = grouped.mean().assign(n=grouped.size()).reset_index()
    table = table.assign(difference=table["with a start token"] - table["without"])
    table = table.sort_values("difference", key=abs, ascending=False, ignore_index=True)
    most = table.iloc[0]
    said = Finding(
        "The start token moves {} most: {} with it, and {} without, on the same {} items.",
        most[PARADIGM],
        *(f"{most[name]:.1%}" for name in right),
        most["n"],
    )
    about = f"{SUITES[default.request.dataset or ''].title} · {default.model_label}"
    notes = ["The largest of many differences is larger than the true one, since noise adds to it."]
    return View(
        "What the start token changes",
        about,
        table.assign(model=default.model_label),
        [said],
        notes,
    )
