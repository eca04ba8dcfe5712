"""Intervals and tests. Each rests on independent units, which may hold several items."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
RESAMPLES = 2000
_Z = 1.959964
_MANY_UNITS = 10_000  # from here on resampling only finds the normal interval again, slowly
_LEAST_ERROR = 1e-4  # nats or bits. A smaller spread is the rounding of float32
_BLOCK = 100  # resamples drawn at a time, to bound memory


class Estimate(NamedTuple):
    """A mean at each layer, with its 95% interval."""

    value: Floats
    low: Floats
    high: Floats


def mean(values: Floats, units: Sequence[str], *, weights: Floats | None = None) -> Estimate:
    """The mean of values [item, layer] that lie between 0 and 1, with its interval over units.

    `weights` make it a ratio of sums, as F1 is.
    """
    weights = np.ones((len(values), 1)) if weights is None else weights
    return _estimate(values, units, weights, lowest=0)


def resampled_means(values: Floats, units: Sequence[str], weights: Floats) -> Floats:
    """What `mean` could have been in other samples of units: [resample, layer]."""
    return _resampled(_by_unit(values * weights, units), _by_unit(weights, units))


def mean_and_resamples(
    values: Floats, units: Sequence[str], weights: Floats
) -> tuple[Estimate, Floats]:
    """`mean` and `resampled_means`, for the work of one."""
    resamples = resampled_means(values, units, weights)
    return _estimate(values, units, weights, 0, resamples), resamples


def difference(differences: Floats, units: Sequence[str]) -> Estimate:
    """The mean of paired differences [item, layer] that lie between -1 and 1."""
    return _estimate(differences, units, np.ones((len(differences), 1)), lowest=-1)


def amount(values: Floats, units: Sequence[str]) -> Estimate:
    """The mean of values [item, layer] that have no bounds, with Student's interval over units.

    With few units, resampling such values gives too narrow an interval. One unit gives none.
    """
    sums, sizes = _by_unit(values, units), _by_unit(np.ones((len(values), 1)), units)
    value, count = values.mean(0), len(sums)
    if count < 2:
        return Estimate(value, value * np.nan, value * np.nan)
    error = np.linalg.norm(sums - value * sizes, axis=0) / len(values)
    return _student(value, error * np.sqrt(count / (count - 1)), count - 1)[0]


def contrast(
    groups: Sequence[Floats], weights: Sequence[float], of_rates: bool = False
) -> tuple[Estimate, Floats]:
    """A weighted sum of the means of independent groups [unit, layer], and its two-sided p.

    For one group that is Student's t test, and for more it is Welch's.
    """
    sizes, weight = np.array([[len(group)] for group in groups]), np.array(weights)[:, None]
    value = (weight * [group.mean(0) for group in groups]).sum(0)
    variances = np.array([group.var(0, ddof=1) for group in groups]) / sizes
    # Units that all agree do not show that every unit would. See `_estimate`.
    least = _Z / (sizes + _Z**2) if of_rates else _LEAST_ERROR
    parts = weight**2 * np.maximum(variances, least**2)
    freedom = parts.sum(0) ** 2 / (parts**2 / (sizes - 1)).sum(0)
    return _student(value, np.sqrt(parts.sum(0)), freedom)


def _student(value: Floats, error: Floats, freedom: Floats | int) -> tuple[Estimate, Floats]:
    from scipy.special import stdtr, stdtrit

    error = np.maximum(error, _LEAST_ERROR)
    half = stdtrit(freedom, 0.975) * error
    return Estimate(value, value - half, value + half), 2 * stdtr(freedom, -np.abs(value) / error)


def _estimate(
    values: Floats,
    units: Sequence[str],
    weights: Floats,
    lowest: float,
    resamples: Floats | None = None,
) -> Estimate:
    sums, sizes = _by_unit(values * weights, units), _by_unit(weights, units)
    count = len(sizes)
    value = _ratio(sums.sum(0), sizes.sum(0))
    if count < _MANY_UNITS:
        resamples = _resampled(sums, sizes) if resamples is None else resamples
        low, high = np.quantile(resamples, [0.025, 0.975], axis=0)
    else:
        error = _ratio(np.linalg.norm(sums - value * sizes, axis=0), sizes.sum(0))
        low, high = value - _Z * error, value + _Z * error
    # Resampling knows only the units that were seen. This share of all units could be at either
    # end of the scale and yet be missing from the sample. At 0 and 1 it gives Wilson's interval.
    unseen = _Z**2 / (count + _Z**2)
    low = np.minimum(low, value - unseen * (value - lowest))
    high = np.maximum(high, value + unseen * (1 - value))
    return Estimate(value, low.clip(min=lowest), high.clip(max=1))


def _resampled(sums: Floats, sizes: Floats) -> Floats:
    random, count = np.random.default_rng(0), len(sums)
    means = []
    for _ in range(RESAMPLES // _BLOCK):
        picks = random.integers(count, size=(_BLOCK, count)) + count * np.arange(_BLOCK)[:, None]
        times = np.bincount(picks.ravel(), minlength=_BLOCK * count).reshape(_BLOCK, count)
        means.append(_ratio(times.astype(float) @ sums, times.astype(float) @ sizes))
    return np.concatenate(means)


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
    # Not np.unique: in an array of strings, every name takes as much memory as the longest.
    rows = {unit: row for row, unit in enumerate(sorted(set(units)))}
    sums = np.zeros((len(rows), values.shape[1]))
    np.add.at(sums, [rows[unit] for unit in units], values)
    return sums


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom == 0, 1, bottom)
