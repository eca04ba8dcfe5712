"""Memory, on random weights with a vocabulary of 150,000 entries."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import transformers
from tiny_models import save_tiny
from torch.utils._python_dispatch import TorchDispatchMode

import layerwise as lw
from layerwise.core.engine import devices, models

ENTRIES = 150_000
pytestmark = pytest.mark.usefixtures("home")


class LargestTensor(TorchDispatchMode):
    """Of those that are made, and not of views into the weights."""

    largest = 0

    def __torch_dispatch__(self, operation, _types, args=(), kwargs=None):
        result = operation(*args, **kwargs or {})
        if isinstance(result, torch.Tensor) and not operation.is_view:
            self.largest = max(self.largest, result.numel())
        return result


@pytest.mark.parametrize("architecture", ["bert", "qwen2", "opt"])
def test_no_tensor_grows_with_vocabulary_times_layers_times_words(tmp_path, architecture):
    folder = save_tiny(tmp_path, architecture, vocab_size=ENTRIES, num_hidden_layers=7)
    models.load(folder)
    sizes = []
    for repeats in (10, 20):
        with LargestTensor() as watched:
            table = lw.surprisal("The keys are on the table. " * repeats, model=folder).table
        sizes.append(watched.largest)
    assert sizes[1] < 1.1 * sizes[0]
    assert sizes[1] < len(table) * ENTRIES / 5


LOADING = """
import json, sys
from layerwise.core.engine import models
def memory(kind):
    return 1024 * int(open("/proc/self/status").read().partition(kind)[2].split()[0])
models.load(sys.argv[1], "cpu").scorer.sentences(["The keys"])  # a small one, for the libraries
before = memory("VmRSS:")
models.load(sys.argv[2], "cpu").scorer.sentences(["The keys"])
print(json.dumps(memory("VmHWM:") - before))
"""


@pytest.mark.parametrize(("architecture", "dtype"), [("gpt2", "float32"), ("qwen2", "bfloat16")])
def test_loading_takes_little_more_than_the_weights(tiny, tmp_path, architecture, dtype):
    if not Path("/proc/self/status").exists():
        pytest.skip("needs Linux, to read a process's peak memory")
    sizes = {"hidden_size": 384, "intermediate_size": 2048, "num_hidden_layers": 16}
    folder = save_tiny(tmp_path / "own", architecture, vocab_size=ENTRIES, **sizes)
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=dtype)
    model.save_pretrained(saved := tmp_path / dtype)
    transformers.AutoTokenizer.from_pretrained(folder).save_pretrained(saved)
    command = [sys.executable, "-c", LOADING, tiny(architecture), saved]
    peak = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert 0.9 < peak / (4 * model.num_parameters()) < 1.3


@pytest.mark.parametrize("architecture", ["llama", "opt"])
def test_a_model_that_cannot_fit_is_refused_before_it_loads(tmp_path, monkeypatch, architecture):
    folder = save_tiny(tmp_path, architecture, vocab_size=ENTRIES)
    monkeypatch.setattr(devices, "free_memory", lambda _: 10**7)
    for loader in ("_tuned", "_generic"):
        monkeypatch.setattr(models, loader, None)
    with pytest.raises(lw.LayerwiseError, match=r"needs about 2\d MB.*10 MB.*a smaller model"):
        lw.surprisal("The keys", model=folder)
