"""The layer at which a model acquires something, from its items' answers at every layer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...base import stats
from ...base.stats import Estimate, Floats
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
    right: Floats, units: Sequence[str], weights: Floats, chance: float, lengths: Sequence[str] = ()
) -> tuple[Estimate, Acquisition]:
    """The accuracy of `right` [item, layer] under `weights` [item, 1], and where it is acquired.

    `lengths` say whether each good sentence is shorter than its bad one, equal or longer.
    """
    accuracy, curves = stats.mean_and_resamples(right, units, weights)
    found = _of_curve(accuracy, curves, chance)
    equal = [row for row, length in enumerate(lengths) if length == "equal"]
    # A longer good sentence loses by its length, whatever the model knows.
    if found.verdict == NEVER and equal and lengths.count("longer") > lengths.count("shorter"):
        _, alone = of_items(right[equal], [units[x] for x in equal], weights[equal], chance)
        found = Acquisition(HIDDEN) if alone.verdict == ACQUIRED else found
    return accuracy, found


def _of_curve(accuracy: Estimate, curves: Floats, chance: float) -> Acquisition:
    """`curves` are its resamples."""
    (first, last), (first_low, last_low), (_, last_high) = (x[[0, -1]] for x in accuracy)
    if not is_gain(max(first, chance), last):
        if last < chance + LEAST_GAIN:
            return Acquisition(NEVER if last_high < chance + 2 * LEAST_GAIN else UNCLEAR)
        return Acquisition(FROM_THE_START if first_low > chance else UNCLEAR)
    if last_low <= chance or np.quantile(curves[:, -1] - curves[:, 0], 0.025) <= 0:
        return Acquisition(UNCLEAR)
    (layer,) = layers_before_the_gain(accuracy.value[None], chance)
    low, high = np.quantile(layers_before_the_gain(curves, chance), [0.025, 0.975])
    # Nothing is read between two layers, so the interval is at least one layer wide.
    low, high = min(low, layer - 0.5), min(max(high, layer + 0.5), curves.shape[1] - 1)
    return Acquisition(ACQUIRED, *np.round([layer, low, high], 2).tolist())
