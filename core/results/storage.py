"""Runs on disk: a folder each, with `run.json`, `table.parquet` and `items.parquet`."""

import shutil
import tempfile
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
import pandas as pd
import safetensors.numpy

from .. import paths, store
from ..errors import LayerwiseError, first_line
from .record import FORMAT_VERSION, Record, Request

SHIPPED = paths.SHIPPED / "results"
_WEIGHTS = "probes.safetensors"


@dataclass(frozen=True)
class Result:
    """A finished run. Its tables are read when first asked for."""

    record: Record
    folder: Path

    @property
    def request(self) -> Request:
        return self.record.request

    @property
    def shipped(self) -> bool:
        return self.folder.parent == SHIPPED

    @property
    def weights(self) -> Path:
        """The probes or heads for typed sentences, in a run that has any."""
        return self.folder / _WEIGHTS

    @cached_property
    def table(self) -> pd.DataFrame:
        """The result columns, and `run`: "shipped", or the name of the user's run."""
        return self._read("table").assign(run="shipped" if self.shipped else self.folder.name)

    @cached_property
    def items(self) -> pd.DataFrame:
        return self._read("items")

    def _read(self, name: str) -> pd.DataFrame:
        try:
            return pd.read_parquet(self.folder / f"{name}.parquet")
        except (OSError, ValueError) as error:
            raise _unreadable(self.folder, error) from error


def save(
    record: Record, table: pd.DataFrame, items: pd.DataFrame, weights: store.Arrays, *, ship: bool
) -> Result:
    """Write a run whole or not at all. It replaces only an earlier run of the very same thing."""
    request = record.request
    stamp = store.key(request, record.revision, record.checksums, record.settings)[:8]
    folder = SHIPPED / name_of(request) if ship else _user_runs() / f"{name_of(request)}_{stamp}"
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
            new = Path(scratch, "new")
            new.mkdir()
            table.to_parquet(new / "table.parquet", compression="zstd", index=False)
            items.to_parquet(new / "items.parquet", compression="zstd", index=False)
            if weights and not (ship and request.finetune):  # whole models are too large to ship
                (new / _WEIGHTS).write_bytes(safetensors.numpy.save(dict(weights)))
            (new / "run.json").write_bytes(msgspec.json.format(msgspec.json.encode(record)) + b"\n")
            if folder.exists():
                shutil.move(folder, Path(scratch, "old"))
            new.rename(folder)
    except OSError as error:
        raise LayerwiseError(
            f"The run could not be saved in {folder.parent} ({error.strerror}). Free some space "
            "or set LAYERWISE_HOME to a writable folder, and run it again."
        ) from error
    return Result(record, folder)


def name_of(request: Request) -> str:
    path = Path(request.model)
    model = f"folder-{path.name}" if path.is_absolute() else request.model
    parts = (
        request.experiment,
        request.lang,
        model.replace("/", "--"),
        request.protocol,
        request.dataset,
    )
    return "_".join(filter(None, [*parts, "finetuned" * request.finetune]))


def shipped_weights(request: Request) -> Path:
    """Where a shipped run keeps its probes. A folder's model has none, whatever it is called."""
    return SHIPPED / name_of(request) / _WEIGHTS


def load(folder: Path) -> Result:
    try:
        fields = msgspec.json.decode((folder / "run.json").read_bytes(), type=dict)
        if (version := fields.get("format_version", 0)) > FORMAT_VERSION:
            raise LayerwiseError(
                f"The run in {folder} has format version {version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade layerwise."
            )
        return Result(msgspec.convert(fields, Record), folder)
    except (OSError, msgspec.MsgspecError) as error:
        raise _unreadable(folder, error) from error


def stored(experiment: str | None = None) -> list[Result]:
    """The shipped runs, then the user's. One that cannot be read is passed over with a warning."""
    found = []
    for root in (SHIPPED, _user_runs()):
        for folder in sorted(root.glob(f"{experiment or '[!.]*'}_*")):
            try:
                found.append(load(folder))
            except LayerwiseError as error:
                warnings.warn(str(error), stacklevel=2)
    return found


def _user_runs() -> Path:
    return paths.user_data() / "runs"


def _unreadable(folder: Path, error: Exception) -> LayerwiseError:
    return LayerwiseError(
        f"The run in {folder} cannot be read ({first_line(error)}). Restore or remove that folder."
    )
