"""Peers that read only the last layer: the fill-mask pipeline, and minicons."""

import json
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
import transformers

from layerwise.core.base.stats import Floats
from layerwise.core.text.slots import Slot

from ..measuring import REPEATS
from .baseline import BATCH, Baseline

_MINICONS = """
import json, statistics, sys, time, torch
from minicons.scorer import IncrementalLMScorer, MaskedLMScorer

folder, device, is_causal, repeats, texts = json.load(sys.stdin)
scorer = (IncrementalLMScorer if is_causal else MaskedLMScorer)(folder, device)
scorer.model.float()
options = {"bos_token": True} if is_causal else {"PLL_metric": "within_word_l2r"}
# Four sentences make about as many masked inputs as a batch of the baseline's.
size = 32 if is_causal else 4

def score(batch):
    return scorer.sequence_score(batch, lambda x: x.sum(0).item(), **options)

score(texts[:1])
ordered, times = sorted(texts, key=len), []
for _ in range(repeats):
    start = time.perf_counter()
    found = [x for at in range(0, len(ordered), size) for x in score(ordered[at : at + size])]
    times.append(time.perf_counter() - start)
by_text = dict(zip(ordered, found))
print(json.dumps([statistics.median(times), [by_text[text] for text in texts]]))
"""


class FillMask:
    def __init__(self, baseline: Baseline) -> None:
        self._tokenizer = baseline.tokenizer
        self._pipeline: Any = transformers.pipeline(
            "fill-mask", model=baseline.model, tokenizer=baseline.tokenizer, device=baseline.device
        )

    def margins(self, slots: Sequence[Slot], pieces: Sequence[tuple[int, int]]) -> Floats:
        """For one-piece forms. The pipeline takes one list of targets, so it gets them all."""
        texts = [slot.filled(self._tokenizer.mask_token)[0] for slot in slots]
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        margins = np.zeros(len(texts))
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            targets = self._tokenizer.convert_ids_to_tokens(
                list({p for i in batch for p in pieces[i]})
            )
            found = self._pipeline(
                [texts[i] for i in batch], targets=targets, top_k=len(targets), batch_size=BATCH
            )
            for index, fillers in zip(batch, found if len(batch) > 1 else [found], strict=True):
                scores = {filler["token"]: np.log(filler["score"]) for filler in fillers}
                margins[index] = scores[pieces[index][0]] - scores[pieces[index][1]]
        return margins


def minicons(baseline: Baseline, texts: Sequence[str]) -> tuple[float, Floats]:
    """Its seconds and its scores. It needs transformers 4, so it has an environment of its own."""
    model = str(baseline.folder), str(baseline.device), baseline.is_causal
    asked = json.dumps([*model, REPEATS, list(texts)])
    command = [_environment(), "-c", _MINICONS]
    done = subprocess.run(command, input=asked, stdout=subprocess.PIPE, text=True, check=True)
    seconds, scores = json.loads(done.stdout.splitlines()[-1])
    return seconds, np.array(scores)


def _environment() -> str:
    folder = platformdirs.user_cache_path("layerwise-benchmarks") / "minicons"
    paths = sysconfig.get_paths("venv", {"base": str(folder), "platbase": str(folder)})
    python = str(Path(paths["scripts"], "python"))
    if not (folder / "installed").exists():
        venv.create(folder, with_pip=True, clear=True)
        # It shares our torch, so that the two differ in nothing else.
        Path(paths["purelib"], "ours.pth").write_text(sysconfig.get_path("purelib"))
        install = [python, "-m", "pip", "install", "-q", "minicons==0.3.39", "transformers<5"]
        subprocess.run(install, check=True, stdout=sys.stderr)
        (folder / "installed").touch()
    return python
