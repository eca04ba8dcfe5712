"""The baseline's own graph, exported and run by ONNX Runtime and by OpenVINO, both in float32."""

import os
import sys
import tempfile
import warnings
from collections.abc import Callable
from copy import copy
from pathlib import Path
from typing import Any

import onnxruntime
import torch
from torch import Tensor

from .baseline import Baseline

_INPUTS = {"ids": {0: "batch", 1: "length"}, "mask": {0: "batch", 1: "length"}, "rows": {0: "read"}}
Run = Callable[[dict[str, Any]], Any]


def runtimes(baseline: Baseline) -> dict[str, Baseline]:
    """OpenVINO is left out on a GPU, where it has no device."""
    rows = torch.tensor([1, 2, 5], device=baseline.device)
    example = *baseline.padded([[5, 6, 7, 8], [5, 6, 7]]), rows
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        file = os.fspath(Path(folder, "model.onnx"))
        options: dict[str, Any] = {"input_names": list(_INPUTS), "dynamic_axes": _INPUTS}
        torch.onnx.export(baseline.every_layer, example, file, dynamo=False, **options)
        runs = {"ONNX Runtime": _onnx_runtime(file, baseline.device)}
        if baseline.device.type == "cpu":
            runs["OpenVINO"] = _openvino(file)
    return {name: _through(run, baseline) for name, run in runs.items()}


def _onnx_runtime(file: str, device: torch.device) -> Run:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.log_severity_level = 3
    providers = ["CUDAExecutionProvider"] if device.type == "cuda" else []
    session = onnxruntime.InferenceSession(file, options, [*providers, "CPUExecutionProvider"])
    return lambda inputs: session.run(None, inputs)[0]


def _openvino(file: str) -> Run:
    # Without this it sends usage statistics when it is imported.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino

    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": torch.get_num_threads()}
    compiled = openvino.Core().compile_model(file, "CPU", settings)
    return lambda inputs: compiled(inputs, share_outputs=True)[0]


def _through(run: Run, baseline: Baseline) -> Baseline:
    def log_probabilities(*inputs: Tensor) -> Tensor:
        named = dict(zip(_INPUTS, (x.cpu().numpy() for x in inputs), strict=True))
        return torch.from_numpy(run(named))

    peer = copy(baseline)
    peer.log_probabilities = log_probabilities
    return peer
