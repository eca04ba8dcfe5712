"""Probes must find a signal that was planted in one layer, and nothing anywhere else."""

import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest
import torch

from layerwise.core import languages
from layerwise.core.base.model_names import MBERT
from layerwise.core.engine import models
from layerwise.core.experiments.head_direction.corpus import phrase_splits
from layerwise.core.experiments.word_order import probing
from layerwise.core.experiments.word_order.corpus import order_splits
from layerwise.core.readouts.probes.swaps.examples import Source, Splits, as_tokens
from layerwise.core.readouts.probes.swaps.features import views
from layerwise.core.readouts.probes.swaps.training import SHUFFLED, _mean_and_whitening
from layerwise.core.results.measurement import Measurement

PLANTED = 1


class PlantedNetwork:
    """Noise, but one layer marks a letter out of alphabetical order, and the first token."""

    device, depth, is_causal = torch.device("cpu"), 2, False
    embeddings = torch.randn(400, 8, generator=torch.Generator().manual_seed(0))

    def states(self, inputs, rows=None, depth=None):
        parts = []
        for ids in inputs:
            noise = torch.randn(3, len(ids), 8, generator=torch.Generator().manual_seed(hash(ids)))
            late = torch.tensor([False, False, *(a > b for a, b in pairwise(ids[1:-1])), False])
            late[0] = late.any()
            noise[PLANTED, :, 0] += 12 * late - 6
            parts.append(noise)
        return torch.cat(parts, dim=1)


class PlantedSetup:
    def __init__(self, folder):
        self.model = replace(models.load(folder), network=PlantedNetwork())

    def load(self):
        return self.model

    def identity(self):
        return "planted"


@pytest.fixture(scope="module")
def splits():
    chance = random.Random(0)
    letters = [
        sorted(chance.sample("abcdefghijklmnopqrstuvwxyz", chance.randint(6, 9)))
        for _ in range(3600)
    ]
    sources = [
        Source(str(i), " ".join(its), tuple(range(len(its) - 1))) for i, its in enumerate(letters)
    ]
    return Splits(sources[:3000], sources[3000:3200], {"test": sources[3200:]}, {"test": Counter()})


def test_our_probes_find_the_planted_layer(tiny, splits):
    result = Measurement()
    readouts = ("cls", "mean", "pair", "bag")
    outcomes = probing.train_and_test(
        result, PlantedSetup(tiny()), "task", splits, as_tokens, readouts
    )
    for readout, outcome in zip(readouts, outcomes, strict=True):
        accuracy = outcome.accuracy("task").values.mean(0)
        if readout == "bag":
            assert accuracy == pytest.approx([0.5], abs=0.01)
            continue
        assert accuracy[PLANTED] > 0.9
        assert accuracy[[0, 2]] == pytest.approx([0.5, 0.5], abs=0.05)
        assert result.best_layers[f"task/{readout}"] == PLANTED
        assert outcome.accuracy("", SHUFFLED).values.mean() == pytest.approx(0.5, abs=0.08)
        # Calibrated: where there is nothing to see, the probability stays near even.
        assert abs(outcome.p_swapped[:, 0, :6] - 0.5).mean() < 0.1
    assert outcomes[2].localisation("task").values.mean(0)[PLANTED] > 0.95
    assert len({outcomes[2].p_intact[..., seed].tobytes() for seed in range(5)}) == 5


class NeighbourNetwork(PlantedNetwork):
    """A letter is a point on a circle. Only a product tells whether the next lies ahead."""

    def states(self, inputs, rows=None, depth=None):
        turns = torch.tensor([piece for ids in inputs for piece in ids]) * (2 * torch.pi / 26)
        return torch.stack([turns.cos(), turns.sin()], 1).repeat(3, 1, 1)


def test_a_product_finds_what_no_linear_probe_can(tiny):
    letters = "abcdefghijklmnopqrstuvwxyz" * 2
    texts = (" ".join(letters[start % 26 :][:7]) for start in range(2400))
    sources = [Source(str(n), text, tuple(range(6))) for n, text in enumerate(texts)]
    parts = Splits(sources[:2000], sources[2000:2200], {"test": sources[2200:]}, {"test": {}})
    setup = PlantedSetup(tiny())
    setup.model = replace(setup.model, network=NeighbourNetwork())
    linear, product = (
        probing.train_and_test(Measurement(), setup, "", parts, as_tokens, ["pair"], has_product=x)[
            0
        ]
        for x in (False, True)
    )
    assert linear.localisation("").values.mean() < 0.6
    assert product.localisation("").values.mean() > 0.9


def test_the_papers_probe_finds_the_planted_layer(tiny, splits, monkeypatch):
    monkeypatch.setattr(
        "layerwise.core.readouts.probes.swaps.paper.LEARNING_RATE", 2e-3
    )  # eight dimensions need a longer stride
    result = Measurement()
    probing.repeat_the_paper(result, PlantedSetup(tiny()), "task", splits, as_tokens, 20_000)
    assert result.scores[0].values.mean(0) == pytest.approx([0.5, 1, 0.5], abs=0.05)


def test_splits_share_no_sentence_and_run_parallel(tiny, corpora):
    vocabulary = models.load(tiny()).vocabulary
    english, russian = (order_splits(languages.get(lang), vocabulary) for lang in ("en", "ru"))
    for its in (english, russian):
        tests = [source for part in its.tests.values() for source in part]
        texts = [{source.text.lower() for source in part} for part in (its.train, its.dev, tests)]
        assert len(set().union(*texts)) == sum(map(len, texts))
        assert len(its.tests["ntrex"]) + its.skipped["ntrex"].total() == 1997
    trained = [{source.id for source in its.train} for its in (english, russian)]
    assert len(trained[0] & trained[1]) > 0.95 * len(trained[0])
    assert not trained[0] & {source.id for source in russian.dev + russian.tests["tatoeba"]}


def test_both_classes_of_morphemes_come_from_one_list(tiny, corpora):
    korean = languages.get("ko")
    splits = phrase_splits(korean, models.load(tiny()).vocabulary, "morphemes", limit=20)
    assert set(splits.tests) == {"held-out", "pud"}
    assert all(
        source.text.endswith(" .") for source in splits.tests["pud"] if source.text[-1] == "."
    )


def test_a_vector_that_never_varies_whitens_to_numbers(real):
    """mBERT's first token at layer 0, as often as a run's sample has it."""
    first = views(models.load(real(MBERT)), ["Two words"], ["cls"])["cls"].vectors[0]
    assert all(part.isfinite().all() for part in _mean_and_whitening(first.repeat(480, 1)))
