import tracemalloc

import numpy as np
import pytest

from layerwise.core.base import stats

RANDOM = np.random.default_rng(1)


def names(count):
    return [str(number) for number in range(count)]


def test_the_interval_matches_the_normal_one_for_independent_items():
    values = np.repeat([1.0, 0.0], [700, 300])[:, None]
    estimate = stats.mean(values, names(1000))
    half = 1.96 * np.sqrt(0.7 * 0.3 / 1000)
    assert np.concatenate(estimate) == pytest.approx([0.7, 0.7 - half, 0.7 + half], abs=0.003)


def test_copies_of_a_unit_add_no_certainty():
    values = RANDOM.integers(2, size=(50, 2)).astype(float)
    copied = stats.mean(np.tile(values, (10, 1)), names(50) * 10)
    assert np.allclose(copied, stats.mean(values, names(50)))


def test_wilson_at_the_ends():
    """Newcombe (1998) gives 0 to 0.1611 for 0 of 20."""
    estimate = stats.mean(np.tile([0.0, 1.0], (20, 1)), names(20))
    assert [*estimate.low, *estimate.high] == pytest.approx([0, 0.8389, 0.1611, 1], abs=1e-4)


def test_the_interval_does_not_jump_as_a_rate_reaches_one():
    units = names(25) * 4
    perfect = stats.mean(np.ones((100, 1)), units)
    one_mistake = stats.mean(np.repeat([0.0, 1.0], [1, 99])[:, None], units)
    assert perfect.low[0] - 0.02 < one_mistake.low[0] < perfect.low[0]


@pytest.mark.parametrize("value", [0, 0.3, 1])
def test_one_unit_leaves_most_of_the_scale_open(value):
    values, units = np.full((40, 1), float(value)), ["the only one"] * 40
    mean, difference = stats.mean(values, units), stats.difference(values, units)
    assert mean.high - mean.low > 0.75
    assert difference.low < 0 < difference.high


def test_pairs_that_never_differ_get_tangos_interval():
    """Tango's score interval for 50 pairs with no discordant one is 3.8415 / 53.8415 each way."""
    estimate = stats.difference(np.zeros((50, 1)), names(50))
    assert np.concatenate(estimate) == pytest.approx([0, -0.0713, 0.0713], abs=1e-4)


def coverage(estimate, truth):
    """Each column is a sample of its own."""
    return np.mean((estimate.low <= truth) & (truth <= estimate.high))


@pytest.mark.parametrize("count", [1, 2, 5, 10, 30, 100])
def test_intervals_cover_the_truth(count):
    random, shape, units = np.random.default_rng(count), (count, 1000), names(count)
    covered = []
    for truth in (0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99):
        right, other = (random.binomial(1, p, shape).astype(float) for p in (truth, 0.9))
        probabilities = random.beta(truth, 1 - truth, shape)
        clustered = random.binomial(1, np.tile(probabilities, (4, 1))).astype(float)
        covered += [
            coverage(stats.mean(right, units), truth),
            coverage(stats.mean(probabilities, units), truth),
            coverage(stats.mean(clustered, units * 4), truth),
            coverage(stats.difference(right - other, units), truth - 0.9),
        ]
    # Counts are discrete, so coverage dips at some rates. With one unit, Wilson's dips to 0.79.
    assert min(covered) > (0.75 if count == 1 else 0.85)
    assert np.mean(covered) > 0.94


def test_one_long_name_of_a_unit_takes_no_memory_from_the_others():
    tracemalloc.start()
    stats.mean(np.ones((500, 1)), [*names(499), "x" * 100_000])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20_000_000  # padding every name would take 200 MB


def test_the_paired_test_matches_the_exact_sign_test():
    differences = np.repeat([1.0, -1.0, 0.0], [9, 1, 30])[:, None]
    assert stats.paired_p(differences, names(40))[0] == pytest.approx(22 / 1024, abs=0.005)


def test_holm():
    assert stats.holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx(
        [0.03, 0.06, 0.06, 0.02]
    )


def test_a_planted_correlation():
    x = RANDOM.normal(size=400)
    r, low, high = stats.correlation(x, 0.6 * x + 0.8 * RANDOM.normal(size=400))
    assert low < min(r, 0.6) <= max(r, 0.6) < high < low + 0.16
