import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import plain
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import LAYERS, save_tiny

from layerwise.core import LayerwiseError, agreement, order, run
from layerwise.core.base import store
from layerwise.core.base.errors import ModelError
from layerwise.core.base.model_names import (
    BERT,
    BERT_UNCASED,
    GPT2,
    KOREAN_BERT,
    MODERNBERT,
    PYTHIA,
    RUBERT,
    SMOLLM2,
    XLM_R,
)
from layerwise.core.engine import checkpoints, devices, models, onednn, scoring
from layerwise.core.engine.checkpoints import Checkpoint
from layerwise.core.engine.generic import GenericNetwork
from layerwise.core.engine.precision import arithmetic
from layerwise.core.engine.tokenizer_files import read_vocabulary
from layerwise.core.engine.tuned.network import TunedNetwork
from layerwise.core.readouts.probes.swaps.features import views
from layerwise.core.text.slots import Slot, parse_slot
from layerwise.core.text.words import normalise, split_words

TUNED = ["bert", "roberta", "xlm-roberta", "camembert", "modernbert"]
TUNED += ["gpt2", "gpt_neox", "llama", "qwen2", "qwen3"]
GENERIC = ["distilbert", "albert", "electra", "deberta-v2", "roberta-prelayernorm"]
GENERIC += ["opt", "gemma2", "gptj", "phi"]
SLOT = Slot("The keys to the cabinet ", ("are", "sits", "was late"), " on the table.")


@pytest.mark.parametrize("architecture", TUNED + GENERIC)
def test_parity_with_plain_transformers(tiny, architecture):
    """Layer k must read as the same model does when it is cut off after k blocks."""
    folder = tiny(architecture)
    assert isinstance(
        models.load(folder).network, TunedNetwork if architecture in TUNED else GenericNetwork
    )
    forms = agreement(str(SLOT), model=folder).scores.forms
    for layer in range(1, LAYERS + 1):
        model, tokenizer = plain.load(folder)
        for module in model.base_model.modules():
            if isinstance(module, torch.nn.ModuleList) and len(module) == LAYERS:
                del module[layer:]
        model.config.num_hidden_layers = layer if architecture == "albert" else LAYERS
        model.config.use_cache = False
        for form in forms:
            expected = plain.last_layer_score(model, tokenizer, SLOT.before, form.text, SLOT.after)
            assert form.logprobs[layer] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        (BERT, "The keys to the cabinet [are|jingle] on the table."),
        (XLM_R, "Дети [читают|читает] книгу."),
        ("FacebookAI/roberta-base", "The [nurse|doctor|zookeeper] left."),
        (MODERNBERT, "The [nurse|zookeeper] left."),
        (GPT2, "[Nurses|Zookeepers|The] left."),
        (SMOLLM2, "The [nurse|zookeeper] left."),
        (PYTHIA, "The [nurse|zookeeper] left."),
    ],
)
def test_parity_on_real_models_at_every_layer(real, name, sentence):
    slot = parse_slot(sentence)
    with store.fresh():
        forms = agreement(
            sentence, model=real(name), lang="ru" if name == XLM_R else "en"
        ).scores.forms
    reference = plain.load(name)
    for form in forms:
        expected = plain.scores_by_layer(*reference, slot.before, form.text, slot.after)
        # Pythia's logits are near 1,000, where float32 has no more digits.
        assert form.logprobs == pytest.approx(expected, abs=2e-2 if name == PYTHIA else 1e-3)
    assert len({form.logprobs[-1] for form in forms}) == len(forms)
    assert max(len(form.pieces) for form in forms) > 1


@pytest.mark.gpu
@pytest.mark.parametrize("architecture", ["bert", "modernbert", "llama"])
def test_a_gpu_agrees_with_the_cpu(tiny, architecture):
    if devices.choose().type == "cpu":
        pytest.skip("needs a GPU")
    with store.fresh():
        cpu, gpu = (agreement(str(SLOT), model=tiny(architecture), device=d) for d in ("cpu", None))
    assert gpu.table["logprob"].tolist() == pytest.approx(cpu.table["logprob"].tolist(), abs=1e-3)


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("experiment", "options"),
    [("agreement", {"lens": "fitted"}), ("word-order", {}), ("tasks", {})],
)
def test_a_gpu_makes_the_cpus_runs(tiny, corpora, experiment, options):
    if devices.choose().type == "cpu":
        pytest.skip("needs a GPU")
    cpu, gpu = (
        run(experiment, model=tiny(), limit=60, fresh=True, device=device, **options).table["value"]
        for device in ("cpu", None)
    )
    assert (cpu - gpu).abs().mean() < 0.02


def test_a_gpus_batches_follow_its_free_memory(tiny, monkeypatch):
    network = models.load(tiny()).network
    monkeypatch.setattr(network, "device", torch.device("cuda"))
    sizes = []
    for free in (2**20, 2**26, 2**27, 2**40):
        monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _, free=free: (free, 0))
        sizes.append(network._tokens_that_fit())
    assert sizes == [1024, sizes[1], pytest.approx(2 * sizes[1], abs=1), 65536]


@pytest.mark.parametrize(("name", "lang"), [(XLM_R, "ru"), (GPT2, "en")])
def test_fast_is_near_exact(real, name, lang):
    sentence = {"ru": "Дети [читают|читает] книгу.", "en": "The dogs [bark|barks] at me."}[lang]
    with store.fresh():
        exact, fast = (
            agreement(sentence, lang=lang, model=real(name), precision=precision).table["logprob"]
            for precision in ("exact", "fast")
        )
    in_bfloat16 = name != XLM_R and arithmetic("fast", devices.choose()).dtype == torch.bfloat16
    assert fast.tolist() == pytest.approx(exact.tolist(), abs=0.5 if in_bfloat16 else 0.1, rel=0.01)


def test_in_fast_xlm_r_rounds_its_states_for_probes_alone(tiny, monkeypatch):
    monkeypatch.setattr(onednn, "is_usable", lambda _: False)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    exact, fast = (models.load(tiny("xlm-roberta"), "cpu", x) for x in ("exact", "fast"))
    expected = exact.network.states(inputs := [[2, 7, 8, 9, 3]])
    assert torch.allclose(fast.scorer.network.states(inputs), expected, atol=1e-5)
    assert not torch.allclose(fast.network.states(inputs), expected, atol=1e-3)
    models._loaded.clear()


@pytest.mark.parametrize("architecture", ["bert", "modernbert", "gpt_neox", "qwen3"])
def test_fast_as_a_gpu_computes_it_and_as_other_processors_do(tiny, monkeypatch, architecture):
    def scores(precision):
        with store.fresh():
            return agreement(str(SLOT), model=tiny(architecture), precision=precision).table[
                "logprob"
            ]

    exact = scores("exact")
    monkeypatch.setattr(onednn, "is_usable", lambda _: False)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    assert models.load(tiny(architecture), "cpu", "fast") is models.load(tiny(architecture), "cpu")
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    models._loaded.clear()
    assert 1e-4 < (scores("fast") - exact).abs().max() < 0.3
    models._loaded.clear()


@pytest.mark.parametrize(
    ("architecture", "settings", "is_tuned"),
    [
        ("gpt_neox", {"use_parallel_residual": False, "attention_bias": False}, True),
        ("llama", {"attention_bias": True, "mlp_bias": True, "rope_theta": 50.0}, True),
        ("modernbert", {"norm_bias": True, "mlp_bias": True, "decoder_bias": False}, True),
        ("gpt2", {"tie_word_embeddings": False, "activation_function": "gelu"}, True),
        ("gpt2", {"scale_attn_by_inverse_layer_idx": True}, False),
        ("llama", {"rope_parameters": {"rope_type": "linear", "factor": 4.0}}, False),
        ("qwen2", {"use_sliding_window": True, "sliding_window": 2, "max_window_layers": 1}, False),
    ],
)
def test_a_setting_is_computed_or_left_to_transformers(tmp_path, architecture, settings, is_tuned):
    folder = save_tiny(tmp_path, architecture, **settings)
    assert isinstance(models.load(folder).network, TunedNetwork) == is_tuned
    for form in agreement(str(SLOT), model=folder).scores.forms:
        expected = plain.scores_by_layer(*plain.load(folder), SLOT.before, form.text, SLOT.after)
        assert form.logprobs == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("architecture", ["bert", "distilbert", "gpt2", "opt"])
def test_margins_are_differences_of_scores(tiny, architecture):
    model = models.load(tiny(architecture))
    forms = [("are", "is"), ("sits", "sita"), ("sits", "sat"), ("abc", "xbc"), ("are", "sits")]
    pairs = [model.scorer.terms.listed(Slot("The ", two, " was late.")) for two in forms]
    scores = scoring.read(model.network, [terms for pair in pairs for terms in pair]).scores
    assert scoring.margins(model.network, pairs) == pytest.approx(
        scores[::2] - scores[1::2], abs=1e-4
    )


def test_fillers_are_the_models_likeliest(tiny):
    model, tokenizer = plain.load(tiny())
    ids = tokenizer("The keys [MASK] on the table.", return_tensors="pt").input_ids
    expected = model(ids).logits[0, 3].softmax(-1).topk(5)
    fillers = agreement("The keys [are|sits] on the table.", model=tiny()).scores.fillers[-1]
    assert [f.text for f in fillers] == tokenizer.convert_ids_to_tokens(expected.indices)
    assert [f.probability for f in fillers] == pytest.approx(expected.values.tolist(), abs=1e-4)
    assert [f.whole for f in fillers] == [
        not f.text.startswith(("##", "[")) or f.text == "[" for f in fillers
    ]


@pytest.mark.parametrize("architecture", ["bert", "modernbert", "llama"])
def test_a_sentence_reads_the_same_alone_and_in_a_batch(tiny, architecture):
    model, readouts = models.load(tiny(architecture)), ["cls", "mean", "pair"]
    alone = views(model, ["The keys are late."], readouts)
    together = views(
        model, ["A much longer one, with padding.", "The keys are late.", "x y"], readouts
    )
    for name in readouts:
        one, other = alone[name], together[name]
        rows = other.windows[1, : one.windows.shape[1]]
        assert torch.allclose(one.vectors[:, one.windows[0]], other.vectors[:, rows], atol=1e-4)


def test_the_mean_readout_is_the_mean_over_pieces(tiny):
    model, tokenizer = plain.load(tiny())
    states = model.bert(**tokenizer("The keys sit.", return_tensors="pt")).last_hidden_state[0]
    seen = views(models.load(tiny()), ["The keys sit."], ["cls", "mean"])
    assert torch.allclose(seen["mean"].vectors[-1, 0], states[1:-1].mean(0), atol=1e-4)
    assert torch.allclose(seen["cls"].vectors[-1, 0], states[0], atol=1e-4)


@pytest.mark.parametrize("name", [BERT_UNCASED, XLM_R, "FacebookAI/roberta-base"])
def test_words_and_pieces_stay_in_step(real, name):
    vocabulary = models.load(real(name)).vocabulary

    @given(st.lists(st.text("abZёйЖשל한국😀7", min_size=1, max_size=5), min_size=1, max_size=6))
    def check(parts):
        text = normalise(" ".join(parts))
        encoded = vocabulary.encode(text, [word.span for word in split_words(text)])
        assert [p for span in encoded.spans for p in span] == list(range(1, len(encoded.ids) - 1))
        for count, span in enumerate(encoded.spans, 1):
            assert span.stop == len(vocabulary.encode(" ".join(parts[:count])).ids) - 1

    check()


def test_threads_get_their_own_answers(tiny):
    sentences = [f"The {'key ' * n}[are|sits] late." for n in range(16)]

    def scores(sentence):
        with store.fresh():
            return agreement(sentence, model=tiny("distilbert")).table["logprob"].to_numpy()

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(scores, sentences))
    assert np.allclose(together, [scores(sentence) for sentence in sentences], atol=1e-4)


def test_a_model_loads_once_and_the_oldest_makes_room(tiny, monkeypatch):
    models._loaded.clear()
    monkeypatch.setenv("LAYERWISE_MAX_MODELS", "2")
    first, second = models.load(tiny("bert")), models.load(tiny("roberta"))
    assert models.load(tiny("bert")) is first
    models.load(tiny("albert"))
    assert models.load(tiny("bert")) is first
    assert models.load(tiny("roberta")) is not second


def test_new_weights_under_the_same_name_give_new_answers(tmp_path):
    before = agreement(str(SLOT), model=save_tiny(tmp_path, seed=1))
    after = agreement(str(SLOT), model=save_tiny(tmp_path, seed=2))
    assert before.scores.forms != after.scores.forms


def test_a_checkpoint_without_its_head_only_probes(tmp_path, corpora, monkeypatch):
    monkeypatch.setattr("layerwise.core.experiments.word_order.ready_made.FIRST_USE_SENTENCES", 40)
    folder = save_tiny(tmp_path, head=False)
    with pytest.raises(ModelError, match="without its output head"):
        agreement(str(SLOT), model=folder)
    assert order("The keys are late.", model=folder).table["p_corrupted"].between(0, 1).all()


def test_unusable_folders_are_refused(tmp_path):
    bare = Path(save_tiny(tmp_path / "bare"))
    for file in bare.glob("tokenizer*"):
        file.unlink()
    cut = Path(save_tiny(tmp_path / "cut"))
    (cut / "model.safetensors").write_bytes((cut / "model.safetensors").read_bytes()[:5000])
    changed = {}
    for name, change in {
        "two stacks": {"is_encoder_decoder": True},
        "quantised": {"quantization_config": {}},
        "both directions": {"architectures": ["ElectraForCausalLM"]},
    }.items():
        folder = Path(save_tiny(tmp_path / str(len(changed)), "electra"))
        config = json.loads((folder / "config.json").read_text())
        (folder / "config.json").write_text(json.dumps(config | change))
        changed[folder] = name
    causes = {
        bare: "no vocabulary",
        cut: "does not load",
        **changed,
        tmp_path: "does not load",
    }
    for folder, cause in (causes | {tmp_path / "missing": "neither a folder"}).items():
        with pytest.raises(ModelError, match=cause):
            agreement(str(SLOT), model=str(folder))


@pytest.mark.parametrize(
    ("name", "text", "pieces"), [(RUBERT, "Я й", ["Я", "й"]), (KOREAN_BERT, "A 다", ["a", "다"])]
)
def test_the_papers_checkpoints_get_the_settings_they_omit(tmp_path, name, text, pieces):
    save_tiny(tmp_path, tokenizer={"do_lower_case": True})
    vocabulary = read_vocabulary(Checkpoint(name, tmp_path, ""), 512)
    assert vocabulary.pieces(vocabulary.encode(text).ids[1:-1]) == pieces


def test_training_through_onednn_gives_the_plain_gradients(tiny):
    models_ = [plain.load(tiny())[0] for _ in range(2)]
    if onednn.is_usable(torch.device("cpu")):
        onednn.use_in_training(models_[1])
    ids = torch.arange(10, 34).view(3, 8)
    for model in models_:
        model(ids, labels=ids).loss.backward()
    for theirs, ours in zip(*(model.parameters() for model in models_), strict=True):
        assert torch.allclose(ours.grad, theirs.grad, atol=1e-5)


def test_short_names():
    assert checkpoints.canonical("xlm-roberta-base") == checkpoints.canonical("xlm-r") == XLM_R


def test_a_device_that_is_not_here_is_refused():
    with pytest.raises(LayerwiseError, match=r'"cuda:99" is not available.*cpu'):
        devices.choose("cuda:99")


def test_a_gpu_that_torch_cannot_use_is_reported(monkeypatch):
    monkeypatch.setattr(devices, "_nvidia_gpu", lambda: "RTX 1")
    monkeypatch.setattr(devices, "choose", lambda: torch.device("cpu"))
    assert "(RTX 1) that this build of torch cannot use" in devices.describe().warning
