import gzip
from functools import partial

import numpy as np
import plain
import pytest
import safetensors.torch
import torch

from layerwise.core import agreement, gender, languages, read_results, run
from layerwise.core.base import progress, store
from layerwise.core.base.model_names import BERT, GPT2, XLM_R
from layerwise.core.data.corpora import sentences
from layerwise.core.engine.setup import Setup
from layerwise.core.readouts.lenses import fitting, library, packing, shipped
from layerwise.core.results.table import select

pytestmark = pytest.mark.usefixtures("corpora")


def test_ridge_finds_a_planted_map():
    generator = torch.Generator().manual_seed(0)
    weight, x = (torch.randn(size, 8, generator=generator) for size in (8, 2000))
    x = x * torch.arange(1, 9) + 5
    y = x @ weight + 3
    found, bias = fitting._ridge(x[:1800], y[:1800], x[1800:], y[1800:])
    assert torch.allclose(found, weight, atol=0.02)
    assert torch.allclose(bias, torch.tensor(3.0), atol=0.15)


def test_a_packed_lens_is_small_and_reads_nearly_the_same():
    generator = torch.Generator().manual_seed(0)
    sizes = torch.logspace(-1, 2, 128)  # as GPT-2's features, some are far larger than others
    states = (torch.randn(3, 500, 128, generator=generator) + 20) * sizes
    weight = torch.randn(2, 128, 128, generator=generator) / sizes[:, None] * sizes
    lens = fitting.Lens(weight, torch.ones(2, 1, 128))
    packed = packing.pack(lens, states)
    whole, rounded = (x(states)[:-1] for x in (lens, packing.unpack(packed, states.device)))
    assert ((rounded - whole).square().mean(1) / whole.var(1)).max() < 0.01
    assert len(packed) < 0.75 * weight.numel()  # under six bits a weight, with the scales


@pytest.mark.parametrize("architecture", ["bert", "gpt2"])
def test_another_model_is_fitted_once_and_its_last_layer_stays(
    tiny, home, monkeypatch, architecture
):
    tiny = partial(tiny, architecture)
    monkeypatch.setattr(library, "POSITIONS", 600)
    labels = []
    with progress.reporting(lambda update: labels.append(update.label)):
        fitted = agreement("The keys [are|sit] late.", model=tiny(), lens="fitted").table
        assert "Fitting the lens" in labels
        labels.clear()
        gender("The key said that ___ was late.", model=tiny(), lens="fitted")
        result = run("agreement", model=tiny(), lens="fitted", limit=20)
    assert "Fitting the lens" not in labels
    assert set(result.table["readout"]) == {"fitted"}
    raw = agreement("The keys [are|sit] late.", model=tiny()).table
    same = np.isclose(fitted["logprob"], raw["logprob"], atol=1e-4)
    assert same.tolist() == (raw["layer"] == raw["layer"].max()).tolist()


@torch.no_grad()
def test_the_shipped_lens_is_an_affine_map_before_the_models_head(real):
    model, tokenizer = plain.load(real(BERT))
    stored = safetensors.torch.load(
        gzip.decompress(shipped.file(BERT, shipped.WEIGHTS).read_bytes())
    )
    lens = stored | {"weight": stored["steps"] * stored["step"] / stored["spread"][..., None]}
    ((ids, position, piece),) = plain.masked_inputs(tokenizer, "The dogs ", "were", " asleep.")
    states = torch.stack(model.bert(ids, output_hidden_states=True).hidden_states)[:12, :, position]
    expected = model.cls(states @ lens["weight"].float() + lens["bias"]).log_softmax(-1)[
        :, 0, piece
    ]
    with store.fresh():
        were, _ = agreement("The dogs [were|was] asleep.", lens="fitted").scores.forms
    assert were.logprobs[:12] == pytest.approx(expected.tolist(), abs=1e-3)


@pytest.mark.parametrize(("name", "lang"), [(BERT, "en"), (GPT2, "en"), (XLM_R, "ru")])
def test_shipped_lenses_are_nearer_the_last_layer_on_text_they_never_saw(real, name, lang):
    setup = Setup.of(real(name), lang)
    model = setup.load()
    masked = fitting._inputs(model, sentences.read("pud", languages.get(lang)), 60)
    states = fitting._states(model.network, masked, progress.Meter("", 0)).float()
    raw, fitted = (
        fitting.divergence(model.network, x) for x in (states, library.lens(setup)(states))
    )
    assert all(ours < theirs for ours, theirs in zip(fitted[:-1], raw, strict=False))
    assert fitted[-1] == raw[-1] == 0


def test_the_lens_adds_no_grammar_of_its_own():
    """Layer 0 has no context, so a map that was right there would itself know the answer."""
    rows = select(
        read_results("agreement"), readout="fitted", run="shipped", condition="nonce", layer=0
    )
    assert len(equal := select(rows, group="pieces=equal", metric="accuracy")) >= 4
    assert equal["value"].between(0.4, 0.62).all()
