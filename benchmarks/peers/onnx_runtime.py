"""The baseline's own graph, exported and run by ONNX Runtime with all its optimisations."""

import tempfile
import warnings
from pathlib import Path

import onnxruntime
import torch
from torch import Tensor

from .baseline import Baseline

_INPUTS = {"ids": {0: "batch", 1: "length"}, "mask": {0: "batch", 1: "length"}, "at": {0: "batch"}}


class OnnxRuntime(Baseline):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        example = (
            *self.padded([[5, 6, 7, 8], [5, 6, 7]]),
            torch.tensor([1, 2], device=self.device),
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.log_severity_level = 3
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            file = str(Path(folder, "model.onnx"))
            torch.onnx.export(
                self.all_layers.eval(),
                example,
                file,
                input_names=list(_INPUTS),
                dynamic_axes=_INPUTS,
                dynamo=False,
            )
            providers = ["CUDAExecutionProvider"] * (self.device.type == "cuda")
            self._session = onnxruntime.InferenceSession(
                file, options, [*providers, "CPUExecutionProvider"]
            )

    def log_probabilities(self, ids: Tensor, mask: Tensor, positions: Tensor) -> Tensor:
        inputs = dict(zip(_INPUTS, (x.cpu().numpy() for x in (ids, mask, positions)), strict=True))
        return torch.from_numpy(self._session.run(None, inputs)[0])
