"""The atlas: each language's word-order result beside what its grammar and vocabulary are like."""

import numpy as np
import pandas as pd

from .. import languages, stats
from ..engine.checkpoints import XLM_R
from . import storage
from .record import ATLAS
from .result import Result
from .table import select

TRAITS = ("order freedom", "head-final share", "pieces per word")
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
            | {trait: facts.get(trait, np.nan) for trait in TRAITS}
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
