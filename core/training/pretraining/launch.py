"""From text files to a model's folder, started anew or taken up where it stopped."""

import hashlib
import shutil
import sys
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import msgspec
import pandas as pd

from ...base import progress
from ...base.errors import LayerwiseError, quoted
from .recipe import VOCABULARY_SIZE, Recipe, recipe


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
    process a GPU unless `processes` says otherwise.
    """
    shape = {"batch_size": batch_size, "max_length": max_length, "layers": layers, "width": width}
    chosen = recipe(size, steps, learning_rate, vocab_size=vocab_size, **shape)
    if min(micro_batch, checkpoint_every, 1 if processes is None else processes) < 1:
        raise LayerwiseError(
            "--micro-batch, --checkpoint-every and --processes count things. Use 1 or more."
        )
    files, folder = [Path(text) for text in texts], Path(output).resolve()
    _claim(folder, files, chosen)

    import torch
    from torch.distributed.launcher.api import LaunchConfig, elastic_launch

    from ...engine import devices
    from . import training

    if (folder / training.WORK).exists() or not (folder / "losses.csv").exists():
        on_gpus = devices.choose(device).type == "cuda"
        count = min(processes or (torch.cuda.device_count() if on_gpus else 1), chosen.batch_size)
        try:
            training.prepare(files, chosen, folder)
        except LayerwiseError:  # the text must change, and the folder must then take the new one
            shutil.rmtree(folder / training.WORK, ignore_errors=True)
            for made in (*folder.glob("tokenizer*.json"), folder / "recipe.json"):
                made.unlink()
            raise
        work = chosen, folder, micro_batch, checkpoint_every, device, precision
        if count == 1:
            training.train(*work)
        else:
            here = LaunchConfig(
                min_nodes=1,
                max_nodes=1,
                nproc_per_node=count,
                run_id="layerwise",
                max_restarts=0,
                rdzv_backend="c10d",
                rdzv_endpoint="127.0.0.1:0",
                local_addr="127.0.0.1",
            )
            elastic_launch(here, _worker)(*work)
    return pd.read_csv(folder / "losses.csv")


def _worker(*work: object) -> None:
    from . import training

    with progress.reporting(lambda update: print(update, file=sys.stderr, end="\r")):
        training.train(*work)  # type: ignore[arg-type]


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
