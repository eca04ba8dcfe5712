"""The layer at which a run's probes learn each kind of answer, with its interval."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from ...base import stats
from ...base.errors import LayerwiseError
from ...base.stats import Floats
from ...results import storage
from ...results.items import Items, items_of
from ...results.result import Result
from ..shared.gains import layers_before_the_gain
from .names import CHAIN, CONTROL, LABEL, TASK, TREE, UNTRAINED

LEAST_GAIN = 0.02
_ENDS = (0.025, 0.975)


def learnt_layers(run: Result | str) -> pd.DataFrame:
    """A row for each kind of label and for the tree, from a run of `syntax` or its name.

    `learnt`, with `learnt_low` and `learnt_high`, is the layer at which the score makes its gain
    over layer 0. It is empty where there is no clear gain. `value`, `low` and `high` are the score
    at `best layer`, which development sentences chose. The controls are at that layer too.
    """
    found = storage.named(run) if isinstance(run, str) else run
    if found.request.experiment != "syntax":
        raise LayerwiseError(f"The run {found.name} is not of syntax. Name one that is.")
    return pd.DataFrame(list(_rows(found)))


def kinds(run: Result) -> list[str]:
    """The tree, and then the labels."""
    tested = (kind for kind in run.record.best_layers if len(curve(run, kind)))
    return sorted(tested, key=lambda kind: kind != TREE)


def curve(run: Result, kind: str, condition: str = TASK) -> pd.DataFrame:
    if kind == TREE:
        return run.curve(metric="uuas", condition=condition)
    return run.curve(LABEL, level=kind, metric="accuracy", condition=condition)


def difference(first: tuple[Result, str], second: tuple[Result, str]) -> dict[str, float] | None:
    """By how many layers one run and kind is learnt later than another, on the same sentences.

    None unless both have a clear gain.
    """
    sides = [_items(*side) for side in (first, second)]
    units = set().union(*(side.about["unit"] for side in sides))
    later, earlier = (_learnt(side, units) for side in sides)
    if later is None or earlier is None:
        return None
    value, *resampled = later - earlier
    return dict(zip(("value", "low", "high"), (value, *np.quantile(resampled, _ENDS)), strict=True))


def _rows(run: Result) -> Iterator[dict[str, object]]:
    for kind in kinds(run):
        best, scores = run.record.best_layers[kind], curve(run, kind)
        learnt = _learnt(_items(run, kind))
        layers = [np.nan] * 3 if learnt is None else [learnt[0], *np.quantile(learnt[1:], _ENDS)]
        controls = {name: curve(run, kind, name)["value"] for name in (CONTROL, UNTRAINED, CHAIN)}
        yield {
            **scores.iloc[best][["model", "lang", "dataset"]],
            "kind": kind,
            **dict(zip(("learnt", "learnt_low", "learnt_high"), np.round(layers, 2), strict=True)),
            "best layer": best,
            **scores.iloc[best][["value", "low", "high", "n"]],
            "layer 0": scores["value"].iloc[0],
            **{name: x.iloc[best] if len(x) else np.nan for name, x in controls.items()},
        }


def _items(run: Result, kind: str) -> Items:
    items = items_of(run, {"condition": TASK, "metric": "uuas" if kind == TREE else "accuracy"})
    assert items is not None
    return items if kind == TREE else items.where((items.about[LABEL] == kind).to_numpy())


def _learnt(items: Items, units: Collection[str] = ()) -> Floats | None:
    """The layer, and then what it is in each resample. None without a clear gain.

    Two sets of items that are given the same `units` get the same resamples.
    """
    assert items.weights is not None
    values, weights = (
        np.pad(x.to_numpy(), ((0, len(units)), (0, 0))) for x in (items.values, items.weights)
    )
    resampled = stats.resampled_means(values, [*items.about["unit"], *units], weights)
    curves = np.vstack([np.average(values, 0, weights), resampled])
    gains = curves[:, curves[0].argmax()] - curves[:, 0]
    if gains[0] < LEAST_GAIN or np.quantile(gains[1:], _ENDS[0]) <= 0:
        return None
    # A probe's score falls again in the last layers, which takes nothing from where it was learnt.
    return layers_before_the_gain(np.maximum.accumulate(curves, axis=1), chance=0)
