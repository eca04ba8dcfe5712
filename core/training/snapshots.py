"""Parameters and their optimisers as plain tensors, for checkpoints that hold no pickle."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor
from torch.optim import Optimizer

from ..base.errors import LayerwiseError, first_line


def snapshot(
    parameters: Sequence[Tensor], optimisers: Sequence[Optimizer], **progress: Any
) -> dict[str, Tensor]:
    """`progress` is whatever else the training loop needs back, and must fit in JSON."""
    tensors = {f"parameter.{index}": p.detach().cpu() for index, p in enumerate(parameters)}
    plain: dict[str, Any] = {}
    for number, optimiser in enumerate(optimisers):
        state = optimiser.state_dict()
        plain[f"groups.{number}"] = state["param_groups"]
        for index, entries in state["state"].items():
            for name, value in entries.items():
                if isinstance(value, Tensor):
                    tensors[f"state.{number}.{index}.{name}"] = value.cpu()
                else:
                    plain[f"state.{number}.{index}.{name}"] = value
    rest = json.dumps({**plain, "progress": progress}).encode()
    return {**tensors, "rest": torch.tensor(list(rest), dtype=torch.uint8)}


def restore(
    tensors: Mapping[str, Tensor], parameters: Sequence[Tensor], optimisers: Sequence[Optimizer]
) -> dict[str, Any]:
    """Undo `snapshot`, and give back its `progress`."""
    saved = {**tensors, **json.loads(bytes(tensors["rest"].tolist()))}
    for index, parameter in enumerate(parameters):
        parameter.detach().copy_(saved[f"parameter.{index}"])
    for number, optimiser in enumerate(optimisers):
        state: dict[int, dict[str, Any]] = {}
        for key, value in saved.items():
            if key.startswith(f"state.{number}."):
                _, _, place, name = key.split(".")
                state.setdefault(int(place), {})[name] = (
                    value.clone() if isinstance(value, Tensor) else value
                )
        optimiser.load_state_dict({"state": state, "param_groups": saved[f"groups.{number}"]})
    return dict(saved["progress"])


def write(tensors: dict[str, Tensor], file: Path) -> None:
    """Replace the file in one step, so that a kill leaves the last whole checkpoint."""
    partial = file.with_suffix(".partial")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        safetensors.torch.save_file(tensors, partial)
        os.replace(partial, file)
    except (OSError, SafetensorError) as error:
        partial.unlink(missing_ok=True)
        raise LayerwiseError(
            f"A checkpoint cannot be saved in {file.parent} ({first_line(error)}). Free some "
            "space, and give the same command to go on from the last one."
        ) from error


def read(file: Path) -> dict[str, Tensor]:
    try:
        return safetensors.torch.load_file(file)
    except (OSError, SafetensorError) as error:
        raise LayerwiseError(
            f"The checkpoint {file} cannot be read ({first_line(error)}). Remove the folder that "
            "holds it, and the training starts again."
        ) from error
