"""Other machines' faults, with stand-ins for their devices."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from pathlib import Path

import pandas as pd
import pytest
import torch
from made_up_text import WORDS, plain_sentences
from tiny_models import save_tiny
from torch.utils._python_dispatch import TorchDispatchMode

import layerwise as lw
from layerwise.core.base import store
from layerwise.core.data.corpora.hebrew import Token
from layerwise.core.engine import devices, models, one_thread
from layerwise.core.experiments.tasks import frozen
from layerwise.core.languages import korean
from layerwise.core.training.pretraining import launch
from layerwise.core.training.tagging import finetuning, heads
from layerwise.core.training.tagging.labels import TokenLabels

pytestmark = pytest.mark.usefixtures("home")
KEYS = "The keys to the cabinet [are|is] on the table."
PAIRS = [f"The {n} keys [are|sits] late." for n in range(40)]
LABELLED = [{"text": f"{word} {n}", "label": word} for word in WORDS[:2] for n in range(20)]
TINY = {"vocab_size": 200, "layers": 1, "width": 64, "max_length": 16, "batch_size": 4, "steps": 2}
NO_MEMORY = [
    torch.OutOfMemoryError("CUDA out of memory."),
    RuntimeError("MPS backend out of memory (MPS allocated: 17.45 GB)"),
]


class Watching(TorchDispatchMode):
    def __init__(self, look):
        super().__init__()
        self.look = look

    def __torch_dispatch__(self, operation, _types, args=(), kwargs=None):
        self.look(operation, args)
        return operation(*args, **kwargs or {})


@pytest.fixture
def cards(monkeypatch):
    """Two cards that say they are available. This torch cannot use either."""
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    devices._fault.cache_clear()
    yield
    monkeypatch.undo()
    devices._fault.cache_clear()


def test_a_card_that_fails_its_trial_is_passed_over(cards, monkeypatch):
    ones = torch.ones

    def on_an_old_card(*size, device):
        if device == "cuda:0":
            raise RuntimeError("CUDA error: no kernel image is available")
        return ones(*size)

    monkeypatch.setattr(torch, "ones", on_an_old_card)
    assert devices.choose() == torch.device("cuda:1")
    with pytest.raises(lw.LayerwiseError, match=r'"cuda" fails .*no kernel image.*cpu'):
        devices.choose("cuda")


def test_on_apples_gpu_every_call_of_a_servers_thread_holds_the_lock(tiny, monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(devices, "_fault", lambda _: "")
    models.load(tiny(), "cpu")

    def calls(device):
        held = []
        devices.choose(device)
        with Watching(lambda *_: held.append(one_thread._lock._is_owned())), store.fresh():
            lw.agreement(KEYS, model=tiny(), device="cpu")
            lw.run("tasks", model=tiny(), lang="en", data=LABELLED, device="cpu")
        return set(held)

    with ThreadPoolExecutor(1) as thread:
        assert [thread.submit(calls, device).result() for device in ("cpu", "mps")] == [
            {False},
            {True},
        ]


def test_a_step_of_fine_tuning_asks_for_nothing_that_only_some_devices_have(tiny):
    """The meta device, like Apple's, has no `foreach` or sparse operations."""
    labels, sentences = (
        TokenLabels(("a", "b")),
        [[Token("The", label="a"), Token("key", label="b")]],
    )
    tagger = finetuning.Tagger(Path(tiny()), labels, torch.device("meta"), torch.float32)
    tagger.encoder.forward = lambda input_ids, **_: type(
        "Output", (), {"last_hidden_state": tagger.encoder.embeddings(input_ids)}
    )
    optimisers = finetuning.optimisers_for(tagger, 1e-3)
    inputs = [heads.encode(models.load(tiny()).vocabulary, sentences[0])]
    finetuning.step(tagger, optimisers, sentences, inputs)
    assert all(optimiser.state for optimiser in optimisers)


def test_probes_make_no_product_that_cuda_would_compile(tiny):
    from torch._native.ops.bmm_outer_product.triton_impl import _is_outer_product

    outer = []

    def look(operation, args):
        if operation == torch.ops.aten.bmm.default:
            outer.append(_is_outer_product(*args))

    with Watching(look):
        lw.run(
            "word-order",
            model=tiny(),
            lang="eo",
            keep_lang=True,
            data=plain_sentences(120).split("\n"),
        )
    assert set(outer) == {False}


def test_without_a_compiler_triton_is_turned_off():
    script = "import layerwise; from torch._native import common_utils;"
    script += "print(common_utils.check_native_jit_disabled())"
    assert (
        subprocess.check_output([sys.executable, "-c", script], env={"PATH": ""}, text=True)
        == "True\n"
    )


def cramp(monkeypatch, owner, name, fits, error):
    plain, refused = getattr(owner, name), []

    def cramped(*arguments):
        if not fits(*arguments):
            refused.append(True)
            raise error
        return plain(*arguments)

    monkeypatch.setattr(owner, name, cramped)
    return refused


@pytest.mark.parametrize("error", NO_MEMORY, ids=["cuda", "mps"])
@pytest.mark.parametrize("architecture", ["bert", "distilbert"])
def test_a_batch_and_the_head_are_halved_until_they_fit(tiny, monkeypatch, architecture, error):
    def answers():
        with store.fresh():
            found = lw.agreement(PAIRS, model=tiny(architecture))
        return found.table, [
            filler.text for answer in found for filler in answer.scores.fillers[-1]
        ]

    expected, network, room = answers(), models.load(tiny(architecture)).network, 100
    monkeypatch.setattr(network, "batch_tokens", network.batch_tokens)
    passes = cramp(
        monkeypatch, network, "_states", lambda inputs, *_: sum(map(len, inputs)) <= room, error
    )
    monkeypatch.setattr(network, "entry_logits", type(network).entry_logits.__get__(copy(network)))
    head = cramp(monkeypatch, network, "logits", lambda states: len(states) <= 9, error)
    table, fillers = answers()
    pd.testing.assert_frame_equal(table, expected[0], atol=1e-3)
    assert (fillers, bool(passes), bool(head)) == (expected[1], True, True)
    room = 1
    with pytest.raises(lw.LayerwiseError, match=r"no memory left.*--device cpu"):
        answers()


def test_another_fault_is_not_taken_for_want_of_memory(tiny, monkeypatch):
    cramp(
        monkeypatch, models.load(tiny()).network, "_states", lambda *_: False, RuntimeError("a bug")
    )
    with pytest.raises(RuntimeError, match="a bug"):
        lw.agreement(KEYS, model=tiny())


def test_other_models_make_way_for_one_that_does_not_fit(tiny, monkeypatch):
    models._loaded.clear()
    models.load(tiny("roberta"))
    refused = cramp(monkeypatch, models, "_tuned", lambda *_: not models._loaded, NO_MEMORY[1])
    assert (models.load(tiny()).has_head, len(refused), len(models._loaded)) == (True, 1, 1)
    cramp(monkeypatch, models, "_tuned", lambda *_: False, NO_MEMORY[0])
    with pytest.raises(lw.LayerwiseError, match="no memory left"):
        models.load(tiny("roberta"))


def test_fine_tuning_in_smaller_parts_learns_the_same(tmp_path, monkeypatch):
    folder = save_tiny(tmp_path / "model", hidden_dropout_prob=0, attention_probs_dropout_prob=0)
    options = {"model": folder, "lang": "en", "data": LABELLED, "finetune": True, "fresh": True}
    tuned, predict = [], finetuning.Tagger.predict
    monkeypatch.setattr(
        finetuning.Tagger, "predict", lambda self, *x: tuned.append(self) or predict(self, *x)
    )
    lw.run("tasks", **options)
    refused = cramp(
        monkeypatch, finetuning.Tagger, "forward", lambda _, inputs: len(inputs) <= 5, NO_MEMORY[1]
    )
    lw.run("tasks", **options)
    assert refused
    assert torch.allclose(tuned[0].head.weight, tuned[-1].head.weight, atol=1e-4)


def test_frozen_heads_put_only_a_batch_of_vectors_on_the_device():
    labels, tokens = TokenLabels(("a", "b")), 3 * frozen.BATCH
    sentences = [[Token("x", label="ab"[n % 2])] for n in range(tokens)]
    moved, vectors = [], torch.randn(2, tokens, 8).half()

    class DoneError(Exception):
        pass

    def look(operation, args):
        if operation == torch.ops.aten._to_copy.default and args[0].ndim == 3:
            moved.append(args[0].shape[1])
        if operation == torch.ops.aten.bmm.default:
            raise DoneError

    with Watching(look), pytest.raises(DoneError):
        frozen.train(
            "",
            labels,
            sentences,
            vectors,
            torch.device("meta"),
            torch.float32,
        )
    assert max(moved) == frozen.BATCH


def test_pretraining_uses_the_card_that_is_named(cards, monkeypatch):
    monkeypatch.setattr(devices, "_fault", lambda _: "")
    used = {name: list(map(str, launch._devices(name, None))) for name in ("cuda:1", "cuda", None)}
    assert used == {"cuda:1": ["cuda:1"], "cuda": ["cuda:0", "cuda:1"], None: ["cuda:0", "cuda:1"]}
    with pytest.raises(lw.LayerwiseError, match="needs a GPU for each"):
        launch._devices("cuda:1", 2)


def test_pretraining_again_in_another_precision(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    text = saved(plain_sentences(50), "text.txt")
    exact, fast = (
        lw.pretrain([text], tmp_path / x, **TINY, precision=x, device="cpu")
        for x in ("exact", "fast")
    )
    assert fast["next_sentence"].tolist() == pytest.approx(exact["next_sentence"].tolist(), abs=0.1)


def test_pretraining_removes_no_file_that_is_still_mapped(saved, tmp_path, monkeypatch):
    """Windows would refuse to."""
    mapped, remove = [], shutil.rmtree

    def as_on_windows(folder, **options):
        mapped.append(str(folder) in Path("/proc/self/maps").read_text())
        remove(folder, **options)

    if not Path("/proc/self/maps").exists():
        pytest.skip("needs Linux, to list the mapped files")
    monkeypatch.setattr(shutil, "rmtree", as_on_windows)
    lw.pretrain(
        [saved(plain_sentences(50), "text.txt")],
        tmp_path / "model",
        **TINY,
        checkpoint_every=1,
        device="cpu",
    )
    assert mapped == [False]


@pytest.mark.parametrize(
    "error",
    ["jpype.JVMNotFoundException('No JVM')", "subprocess.CalledProcessError(1, 'java_home')"],
)
def test_without_java_only_the_papers_analyser_is_missing(error):
    script = (
        f"import jpype, subprocess\ndef none(): raise {error}\njpype.getDefaultJVMPath = none\n"
        "from layerwise.core.languages import korean\nkorean.analyse_with_kkma('책을 읽었다')"
    )
    failed = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert "Install Java" in failed.stderr.splitlines()[-1]
    assert korean.LANGUAGE.analysers["default"]("책을 읽었다")[0].form == "책"
