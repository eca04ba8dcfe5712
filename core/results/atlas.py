"""The atlas: each language's word-order result beside what its grammar and vocabulary are like."""

import numpy as np
import pandas as pd

from .. import languages, stats
from ..engine.checkpoints import XLM_R
from ..treebanks.order import FREEDOM
from . import storage
from .record import ATLAS
from .result import Result
from .table import select

TRAITS = {  # each with the fact that a run keeps it as
    "order freedom": FREEDOM,
    "head-final share": "head-final share",
    "pieces per word": "pieces per word",
}
OUTCOMES = ("accuracy", "best layer")


def runs(experiment: str = "word-order") -> dict[str, Result]:
    """The shipped runs, by language."""
    found = (run for run in storage.stored(experiment) if run.shipped)
    return {
        r.request.lang: r for r in found if (r.request.model, r.request.dataset) == (XLM_R, ATLAS)
    }


def curve(run: Result) -> pd.DataFrame:
    return select(run.table, readout="pair", condition="task", group="", metric="accuracy")


def table() -> pd.DataFrame:
    """A row a language. Accuracy is the `pair` probe's, at the layer chosen on dev."""
    rows = []
    splits = runs("splits")
    for lang, run in runs().items():
        layer = run.record.best_layers["task/pair"]
        best, facts = curve(run).iloc[layer], run.record.facts | splits[lang].record.facts
        rows.append(
            {"lang": lang, "language": languages.get(lang).name, "accuracy": best["value"]}
            | {"low": best["low"], "high": best["high"], "n": best["n"], "best layer": layer}
            | {trait: facts.get(fact, np.nan) for trait, fact in TRAITS.items()}
        )
    return pd.DataFrame(rows).sort_values("accuracy", ascending=False, ignore_index=True)


def correlations(by_language: pd.DataFrame) -> pd.DataFrame:
    """Pearson's r of each trait with each outcome. Its interval resamples languages."""
    rows = []
    for trait in TRAITS:
        known = by_language.dropna(subset=trait)
        for outcome in OUTCOMES:
            r = stats.correlation(known[trait].to_numpy(float), known[outcome].to_numpy(float))
            rows.append((trait, outcome, *r, len(known)))
    return pd.DataFrame(rows, columns=["trait", "outcome", "r", "low", "high", "n"])


def without_value(by_language: pd.DataFrame, trait: str) -> str:
    """Which languages a trait's correlations leave out, in words. Empty if none."""
    hardest_first = by_language.sort_values("accuracy")
    missing = hardest_first[trait].isna()
    if not missing.any():
        return ""
    names = ", ".join(sorted(hardest_first.loc[missing, "language"]))
    said = f"These languages have no PUD treebank, and so no value: {names}."
    hardest = int(missing.cummin().sum())  # until the first that has a value
    if hardest > 1:
        said += f" They include the {hardest} in which a swap is hardest to notice."
    return said
