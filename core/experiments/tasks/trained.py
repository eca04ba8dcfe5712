"""A trained task as a run keeps it, and its use on a typed sentence."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import safetensors
import torch
from numpy.typing import NDArray
from torch import Tensor

from ...data.corpora.hebrew import Token
from ...engine import checkpoints, devices
from ...engine.setup import Setup
from ...readouts.probes import words
from ...training.tagging import heads
from ...training.tagging.finetuning import Tagger
from ...training.tagging.labels import Labels, SegmentLabels, Sentence, TokenLabels


def to_arrays(task: str, labels: Labels, tensors: Mapping[str, Tensor]) -> dict[str, NDArray[Any]]:
    arrays = {
        f"{task}/{name}": tensor.half().contiguous().cpu().numpy()
        for name, tensor in tensors.items()
    }
    return {**arrays, f"{task}/labels": np.frombuffer(msgspec.json.encode(labels), np.uint8)}


def analyse(
    setup: Setup, file: Path, task: str, sentences: Sequence[Sentence], layer: int | None
) -> list[list[Token]]:
    """With a run's frozen head for `layer`, or without a layer its fine-tuned model."""
    model = setup.load()
    inputs = [heads.encode(model.vocabulary, sentence) for sentence in sentences]
    if layer is None:
        tagger = _tagger(setup.model, setup.device, file, file.stat().st_mtime_ns, task)
        return tagger.predict(sentences, inputs)
    labels, tensors = _read(file, task)
    scores = words.outputs(tensors["head"].float(), words.vectors(model.network, inputs)[layer])
    return heads.predict(labels, sentences, scores, heads.allowed(labels, sentences))


@lru_cache(maxsize=2)
def _tagger(model: str, device: str | None, file: Path, _modified: int, task: str) -> Tagger:
    labels, tensors = _read(file, task)
    tagger = Tagger(checkpoints.fetch(model).folder, labels, devices.choose(device), torch.float32)
    tagger.load_state_dict(tensors)
    return tagger


def _read(file: Path, task: str) -> tuple[Labels, dict[str, Tensor]]:
    with safetensors.safe_open(file, "pt") as opened:
        names = [name for name in opened.keys() if name.startswith(f"{task}/")]  # noqa: SIM118
        tensors = {name.removeprefix(f"{task}/"): opened.get_tensor(name) for name in names}
    fields = msgspec.json.decode(tensors.pop("labels").numpy().tobytes())
    labels: Labels = (
        msgspec.convert(fields, SegmentLabels)
        if "prefixes" in fields
        else msgspec.convert(fields, TokenLabels)
    )
    return labels, tensors
