"""The layer at which a model acquires something, from its items' answers at every layer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...base import stats
from ...base.stats import Floats
from ..shared.gains import layers_before_the_gain

LEAST_GAIN = 0.1  # in accuracy, over both chance and layer 0
ACQUIRED, FROM_THE_START, HIDDEN, UNCLEAR, NEVER = VERDICTS = (
    "acquired", "layer 0 has it", "length hides it", "unclear", "never",
)  # fmt: skip


class Acquisition(NamedTuple):
    verdict: str
    acquired: float = np.nan  # the layer
    acquired_low: float = np.nan
    acquired_high: float = np.nan


def is_gain(start: ArrayLike, end: ArrayLike) -> NDArray[np.bool_]:
    return np.asarray(np.subtract(end, start) >= LEAST_GAIN - 1e-9)


def of_items(
    right: Floats, units: Sequence[str], weights: Floats, chance: float, equal: Sequence[int] = ()
) -> Acquisition:
    """`right` is [item, layer], `weights` is [item, 1], and the `equal` items have one length."""
    found = _of_all(right, units, weights, chance)
    if found.verdict != NEVER or not equal:
        return found
    # A longer good sentence loses by its length, whatever the model knows.
    alone = _of_all(right[equal], [units[x] for x in equal], weights[equal], chance)
    return Acquisition(HIDDEN) if alone.verdict == ACQUIRED else found


def _of_all(right: Floats, units: Sequence[str], weights: Floats, chance: float) -> Acquisition:
    ends = stats.mean(right[:, [0, -1]], units, weights=weights)
    (first, last), (first_low, last_low), (_, last_high) = ends
    if not is_gain(max(first, chance), last):
        if last < chance + LEAST_GAIN:
            return Acquisition(NEVER if last_high < chance + 2 * LEAST_GAIN else UNCLEAR)
        return Acquisition(FROM_THE_START if first_low > chance else UNCLEAR)
    curves = stats.resampled_means(right, units, weights)
    if last_low <= chance or np.quantile(curves[:, -1] - curves[:, 0], 0.025) <= 0:
        return Acquisition(UNCLEAR)
    (layer,) = layers_before_the_gain(np.average(right, 0, weights[:, 0])[None], chance)
    low, high = np.quantile(layers_before_the_gain(curves, chance), [0.025, 0.975])
    # Nothing is read between two layers, so the interval is at least one layer wide.
    low, high = min(low, layer - 0.5), min(max(high, layer + 0.5), right.shape[1] - 1)
    return Acquisition(ACQUIRED, *np.round([layer, low, high], 2).tolist())
