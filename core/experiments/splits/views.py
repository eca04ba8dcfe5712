"""The views of runs that count split words."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import pandas as pd

from ... import languages
from ...base.model_names import ALEPHBERT, ALEPHBERT_GIMMEL, HEBERT, MBERT, label
from ...engine.piece_counts import UNKNOWN
from ...figures.base import PIECE_KEYS
from ...figures.points import by_size, stacked_shares
from ...figures.view import View
from ...results.result import Result
from ...results.table import select
from ...results.views import about, counts
from ...text.findings import Finding, with_interval

TRAINED = "wordpiece"  # as the model: train vocabularies of several sizes
THINGS = {"share": "words", "mention_share": "entity mentions"}
_WIDTH = 768  # parameters for each entry, in a base-sized model
# Gueta et al., Table 1: layers, Hebrew training text, and vocabulary (for mBERT, its Hebrew part).
HEBREW_MODELS = {
    MBERT: ("12", "Wikipedia", "2.4K"),
    HEBERT: ("12", "OSCAR, Wikipedia", "30K"),
    ALEPHBERT: ("12", "OSCAR, Wikipedia, tweets", "52K"),
    ALEPHBERT_GIMMEL: ("6 or 12", "OSCAR, Wikipedia, tweets", "128K"),
}


def of_run(run: Result) -> Iterator[View]:
    if run.request.model == TRAINED:
        yield sizes(run, [])
    else:
        yield from (view for metric in THINGS if (view := shares([run], metric)))


def shares(runs: Sequence[Result], metric: str) -> View | None:
    """From the smallest vocabulary to the largest, with the verdict on the paper's claim."""
    runs = sorted((run for run in runs if len(run.curve(metric=metric))), key=_own_entries)
    if not runs:
        return None
    things = THINGS[metric]
    table = pd.concat([_rows(run, metric) for run in runs], ignore_index=True)
    whole = select(table, condition="1")
    least, *others = (row for _, row in whole.sort_values("value").iterrows())
    said = Finding(f"{{}} keeps {{}} of the {things} whole", least["series"], with_interval(least))
    findings = [said.then(".")]
    if others:
        most = others[-1]["series"], with_interval(others[-1])
        findings = [said.then(", and {} keeps {}.", *most), _verdict(whole, things)]
    notes = ["The black bar is the interval of the share that is whole.", counts(table, runs)]
    if UNKNOWN in set(table["condition"]):
        notes.append(
            "A word with a letter that the vocabulary lacks cannot be spelt, and counts as split."
        )
    figure = stacked_shares(table, f"Share of {things}", PIECE_KEYS)
    return View(f"{things.capitalize()} by number of pieces", about(runs), figure, findings, notes)


def vocabularies(runs: Sequence[Result]) -> View:
    language = languages.get(runs[0].request.lang)
    table = pd.DataFrame(
        {
            "model": run.request.model,
            "vocabulary": _name(run),
            "entries": int(run.record.facts["entries"]),
            f"entries in {language.script or 'any'} script": _own_entries(run),
            "whole words": run.curve(metric="share", condition="1")["value"].iloc[0],
        }
        for run in runs
    ).convert_dtypes()
    if language.code == "he":
        headings = [f"the paper's: {what}" for what in ("layers", "Hebrew text", "vocabulary")]
        theirs = pd.DataFrame.from_dict(HEBREW_MODELS, "index", columns=headings)
        table = table.merge(theirs.reset_index(names="model"), how="outer", on="model")
    table = table.assign(vocabulary=table["vocabulary"].fillna(table["model"].map(label)))
    return View(
        "The vocabularies", about(runs), table.drop(columns="model").sort_values("whole words")
    )


def sizes(trained: Result, published: Sequence[Result]) -> View:
    ours = _not_whole(trained.curve("size"))
    ours = ours.assign(series="trained here", entries=ours["level"].astype(int))
    ours = ours.assign(million_parameters=ours["entries"] * _WIDTH / 1e6).sort_values("entries")
    ends = ours.iloc[[0, -1]]
    said = Finding(
        "From {} to {} entries, split words go from {} to {}, and the embeddings grow from {} to "
        "{} million parameters.",
        *ends["entries"].map("{:,}".format),
        *(with_interval(row) for _, row in ends.iterrows()),
        *ends["million_parameters"].map("{:.1f}".format),
    )
    table = pd.concat(
        [ours, *(_not_whole(_rows(run, "share")) for run in published)], ignore_index=True
    )
    note = (
        f"The line's vocabularies are trained on {trained.record.settings['training words']:,} "
        "words. A square is a published one, at its number of entries in this language's script."
    )
    figure = by_size(table, "Share of words split", "trained here")
    notes = [note, counts(table, [trained])]
    return View("Vocabularies of growing size", about([trained, *published]), figure, [said], notes)


def _verdict(whole: pd.DataFrame, things: str) -> Finding:
    """`whole` runs from the smallest vocabulary to the largest."""
    pairs = list(combinations(whole.to_dict("records"), 2))
    claim = f"The paper finds that a larger vocabulary splits fewer {things}. "
    claim += "By their entries in this script, that "
    for smaller, larger in pairs:
        if larger["high"] < smaller["low"]:
            names = larger["series"], smaller["series"]
            return Finding(
                claim + "{}: {} is larger than {}, and splits more.",
                "does not always hold here",
                *names,
            )
    holds = any(larger["low"] > smaller["high"] for smaller, larger in pairs)
    return Finding(claim + "{}.", "holds here" if holds else "cannot be told here")


def _rows(run: Result, metric: str) -> pd.DataFrame:
    return run.curve(metric=metric).assign(series=_name(run), entries=max(_own_entries(run), 1))


def _not_whole(rows: pd.DataFrame) -> pd.DataFrame:
    whole = select(rows, condition="1")
    return whole.assign(
        condition="split", value=1 - whole["value"], low=1 - whole["high"], high=1 - whole["low"]
    )


def _name(run: Result) -> str:
    return run.label.removeprefix(f"{languages.get(run.request.lang).name} · ")


def _own_entries(run: Result) -> int:
    facts = run.record.facts
    return int(facts.get("entries in the script", facts["entries"]))
