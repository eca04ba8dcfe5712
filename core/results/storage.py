"""Runs on disk: a folder each, written whole or not at all."""

import os
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import pandas as pd
import regex
import safetensors.numpy
from filelock import FileLock

from .. import access, store
from ..errors import LayerwiseError, quoted
from ..languages import Language
from .record import ATLAS, FORMAT_VERSION, Record, Request
from .result import DATA, SHIPPED, WEIGHTS, Result, unreadable

_REPLACED = ".replaced"  # holds a run for the instant in which its successor moves in


@dataclass(frozen=True)
class Finished:
    """A run that is yet to be saved. It may have come from another machine."""

    record: Record
    tables: dict[str, pd.DataFrame]  # table, items and, for the user's data, rows
    weights: store.Arrays = field(default_factory=dict)
    data: bytes | None = None


class UnsavedError(LayerwiseError):
    """A run that ended well but could not be kept. Its numbers are not lost."""

    def __init__(self, message: str, run: Finished) -> None:
        super().__init__(message)
        self.table = run.tables["table"]


def save(run: Finished, *, ship: bool = False) -> Result:
    """It replaces only an earlier run of the very same thing."""
    record, request = run.record, run.record.request
    stamp = store.stamp(request, record.revision, record.checksums, record.settings)[:8]
    root = SHIPPED if ship else access.runs_folder()
    folder = root / (name_of(request) + f"_{stamp}" * (not ship))
    files = {"run.json": msgspec.json.format(msgspec.json.encode(record)) + b"\n"}
    for name, table in run.tables.items():
        files[f"{name}.parquet"] = table.to_parquet(compression="zstd", index=False)
    if run.weights and not (ship and request.finetune):  # whole models are too large to ship
        files[WEIGHTS] = safetensors.numpy.save(dict(run.weights))
    if run.data is not None:
        files[DATA] = run.data
    try:
        _put(files, folder)
    except LayerwiseError as error:
        raise UnsavedError(str(error), run) from error
    return Result(record, folder)


def check_writable() -> None:
    """Find out before the work, and not after it, that its result could not be kept."""
    with _writing(access.runs_folder()):
        if access.is_visitor() and len(own()) >= access.MOST_RUNS:
            raise LayerwiseError(
                f"You have {access.MOST_RUNS} runs here, which is the limit. Delete one first."
            )


def delete(run: Result | str) -> None:
    """Remove one of the user's runs, with the copy of their data that it holds."""
    result = named(run) if isinstance(run, str) else run
    if result.shipped:
        raise LayerwiseError(f"The run {result.name} is shipped. Only your own can be deleted.")
    with _writing(access.runs_folder()) as scratch:
        for number, folder in enumerate(_places(result.name)):
            folder.rename(scratch / str(number))


def name_of(request: Request) -> str:
    path = Path(request.model)
    model = f"folder-{path.name}" if path.is_absolute() else request.model.replace("/", "--")
    data = request.data and f"data-{Path(request.data).stem}"
    parts = (request.experiment, request.lang, model, request.protocol, request.dataset, data)
    flags = ("fitted" * (request.lens == "fitted"), "finetuned" * request.finetune)
    return "_".join(regex.sub(r"[^\w.-]", "-", part[:60]) for part in (*parts, *flags) if part)


def load(folder: Path) -> Result:
    try:
        fields = msgspec.json.decode((folder / "run.json").read_bytes(), type=dict)
        if isinstance(version := fields.get("format_version"), int) and version > FORMAT_VERSION:
            raise LayerwiseError(
                f"The run {folder.name} has format version {version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade layerwise."
            )
        return Result(msgspec.convert(fields, Record), folder)
    except (OSError, msgspec.MsgspecError) as error:
        raise unreadable(folder, error) from error


def stored(experiment: str | None = None) -> list[Result]:
    """The shipped runs, then the user's. One that cannot be read is passed over with a warning."""
    return _loaded(sorted(SHIPPED.glob(_pattern(experiment)))) + own(experiment)


def own(experiment: str | None = None) -> list[Result]:
    """The user's runs, oldest first."""
    return sorted(_loaded(_own_folders(experiment)), key=lambda run: run.record.finished)


def problems() -> list[str]:
    """Why each of the user's runs that is passed over cannot be read."""
    found = []
    for folder in _own_folders(None):
        try:
            load(folder)
        except LayerwiseError as error:
            found.append(str(error))
    return found


def named(name: str) -> Result:
    """The run with this name, or the only one whose name ends so."""
    folders = [*SHIPPED.glob(_pattern(None)), *_own_folders(None)]
    wanted = Path(name).name
    found = [f for f in folders if f.name == wanted] or [
        folder for folder in folders if wanted and folder.name.endswith(f"_{wanted}")
    ]
    if len(found) != 1:
        raise LayerwiseError(
            f"{len(found) or 'No'} runs are called {quoted(name)}. "
            'Use a name that "layerwise runs" lists.'
        )
    return load(found[0])


def with_probes(experiment: str, model: str, language: Language) -> Result | None:
    """The run whose probes read typed sentences: shipped or, for a new language, the user's."""
    if not language.code3:
        runs = (r for r in reversed(own(experiment)) if r.weights.exists())
        return next(
            (r for r in runs if (r.request.model, r.request.lang) == (model, language.code)), None
        )
    requests = (Request(experiment, model, language.code, dataset=its) for its in (None, ATLAS))
    folders = (SHIPPED / name_of(request) for request in requests)
    return next((load(folder) for folder in folders if (folder / WEIGHTS).exists()), None)


def _put(files: dict[str, bytes], folder: Path) -> None:
    replaced = folder.parent / _REPLACED / folder.name
    with _writing(folder.parent) as scratch:
        for name, content in files.items():
            with (scratch / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        if folder.exists():
            shutil.rmtree(replaced, ignore_errors=True)
            replaced.parent.mkdir(exist_ok=True)
            folder.rename(replaced)
        scratch.rename(folder)
        if replaced.exists():
            replaced.rename(scratch)  # to be removed with the scratch folder


def _pattern(experiment: str | None) -> str:
    return f"{experiment or '[!.]*'}_*"


def _own_folders(experiment: str | None) -> list[Path]:
    return list({folder.name: folder for folder in _places(_pattern(experiment))}.values())


def _places(pattern: str) -> list[Path]:
    """With, first, any run whose process was killed just as it made way for its successor."""
    root = access.runs_folder()
    return [*(root / _REPLACED).glob(pattern), *root.glob(pattern)]


def _loaded(folders: list[Path]) -> list[Result]:
    found = []
    for folder in folders:
        try:
            found.append(load(folder))
        except LayerwiseError as error:
            warnings.warn(str(error), stacklevel=3)
    return found


@contextmanager
def _writing(root: Path) -> Iterator[Path]:
    """An empty folder to fill, while no other process writes among these runs."""
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / ".lock"):
            for left in root.glob(".writing-*"):  # by a process that was killed
                shutil.rmtree(left, ignore_errors=True)
            with tempfile.TemporaryDirectory(dir=root, prefix=".writing-") as scratch:
                (new := Path(scratch, "run")).mkdir()
                yield new
    except OSError as error:
        place = "this server" if access.is_visitor() else root
        raise LayerwiseError(
            f"Runs cannot be saved in {place} ({error.strerror}). Free some space or set "
            "LAYERWISE_HOME to a writable folder, and run it again."
        ) from error
