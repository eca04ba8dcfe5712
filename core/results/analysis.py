"""What a run's table leaves unsaid: calibration, bias, mistakes and the best layers."""

import numpy as np
import pandas as pd

from .. import stats
from .result import Result
from .table import select

_EARLY_LEAD = 0.6


def calibration(run: Result, dataset: str, condition: str, layer: int) -> pd.DataFrame:
    """In each tenth of p_corrupted: the mean score, the share that was swapped, and the count."""
    items = select(
        run.items, dataset=dataset, condition=condition, metric=["p_intact", "p_swapped"]
    )
    scores = pd.DataFrame({"score": items[str(layer)], "swapped": items["metric"] == "p_swapped"})
    tenths = scores.groupby((scores["score"] * 10).astype(int).clip(upper=9))
    return tenths.mean().assign(n=tenths.size()).reset_index(drop=True)


def calibration_error(tenths: pd.DataFrame) -> float:
    if tenths.empty:  # the atlas keeps no probabilities
        return np.nan
    return float(np.average((tenths["score"] - tenths["swapped"]).abs(), weights=tenths["n"]))


def by_profession(run: Result, dataset: str, condition: str, layer: int) -> pd.DataFrame:
    """Each profession's mean feminine share with its interval, and its real share of women."""
    items = select(run.items, dataset=dataset, condition=condition)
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
    columns = ["profession", "value", "low", "high", "n", "women"]
    return pd.DataFrame(rows, columns=columns).sort_values("value", ignore_index=True)


def wrong_items(run: Result, condition: str, layer: int) -> pd.DataFrame:
    """The agreement items that a layer gets wrong, worst first: item, margin."""
    items = select(run.items, condition=condition)
    margins = pd.DataFrame({"item": items["item"], "margin": items[str(layer)]})
    return margins[margins["margin"] <= 0].sort_values("margin", ignore_index=True)


def at_best_layer(run: Result) -> pd.DataFrame:
    """Each task at the layer chosen on dev, or fine-tuned at the last."""
    table = run.table
    best = table["metric"].map(run.record.best_layers).fillna(table["layer"].max())
    return table[table["layer"] == best]


def _early_lead(rows: pd.DataFrame) -> list[str]:
    """Of agreement curves: what layer 0 gets right without seeing any context is not grammar."""
    first = rows.loc[rows["layer"] == 0, "value"]
    if not (first > _EARLY_LEAD).any():
        return []
    figure = f"up to {first.max():.0%}" if len(first) > 1 else f"{first.max():.0%}"
    return [
        f"Layer 0 sees no context, and already gets {figure}: that comes from frequency or length, "
        "and only a gain on it can be grammar."
    ]


def remarks(run: Result, shown: pd.DataFrame | None = None) -> list[str]:
    """What a reader of some of the run's rows, by default its overall ones, has to know too."""
    record, said = run.record, list(run.record.notes)
    if run.request.experiment == "agreement":
        shown = select(run.table, group="") if shown is None else shown
        said += _early_lead(select(shown, metric="accuracy"))
    assumed = select(run.table, group="forms=taken as masculine, feminine")
    if len(assumed):
        said.append(
            f"In {assumed['n'].iloc[0]:,} rows the genders of the two forms are not known, and the "
            "first is counted as the masculine. Group by forms to see them apart."
        )
    if how := record.settings.get("probe"):
        said.append(f"The probe is {how}.")
    if run.request.experiment == "tasks" and run.request.data and record.best_layers:
        said.append(f"The development sentences chose layer {max(record.best_layers.values())}.")
    if majority := record.facts.get("majority class"):
        said.append(f"Always giving the commonest label scores {majority:.3f}.")
    return said
