"""The atlas: each language's word-order result beside what its grammar and vocabulary are like."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ... import languages
from ...base import stats
from ...base.model_names import XLM_R
from ...data.corpora.sentences import ATLAS
from ...data.treebanks.order import FREEDOM
from ...figures.curves import Line
from ...figures.points import Axis, intervals, scatter
from ...figures.view import View
from ...results import storage
from ...results.result import Result
from ...results.views import of_lines
from ...text.findings import Finding

TRAITS = {  # each with the fact that a run keeps it as
    "order freedom": FREEDOM,
    "head-final share": "head-final share",
    "pieces per word": "pieces per word",
}
TRAIT_AXES = {
    "order freedom": "Freedom of subject, verb and object order (bits)",
    "head-final share": "Share of heads that come last",
    "pieces per word": "Pieces per word",
}
OUTCOMES = {"accuracy": "Detection accuracy", "best layer": "Best layer"}
METHOD = Path(__file__).with_name("atlas.md").read_text(encoding="utf-8")
_ABOUT = "Word order · XLM-R · the same sentences in each language"


def runs(experiment: str = "word-order") -> dict[str, Result]:
    """The shipped runs, by language."""
    return {
        run.request.lang: run for run in storage.shipped(experiment) if run.request.dataset == ATLAS
    }


def curve(run: Result) -> pd.DataFrame:
    return run.curve(readout="pair", condition="task", metric="accuracy")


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


def against(by_language: pd.DataFrame, trait: str, outcome: str) -> View:
    """Each language is a point."""
    known = by_language.dropna(subset=trait)
    r, low, high = stats.correlation(known[trait].to_numpy(float), known[outcome].to_numpy(float))
    is_clear = low > 0 or high < 0
    link = ("rises with" if r > 0 else "falls with") if is_clear else "has no clear link to"
    said = Finding(
        f"Over {len(known)} languages, the {outcome} {{}} {trait}: "
        f"r = {r:.2f} ({low:.2f} to {high:.2f}).",
        link,
    )
    if not is_clear:
        said = said.then(f" But {len(known)} languages cannot show that there is no link.")
    rows = known.assign(series=known["language"], r=r, r_low=low, r_high=high, model=XLM_R)
    rows = rows if outcome == "accuracy" else rows.drop(columns=["low", "high"])
    figure = scatter(rows, Axis(trait, TRAIT_AXES[trait]), Axis(outcome, OUTCOMES[outcome]))
    return View(f"{OUTCOMES[outcome]} against {trait}", _ABOUT, figure, [said])


def ranking(by_language: pd.DataFrame) -> View:
    rows = by_language.assign(series=by_language["language"], model=XLM_R)
    rows = rows.rename(columns={"accuracy": "value"})
    ends = (
        part
        for _, row in rows.iloc[[0, -1]].iterrows()
        for part in (row["series"], f"{row['value']:.0%}")
    )
    said = Finding("XLM-R notices a swap best in {} ({}), and worst in {} ({}).", *ends)
    figure = intervals(rows, "Accuracy at the best layer", chance=None)
    return View(
        "Accuracy in each language", _ABOUT, figure, [said], ["Chance is 0.5. 95% intervals."]
    )


def by_layer(chosen: Sequence[Result]) -> View:
    lines = [Line(languages.get(run.request.lang).name, curve(run)) for run in chosen]
    return of_lines("Accuracy by layer", lines, "Accuracy", chosen, floor=0.4)


def every_correlation(by_language: pd.DataFrame) -> View:
    return View("All six correlations", _ABOUT, correlations(by_language))


def every_language(by_language: pd.DataFrame) -> View:
    return View("The atlas", _ABOUT, by_language.drop(columns="lang"))
