"""From text files to a model's folder, started anew or taken up where it stopped."""

import hashlib
import os
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import pandas as pd

from ...base.choices import PRECISIONS, check_choice
from ...base.errors import LayerwiseError, quoted
from ...engine import devices, memory
from ...engine.imports import import_engine, import_transformers
from .recipe import VOCABULARY_SIZE, Recipe, recipe

if TYPE_CHECKING:
    import torch


def pretrain(
    texts: Sequence[str | PathLike[str]],
    output: str | PathLike[str],
    *,
    size: str = "base",
    vocab_size: int = VOCABULARY_SIZE,
    steps: int | None = None,
    learning_rate: float | None = None,
    batch_size: int | None = None,
    max_length: int | None = None,
    layers: int | None = None,
    width: int | None = None,
    micro_batch: int = 16,
    checkpoint_every: int = 100,
    processes: int | None = None,
    device: str | None = None,
    precision: str = "exact",
) -> pd.DataFrame:
    """Train a vocabulary and a BERT into `output`, and give the two losses at each step.

    Called again with the same text and recipe, it goes on from the last checkpoint. It runs one
    process a GPU, unless `processes` says otherwise or `device` names one, as "cuda:1" does.
    """
    shape = {"batch_size": batch_size, "max_length": max_length, "layers": layers, "width": width}
    chosen = recipe(size, steps, learning_rate, vocab_size=vocab_size, **shape)
    if min(micro_batch, checkpoint_every, 1 if processes is None else processes) < 1:
        raise LayerwiseError(
            "--micro-batch, --checkpoint-every and --processes count things. Use 1 or more."
        )
    check_choice("Precision", precision, PRECISIONS)
    files, folder = [Path(text) for text in texts], Path(output).resolve()
    _claim(folder, files, chosen)

    import_engine()
    import_transformers()
    from . import training

    if (folder / training.WORK).exists() or not (folder / "losses.csv").exists():
        used = _devices(device, processes)[: chosen.batch_size]
        try:
            training.prepare(files, chosen, folder)
        except LayerwiseError:  # the text must change, and the folder must then take the new one
            shutil.rmtree(folder / training.WORK, ignore_errors=True)
            for made in (*folder.glob("tokenizer*.json"), folder / "recipe.json"):
                made.unlink()
            raise
        work = partial(
            training.train, chosen, folder, micro_batch, checkpoint_every, precision=precision
        )
        with memory.as_mistake("use a smaller --micro-batch"):
            if len(used) == 1:
                work(used[0])
            else:
                _side_by_side(work, used, folder / training.WORK / "group")
        # Only now has every process let go of its mapped files, which Windows would not remove.
        shutil.rmtree(folder / training.WORK)
    return pd.read_csv(folder / "losses.csv")


def _devices(name: str | None, processes: int | None) -> list["torch.device"]:
    """One for each process. By default that is every GPU, unless one is named by its number."""
    import torch

    first = devices.choose(name)
    if first.type == "cpu":
        return [first] * (processes or 1)
    is_one = first.type == "mps" or ":" in (name or os.environ.get("LAYERWISE_DEVICE", ""))
    gpus = (
        [first] if is_one else [torch.device("cuda", n) for n in range(torch.cuda.device_count())]
    )
    if processes and processes > len(gpus):
        raise LayerwiseError(
            f"--processes {processes} needs a GPU for each. Use {len(gpus)} or fewer."
        )
    return gpus[:processes]


def _side_by_side(work: Callable[..., None], used: list["torch.device"], meeting: Path) -> None:
    from torch.multiprocessing.spawn import ProcessRaisedException, spawn

    meeting.unlink(missing_ok=True)  # left by a training that was killed
    try:
        spawn(_worker, (work, used, meeting), len(used))
    except ProcessRaisedException as error:  # its text is the process's traceback
        raise RuntimeError(str(error).strip().splitlines()[-1]) from error


def _worker(
    rank: int, work: Callable[..., None], used: list["torch.device"], meeting: Path
) -> None:
    import torch
    from torch import distributed

    import_transformers()
    device, count = used[rank], len(used)
    if device.type == "cuda":
        torch.cuda.set_device(device)
    else:
        torch.set_num_threads(max(torch.get_num_threads() // count, 1))
    backend = "nccl" if device.type == "cuda" and distributed.is_nccl_available() else "gloo"
    store = distributed.FileStore(str(meeting), count)  # type: ignore[attr-defined]
    distributed.init_process_group(backend, store=store, rank=rank, world_size=count)
    work(device, place=(rank, count))
    distributed.destroy_process_group()


def _claim(folder: Path, files: Sequence[Path], chosen: Recipe) -> None:
    """Take an empty folder, or one that this very training began. Never write over a model."""
    try:
        checksums = []
        for file in files:
            with file.open("rb") as opened:
                checksums.append(hashlib.file_digest(opened, "sha256").hexdigest())
        note = msgspec.json.format(msgspec.json.encode({"recipe": chosen, "texts": checksums}))
        record = folder / "recipe.json"
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()) and not (record.exists() and record.read_bytes() == note):
            raise LayerwiseError(
                f"{quoted(folder)} holds other files, or a training with other text or settings. "
                "Give another --output, or the same text and settings to go on."
            )
        record.write_bytes(note)
    except OSError as error:
        raise LayerwiseError(
            f"{quoted(error.filename)} cannot be used ({error.strerror}). Check the path."
        ) from error
