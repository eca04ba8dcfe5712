"""Choosing a device, and naming it before torch is loaded."""

import os
import platform
import re
import runpy
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.errors import LayerwiseError, first_line, quoted

if TYPE_CHECKING:
    import torch

# oneDNN keeps a compiled kernel for each of the last 1,024 shapes, and batches seldom repeat one.
# That comes to gigabytes over a long run, and compiling again costs next to nothing.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
# On CUDA torch sends some products to Triton, which fails where there is no C compiler.
if not (os.environ.get("CC") or shutil.which("gcc") or shutil.which("clang")):
    os.environ.setdefault("TORCH_DISABLE_NATIVE_JIT", "1")


@dataclass(frozen=True)
class DeviceReport:
    name: str
    warning: str = ""


def check_name(name: str | None) -> None:
    """Catch a misspelt device even when the answer is stored and no model loads."""
    if name and not re.fullmatch(r"cpu|mps|cuda(:\d+)?", name.lower()):
        raise LayerwiseError(f"Device {quoted(name)} is not known. Use cuda, mps or cpu.")


def choose(name: str | None = None) -> "torch.device":
    """The named device, or else the first that works of CUDA, MPS and the CPU."""
    import torch

    from . import one_thread

    name = name or os.environ.get("LAYERWISE_DEVICE")
    found = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    found = found if torch.cuda.is_available() else []
    found += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
    wanted = (name or next(device for device in found if not _fault(device))).lower()
    wanted = "cuda:0" if wanted == "cuda" else wanted
    if wanted not in found:
        raise LayerwiseError(
            f"Device {quoted(name)} is not available to this build of torch. "
            f"Use one of: {', '.join(found)}."
        )
    if fault := _fault(wanted):
        raise LayerwiseError(
            f"Device {quoted(name)} fails with this build of torch ({fault}). Use the device cpu, "
            "or install a build for it: docs/serving.md says how."
        )
    if wanted == "mps":
        one_thread.at_a_time()
    return torch.device(wanted)


@cache
def _fault(device: str) -> str:
    """A card that is too old for this build says that it is available, and fails at first use."""
    import torch

    from . import one_thread

    if device == "cpu":
        return ""
    if device == "mps":
        one_thread.at_a_time()
    try:
        ones = torch.ones(2, 2, device=device)
        (ones @ ones).softmax(0).sum().item()
    except (RuntimeError, AssertionError) as error:
        return first_line(error)
    return ""


def describe() -> DeviceReport:
    """The device that models run on. Until a model is loaded, the one they are going to."""
    gpu = _nvidia_gpu()
    if name := os.environ.get("LAYERWISE_DEVICE"):
        kind = name.partition(":")[0].lower()
    elif f"{__package__}.models" in sys.modules:
        kind = choose().type
    elif gpu and _built_for_cuda():
        kind = "cuda"
    else:
        kind = "mps" if (sys.platform, platform.machine()) == ("darwin", "arm64") else "cpu"
    if kind == "cuda":
        return DeviceReport(f"{gpu or 'GPU'} (CUDA)")
    if kind == "mps":
        return DeviceReport("Apple GPU (MPS)")
    if gpu and not name:
        return DeviceReport(
            "CPU",
            f"This machine has a GPU ({gpu}) that this build of torch cannot use. "
            "Update its driver, or install a build for it: docs/serving.md says how.",
        )
    return DeviceReport("CPU")


@cache
def _nvidia_gpu() -> str:
    if not (tool := shutil.which("nvidia-smi")):
        return ""
    try:
        query = [tool, "--query-gpu=name", "--format=csv,noheader"]
        return subprocess.check_output(query, text=True, timeout=5).strip().partition("\n")[0]
    except (OSError, subprocess.SubprocessError):
        return ""


@cache
def _built_for_cuda() -> bool:
    spec = find_spec("torch")
    if not spec or not spec.origin:
        return False
    return bool(runpy.run_path(str(Path(spec.origin).with_name("version.py"))).get("cuda"))


def free_memory(device: "torch.device") -> int:
    """In bytes. Apple's GPU uses the main memory."""
    import torch

    if device.type == "cuda":
        held = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return torch.cuda.mem_get_info(device)[0] + held
    import psutil

    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # a container's own limit, where there is one
        limit = int(Path("/sys/fs/cgroup/memory.max").read_text())
        free = min(free, limit - psutil.Process().memory_info().rss)
    return free


def only_memory() -> int | None:
    """All of the main memory, unless a graphics card has some too. It needs no torch."""
    import psutil

    return None if _nvidia_gpu() else psutil.virtual_memory().total
