import numpy as np
import pytest

from core import stats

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
