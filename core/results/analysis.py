"""Questions that take a run's items to answer: paired tests, calibration and bias."""

import numpy as np
import pandas as pd

from .. import stats
from ..errors import LayerwiseError
from .storage import Result
from .table import layer_values, select


def paired_difference(first: Result, second: Result, **which: str) -> pd.DataFrame:
    """First minus second at each layer, on the items that both scored, such as parallel sentences.

    `which` picks the dataset, readout, condition and metric. `p` is Holm-corrected over layers.
    """
    ours, theirs = (select(run.items, **which).set_index("item") for run in (first, second))
    shared = ours.index.intersection(theirs.index)
    if shared.empty or not (ours.index.is_unique and theirs.index.is_unique):
        raise LayerwiseError(
            f"The choice {which} does not pick one set of items that both runs share. "
            "Name a dataset, readout, condition and metric that both have."
        )
    a, b = layer_values(ours.loc[shared]), layer_values(theirs.loc[shared])
    if a.shape != b.shape:
        raise LayerwiseError(
            f"The runs have {a.shape[1]} and {b.shape[1]} layers, which do not line up. "
            "Compare models of the same depth."
        )
    units = ours.loc[shared, "unit"].tolist()
    estimate = stats.mean(a - b, units, rate=False)
    p = stats.holm(stats.paired_p(a - b, units))
    return pd.DataFrame({"layer": range(len(p)), **estimate._asdict(), "p": p, "n": len(shared)})


def calibration(run: Result, dataset: str, condition: str, layer: int) -> pd.DataFrame:
    """In each tenth of p_corrupted: the mean score, the share that was swapped, and the count."""
    items = select(
        run.items, dataset=dataset, condition=condition, metric=["p_intact", "p_swapped"]
    )
    scores = pd.DataFrame({"score": items[str(layer)], "swapped": items["metric"] == "p_swapped"})
    tenths = scores.groupby((scores["score"] * 10).astype(int).clip(upper=9))
    return tenths.mean().assign(n=tenths.size()).reset_index(drop=True)


def calibration_error(tenths: pd.DataFrame) -> float:
    return float(np.average((tenths["score"] - tenths["swapped"]).abs(), weights=tenths["n"]))


def by_profession(run: Result, dataset: str, condition: str, layer: int) -> pd.DataFrame:
    """Each profession's mean feminine share with its interval, and its real share of women."""
    items = select(run.items, dataset=dataset, condition=condition)
    wide = items.pivot(index=["unit", "item"], columns="metric", values=str(layer))
    feminine = wide["feminine_probability"]
    shares = (feminine / (feminine + wide["masculine_probability"])).dropna()
    rows = []
    for profession, its in shares.groupby("unit"):
        estimate = stats.mean(its.to_numpy(float)[:, None], list(map(str, its.index)), rate=False)
        women = run.record.facts.get(f"women/{profession}", np.nan)
        rows.append((profession, *(part[0] for part in estimate), len(its), women))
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
