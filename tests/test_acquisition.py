"""The layer of acquisition, on planted curves."""

import numpy as np
import pytest

from layerwise.core.experiments.grammar import acquisition


def found(rates, items=200, seed=0, chance=0.5):
    right = np.random.default_rng(seed).random((items, len(rates))) < rates
    units = list(map(str, range(items)))
    return acquisition.of_items(right.astype(float), units, np.ones((items, 1)), chance)[1]


def step(layer, before=0.5, after=0.9):
    return [before] * layer + [after] * (13 - layer)


@pytest.mark.parametrize("layer", [1, 4, 8, 12])
def test_a_step_gives_its_layer(layer):
    exact = acquisition.layers_before_the_gain(np.array([step(layer)]), 0.5)
    assert exact.tolist() == pytest.approx([layer])
    assert found(step(layer), 5000).acquired == pytest.approx(layer, abs=0.4)


def test_the_interval_covers_the_planted_layer():
    each = [found(step(7), seed=seed) for seed in range(60)]
    assert np.mean([x.acquired_low <= 7 <= x.acquired_high for x in each]) >= 0.9
    assert np.median([x.acquired_high - x.acquired_low for x in each]) < 2.5


def test_a_long_plateau_at_half_the_gain_does_not_make_it_jump():
    """The first layer past half of the gain would be anywhere from 2 to 11."""
    layers = [found([0.5] * 2 + [0.7] * 9 + [0.9] * 2, 1000, seed).acquired for seed in range(10)]
    assert np.ptp(layers) < 1.5


def test_one_wild_layer_moves_it_by_at_most_one():
    wild = np.array([step(9), step(9)])
    wild[1, 2] = 1
    assert np.ptp(acquisition.layers_before_the_gain(wild, 0.5)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("rates", "items", "verdict"),
    [
        (step(6, 0.5, 0.5), 500, "never"),
        (step(6, 0.1, 0.5), 500, "never"),  # it only stops being misled
        (step(6, 0.9, 0.3), 500, "never"),
        (step(6, 0.9, 0.93), 500, "layer 0 has it"),
        (step(6, 0.5, 0.5), 4, "unclear"),
        (step(6, 0, 1), 2, "unclear"),
    ],
)
def test_without_a_gain_there_is_no_layer(rates, items, verdict):
    result = found(rates, items)
    assert (result.verdict, np.isnan(result.acquired)) == (verdict, True)


def test_noise_is_seldom_acquired():
    verdicts = [found([0.5] * 13, 40, seed).verdict for seed in range(100)]
    assert verdicts.count("acquired") <= 5


def test_a_lower_chance_counts():
    assert found(step(6, 0.25, 0.5), 2000, chance=0.25).acquired == pytest.approx(6, abs=0.7)


@pytest.mark.parametrize(
    ("on_equal_length", "others", "verdict"),
    [(0.9, "longer", "length hides it"), (0.9, "shorter", "never"), (0.5, "longer", "never")],
)
def test_what_length_hides_is_not_called_never(on_equal_length, others, verdict):
    rates = np.repeat([step(6, 0.5, on_equal_length), step(6, 0.1, 0.1)], 300, axis=0)
    right = (np.random.default_rng(0).random(rates.shape) < rates).astype(float)
    units, lengths = list(map(str, range(600))), ["equal"] * 300 + [others] * 300
    _, result = acquisition.of_items(right, units, np.ones((600, 1)), 0.5, lengths)
    assert result.verdict == verdict
