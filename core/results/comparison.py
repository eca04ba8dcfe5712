"""Two runs side by side, on the items that both scored."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from .. import stats
from ..errors import LayerwiseError
from .result import Result
from .table import LAYER_COLUMNS, WEIGHT, select

CURVE = ["dataset", "readout", "condition", "metric"]  # the columns that tell a run's curves apart
Curve = Mapping[str, str]


def curves(run: Result) -> list[Curve]:
    """The run's overall curves, the main one first."""
    table = select(run.table, group="")
    found = (table if len(table) else run.table)[CURVE].drop_duplicates().to_dict("records")
    named = [{str(column): str(value) for column, value in curve.items()} for curve in found]
    return sorted(named, key=lambda curve: curve["readout"] != "pair")


def counterpart(curve: Curve, run: Result) -> Curve:
    """The run's curve that is most like another run's."""
    weights = dict(zip(CURVE, (4, 1, 2, 8), strict=True))
    return max(
        curves(run), key=lambda its: sum(w * (its[c] == curve[c]) for c, w in weights.items())
    )


def chosen(first: Result, second: Result, against: Curve, which: Curve) -> tuple[Curve, Curve]:
    if not (fitting := [curve for curve in curves(first) if which.items() <= curve.items()]):
        raise LayerwiseError(
            f"The run {first.name} has no curve with {which}. Use one such as {curves(first)[0]}."
        )
    return fitting[0], {**counterpart(fitting[0], second), **against}


def paired_difference(
    first: Result, second: Result, against: Curve | None = None, /, **which: str
) -> pd.DataFrame:
    """First minus second at each layer, on the items that both scored, such as parallel sentences.

    `which` narrows the first run's curves by dataset, readout, condition and metric, and the main
    one that is left is taken. The second's is its counterpart, unless `against` names another.
    Models of different depth line up by relative depth: each layer of the shallower meets the
    nearest of the deeper. `p` is Holm-corrected over layers.
    """
    curve, other = chosen(first, second, against or {}, which)
    ours, theirs = _items(first, curve), _items(second, other)
    shared = ours.index.intersection(theirs.index)
    if shared.empty or not _comparable(first, second, curve, other):
        raise LayerwiseError(
            "These two curves do not measure the same thing on the same items, so they have no "
            "paired difference. Compare runs on one test set, or on parallel ones."
        )
    (a, a_layers), (b, b_layers) = (
        _values(run, its, items.loc[shared])
        for run, its, items in ((first, curve, ours), (second, other, theirs))
    )
    left, right = _lined_up(a_layers, b_layers)
    differences, units = a[:, left] - b[:, right], ours.loc[shared, "unit"].tolist()
    return pd.DataFrame(
        {
            "layer": a_layers[left],
            "other_layer": b_layers[right],
            **stats.difference(differences, units)._asdict(),
            "p": stats.holm(stats.paired_p(differences, units)),
            "n": len(shared),
        }
    )


def _comparable(first: Result, second: Result, one: Curve, other: Curve) -> bool:
    """Ids mean the same across languages only in parallel text and in the user's files."""
    a, b = first.request, second.request
    if a.experiment != b.experiment or one["metric"] != other["metric"]:
        return False
    if a.data or b.data:
        return bool(a.data and b.data) and (
            a.experiment not in ("splits", "tasks") or first.data == second.data
        )
    if a.experiment in ("word-order", "head-direction"):
        # Each language has a Tatoeba of its own, but English takes Russian's.
        unlike = one["dataset"] in ("tatoeba", "held-out") and {a.lang, b.lang} != {"en", "ru"}
        return a.lang == b.lang or not unlike
    return (a.lang, one["dataset"]) == (b.lang, other["dataset"])


def _items(run: Result, curve: Curve) -> pd.DataFrame:
    if run.items.empty or (run.request.experiment == "agreement" and curve["metric"] != "accuracy"):
        return pd.DataFrame()
    # Agreement keeps each item's margin, which says more than whether it was right.
    metric = "margin" if run.request.experiment == "agreement" else curve["metric"]
    return select(run.items, **{**curve, "metric": metric}).set_index("item")


def _values(run: Result, curve: Curve, items: pd.DataFrame) -> tuple[stats.Floats, np.ndarray]:
    """Values [item, layer] whose mean is the curve, and their layers."""
    by_layer = items.filter(regex=LAYER_COLUMNS).dropna(axis="columns", how="all")
    values = by_layer.to_numpy(float)
    if run.request.experiment == "agreement":
        values = (values > 0).astype(float)
    if run.request.experiment == "tasks":
        weighted = _items(run, {**curve, "metric": curve["metric"] + WEIGHT})
        # F1 is a ratio of sums. Each item's pull on it, added to it, has the same mean and spread.
        weights = weighted.loc[items.index, by_layer.columns].to_numpy(float)
        whole = np.average(values, axis=0, weights=weights + 1e-12)
        values = whole + (values - whole) * weights / weights.mean(0).clip(1e-12)
    return values, by_layer.columns.astype(int).to_numpy()


def _lined_up(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of the layers that meet, in each run."""
    if len(first) > len(second):
        right, left = _lined_up(second, first)
        return left, right
    ours, theirs = (layers / max(layers.max(), 1) for layers in (first, second))
    return np.arange(len(first)), np.abs(ours[:, None] - theirs).argmin(1)
