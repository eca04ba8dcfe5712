"""Intervals and tests. Each resamples independent units, which may hold several items."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
RESAMPLES = 2000
_Z = 1.959964
_MANY_UNITS = 10_000  # from here on resampling only finds the normal interval again, slowly
_BLOCK = 100  # resamples drawn at a time, to bound memory


class Estimate(NamedTuple):
    """A mean at each layer, with its 95% interval."""

    value: Floats
    low: Floats
    high: Floats


def mean(
    values: Floats, units: Sequence[str], *, rate: bool = True, weights: Floats | None = None
) -> Estimate:
    """The mean of values [item, layer], with a percentile bootstrap over units.

    `weights` make it a ratio of sums, as F1 is. A `rate` of 0 or 1 has no spread to resample, and
    takes Wilson's interval.
    """
    weights = np.ones((len(values), 1)) if weights is None else weights
    sums, sizes = _by_unit(values * weights, units), _by_unit(weights, units)
    count = len(sizes)
    value = _ratio(sums.sum(0), sizes.sum(0))
    if count < _MANY_UNITS:
        low, high = np.quantile(_resampled(sums, sizes), [0.025, 0.975], axis=0)
    else:
        error = _ratio(np.linalg.norm(sums - value * sizes, axis=0), sizes.sum(0))
        low, high = value - _Z * error, value + _Z * error
        low, high = (low.clip(0), high.clip(max=1)) if rate else (low, high)
    if rate:
        wilson_low, wilson_high = wilson(value, count)
        # One unit resamples to itself, which would claim certainty.
        degenerate = (value == 0) | (value == 1) | (count == 1)
        low, high = np.where(degenerate, wilson_low, low), np.where(degenerate, wilson_high, high)
    return Estimate(value, np.minimum(low, value), np.maximum(high, value))


def _resampled(sums: Floats, sizes: Floats) -> Floats:
    random, count = np.random.default_rng(0), len(sums)
    means = []
    for _ in range(RESAMPLES // _BLOCK):
        picks = random.integers(count, size=(_BLOCK, count)) + count * np.arange(_BLOCK)[:, None]
        times = np.bincount(picks.ravel(), minlength=_BLOCK * count).reshape(_BLOCK, count)
        means.append(_ratio(times.astype(float) @ sums, times.astype(float) @ sizes))
    return np.concatenate(means)


def wilson(rate: Floats, n: int) -> tuple[Floats, Floats]:
    centre = (rate + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    spread = _Z * np.sqrt(rate * (1 - rate) / n + _Z**2 / (4 * n**2)) / (1 + _Z**2 / n)
    return np.clip(centre - spread, 0, 1), np.clip(centre + spread, 0, 1)


def paired_p(differences: Floats, units: Sequence[str], resamples: int = 10_000) -> Floats:
    """Two-sided p at each layer that paired differences [item, layer] are 0, by flipping signs."""
    sums = _by_unit(differences, units)
    observed = np.abs(sums.sum(0))
    random = np.random.default_rng(0)
    extreme = np.zeros(len(observed))
    for _ in range(resamples // _BLOCK):
        signs = random.integers(2, size=(_BLOCK, len(sums))) * 2.0 - 1
        extreme += (np.abs(signs @ sums) >= observed - 1e-9).sum(0)
    return (extreme + 1) / (resamples + 1)


def holm(p: Floats) -> Floats:
    """p-values corrected for testing them all."""
    order = np.argsort(p)
    corrected = np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)


def correlation(x: Floats, y: Floats) -> tuple[float, float, float]:
    """Pearson's r over units, with its bootstrap interval."""
    picks = np.random.default_rng(0).integers(len(x), size=(RESAMPLES, len(x)))
    a, b = (side[picks] - side[picks].mean(1, keepdims=True) for side in (x, y))
    with np.errstate(invalid="ignore"):
        resampled = (a * b).sum(1) / np.sqrt((a * a).sum(1) * (b * b).sum(1))
    low, high = np.nanquantile(resampled, [0.025, 0.975])
    return float(np.corrcoef(x, y)[0, 1]), float(low), float(high)


def _by_unit(values: Floats, units: Sequence[str]) -> Floats:
    names, index = np.unique(np.asarray(units), return_inverse=True)
    sums = np.zeros((len(names), values.shape[1]))
    np.add.at(sums, index, values)
    return sums


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom == 0, 1, bottom)
