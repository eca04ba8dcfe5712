"""The most memory that loading a model takes, with its tokenizer. It is read from Linux's /proc."""

import json
import subprocess
import sys
from collections.abc import Iterator

from layerwise.core.base.model_names import BERT, GPT2, MODERNBERT, PYTHIA, SMOLLM2, XLM_R, label

from .measuring import Row

_SCRIPT = """
import json, sys
from layerwise.core.engine import checkpoints, models, weights
def memory(kind):
    return 1024 * int(open("/proc/self/status").read().partition(kind)[2].split()[0])
size, before = 4 * weights.count(checkpoints.fetch(sys.argv[1])), memory("VmRSS:")
scorer = models.load(sys.argv[1], "cpu").scorer
scorer.sentences(["Yes."])
print(json.dumps([size, memory("VmHWM:") - before]))
"""


def measure(_scale: float) -> Iterator[Row]:
    for model in (
        (BERT, XLM_R, MODERNBERT, GPT2, SMOLLM2, PYTHIA) if sys.platform == "linux" else ()
    ):
        done = subprocess.run(
            [sys.executable, "-c", _SCRIPT, model], capture_output=True, check=True
        )
        size, peak = json.loads(done.stdout)
        yield {
            "Loading and a first sentence": label(model),
            "Its files' numbers in float32": f"{size / 1e6:.0f} MB",
            "Peak": f"{peak / size:.2f}×",
        }
