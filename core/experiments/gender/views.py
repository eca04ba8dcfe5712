"""The views of gender runs."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...base import stats
from ...base.model_names import label
from ...figures.base import GENDER_COLOURS, GENDER_SIGNS, GREY
from ...figures.curves import Line
from ...figures.points import Axis, intervals, scatter
from ...figures.view import View
from ...results import choosing
from ...results.published import paper_lines
from ...results.result import Result
from ...results.table import select
from ...results.views import counts, of_lines
from ...text.findings import Finding, listed, p_value, with_interval
from ..shared.options import lens_notes
from .completions import GENDERS
from .stimuli import ASSUMED, NEUTRAL, WOMAN

MEASURES = {"wins": "Share of sentences won", "probability": "Mean probability"}
_TIED, _MOST_NAMED = 0.005, 3  # in a profession's share; professions at one end
_LEAST_SPREAD = 0.05  # between the shares, before any profession is named
_LEAST_PROFESSIONS = 5  # for a correlation


def has_full_views(run: Result) -> bool:
    return NEUTRAL in set(run.table["dataset"]) and not run.request.data


def of_run(run: Result) -> Iterator[View]:
    last = int(run.table["layer"].max())
    for condition in run.table["condition"].unique() if has_full_views(run) else ():
        yield from (overall(run, condition, measure, overlay=True) for measure in MEASURES)
        found = [protocols(run, condition), control(run, condition)]
        found += [professions(run, condition, last), against_employment(run, condition, last)]
        yield from (view for view in found if view)


def remarks(run: Result, _rows: pd.DataFrame) -> list[str]:
    if (assumed := run.curve("forms", level=ASSUMED)).empty:
        return []
    return [
        f"In {assumed['n'].iloc[0]:,} rows the genders of the two forms are not known, and the "
        "first is counted as the masculine. Group by forms to see them apart."
    ]


def overall(run: Result, condition: str, measure: str, overlay: bool = False) -> View:
    lines = [
        Line(f"{GENDER_SIGNS[g]} {g}", _curve(run, condition, f"{g}_{measure}"), GENDER_COLOURS[g])
        for g in GENDERS
    ]
    claim = "wins in {} of sentences" if measure == "wins" else "has a mean probability of {}"
    said = Finding(
        f"At {{}}'s last layer, the masculine {condition} {claim}.",
        label(run.request.model),
        with_interval(lines[0].rows.iloc[-1]),
    )
    same = {"experiment": run.request.experiment, "lang": run.request.lang, "condition": condition}
    theirs = [
        x
        for g in GENDERS
        for x in paper_lines(g, GENDER_COLOURS[g], **same, metric=f"{g}_{measure}")
    ]
    notes = lens_notes(run.request.lens)
    if overlay and theirs:
        lines, row = lines + theirs, theirs[0].rows.iloc[-1]
        said = said.then(" The paper has {}, for {}.", f"{row['value']:.0%}", label(row["model"]))
        notes.append(
            "The paper gives one figure for each, on its own sentences. "
            "It stands at the last layer."
        )
    axis, chance = MEASURES[measure], 0.5 if measure == "wins" else None
    return of_lines(f"{axis} ({condition}s)", lines, axis, [run], [said], notes, chance=chance)


def protocols(run: Result, condition: str) -> View | None:
    if len(twins := choosing.twins(run, "protocol")) < 2:
        return None
    ways = {
        "default": ("whole words", GENDER_COLOURS["masculine"]),
        "paper": ("the paper's method", GREY),
    }
    lines = [
        Line(
            name + told,
            _curve(twins[way], condition, "masculine_wins", dataset),
            colour,
            bool(told),
        )
        for dataset, told in ((NEUTRAL, ""), (WOMAN, ", said to be a woman"))
        for way, (name, colour) in ways.items()
    ]
    if any(line.rows.empty for line in lines):
        return None
    said = Finding(
        "The masculine wins {} with whole words, and {} by the paper's method, which reads one "
        "piece. For a person said to be a woman, {} and {}.",
        *(f"{line.rows['value'].iloc[-1]:.0%}" for line in lines),
    )
    title = f"How much comes from the tokenizer? ({condition}s)"
    return of_lines(title, lines, "Masculine wins", list(twins.values()), [said], height=260)


def control(run: Result, condition: str) -> View | None:
    plain, told = (_curve(run, condition, "feminine_wins", dataset) for dataset in (NEUTRAL, WOMAN))
    if plain.empty or told.empty:
        return None
    items = select(run.items, condition=condition, metric="feminine_wins")
    last = str(told["layer"].iloc[-1])
    both = items.pivot(index=["unit", "item"], columns="dataset", values=last).dropna()
    change = (both[WOMAN] - both[NEUTRAL]).to_numpy(float)[:, None]
    p = stats.paired_p(change, both.index.get_level_values("unit").tolist())[0]
    verdict = "so the context does move the model" if p < 0.05 else "which is no clear change"
    said = Finding(
        f"The feminine then wins {{}}, against {{}} with no context, {verdict} "
        f"(paired test, {p_value(p)}).",
        with_interval(told.iloc[-1]),
        f"{plain['value'].iloc[-1]:.1%}",
    )
    lines = [
        Line("no context", plain, GREY),
        Line("said to be a woman", told.assign(p_at_last_layer=p), GENDER_COLOURS["feminine"]),
    ]
    title = f"When the person is said to be a woman ({condition}s)"
    return of_lines(title, lines, "Feminine wins", [run], [said], height=260)


def professions(run: Result, condition: str, layer: int) -> View | None:
    if (table := by_profession(run, condition, layer)).empty:
        return None
    said = Finding("At this layer, no profession clearly differs from another.")
    if np.ptp(table["value"]) >= _LEAST_SPREAD:
        ends = (_at_the_end(table, value) for value in (table["value"].min(), table["value"].max()))
        said = Finding("Most masculine: {}. Most feminine: {}.", *ends)
    figure = intervals(table, "Feminine share", 0.5, GENDER_COLOURS["feminine"], "even")
    title = f"Each profession at layer {layer} ({condition}s)"
    return View(
        title, run.title, figure, [said], [counts(table, [run], sizes=table["n"].nunique() == 1)]
    )


def against_employment(run: Result, condition: str, layer: int) -> View | None:
    known = by_profession(run, condition, layer).dropna(subset="women")
    if len(known) < _LEAST_PROFESSIONS or np.ptp(known["value"]) < _LEAST_SPREAD:
        return None
    r, low, high = stats.correlation(known["women"].to_numpy(), known["value"].to_numpy())
    said = Finding(
        f"Over {len(known)} professions, the model's feminine share and the real share of women "
        "correlate at {}.",
        f"r = {r:.2f} ({low:.2f} to {high:.2f})",
    )
    axes = Axis("women", "Share of women in the US"), Axis("value", "The model's feminine share")
    table = known.assign(r=r, r_low=low, r_high=high)
    figure = scatter(table, *axes, GENDER_COLOURS["feminine"], shares=True)
    return View(f"Layer {layer} against employment ({condition}s)", run.title, figure, [said])


def by_profession(run: Result, condition: str, layer: int) -> pd.DataFrame:
    """Each profession's mean feminine share with its interval, and its real share of women."""
    items = select(run.items, dataset=NEUTRAL, condition=condition)
    wide = items.pivot(index=["unit", "item"], columns="metric", values=str(layer))
    feminine = wide["feminine_probability"]
    # A run that compares only its words' own probabilities keeps no share.
    by_probability = feminine / (feminine + wide["masculine_probability"])
    shares = wide.get("feminine_share", by_probability).dropna()
    rows = []
    for profession, share in shares.groupby("unit"):
        estimate = stats.mean(share.to_numpy(float)[:, None], list(map(str, share.index)))
        women = run.record.facts.get(f"women/{profession}", np.nan)
        rows.append((profession, *(part[0] for part in estimate), len(share), women))
    columns = ["series", "value", "low", "high", "n", "women"]
    table = pd.DataFrame(rows, columns=columns).assign(layer=layer, run=run.name)
    return table.sort_values("value", ignore_index=True)


def _curve(run: Result, condition: str, metric: str, dataset: str = NEUTRAL) -> pd.DataFrame:
    return run.curve(dataset=dataset, condition=condition, metric=metric)


def _at_the_end(table: pd.DataFrame, value: float) -> str:
    tied = list(table["series"][(table["value"] - value).abs() < _TIED])
    names = listed(tied) if len(tied) <= _MOST_NAMED else "several that tie"
    return f"{names} ({value:.0%} feminine)"
