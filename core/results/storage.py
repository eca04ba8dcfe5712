"""Runs on disk: a folder each, written whole or not at all."""

import hashlib
import os
import shutil
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd
import regex
import safetensors.numpy
from filelock import FileLock

from ..base import host, store
from ..base.commands import PROGRAM
from ..base.errors import LayerwiseError, quoted
from . import trash
from .declaration import experiments
from .record import FORMAT_VERSION, Record, Request
from .result import DATA, DIGESTS, SHIPPED, WEIGHTS, Result, unreadable

_REPLACED = ".replaced"  # holds a run for the instant in which its successor moves in


@dataclass(frozen=True)
class Finished:
    """A run that is yet to be saved. It may have come from another machine."""

    record: Record
    tables: dict[str, pd.DataFrame]  # table, items and, for the user's data, rows
    weights: store.Arrays = field(default_factory=dict)
    data: bytes | None = None
    checkpoints: Sequence[str] = ()  # of fine-tuning, which are needed until this is saved


class UnsavedError(LayerwiseError):
    """A run that ended well but could not be kept. Its numbers are not lost."""

    def __init__(self, message: str, run: Finished) -> None:
        super().__init__(message)
        self.table = run.tables["table"]


def save(run: Finished, *, ship: bool = False) -> Result:
    """It replaces only an earlier run of the very same thing."""
    record, request = run.record, run.record.request
    stamp = store.stamp(request.identity(), record.revision, record.checksums, record.settings)[:8]
    root = SHIPPED if ship else host.current.runs_folder()
    folder = root / (name_of(request) if ship else f"{name_of(request)}_{stamp}")
    files = {"run.json": msgspec.json.format(msgspec.json.encode(record)) + b"\n"}
    for name, table in run.tables.items():
        files[f"{name}.parquet"] = _as_parquet(table)
    if run.weights and not (ship and request.finetune):  # whole models are too large to ship
        files[WEIGHTS] = safetensors.numpy.save(dict(run.weights))
    if run.data is not None:
        files[DATA] = run.data
    if not ship:  # git may change the line ends of a shipped run.json
        digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        files[DIGESTS] = msgspec.json.encode(digests)
    try:
        _put(files, folder)
    except LayerwiseError as error:
        raise UnsavedError(str(error), run) from error
    return Result(record, folder)


def _as_parquet(table: pd.DataFrame) -> bytes:
    """Scores that seldom repeat take a third less room with their bytes grouped by place."""
    scores = [x for x in table.select_dtypes("float32") if 4 * table[x].nunique() > len(table)]
    others = [name for name in table if name not in scores]
    options: dict[str, Any] = {"use_byte_stream_split": scores, "use_dictionary": others}
    return bytes(
        table.to_parquet(compression="zstd", index=False, write_statistics=False, **options)
    )


def check_writable() -> None:
    """Find out before the work, and not after it, that its result could not be kept."""
    with _writing(host.current.runs_folder()):
        if (most := host.current.most_runs) and len(own()) >= most:
            raise LayerwiseError(
                f"You have {most} runs here, which is the limit. Delete one first."
            )


def delete(run: Result | str, *, for_good: bool = False) -> None:
    """Delete one of the user's runs. Unless it is `for_good`, `restore` can bring it back."""
    name = name_in_full(run, deleted_too=for_good)
    if (SHIPPED / name).exists():
        raise LayerwiseError(f"The run {name} is shipped. Only your own can be deleted.")
    root = host.current.runs_folder()
    with _writing(root) as scratch:
        folders = _places(name)  # none, if another process was first
        kept = folders.pop() if folders and not for_good else None
        if kept or for_good:
            folders += trash.folders(root, name)
        for number, folder in enumerate(folders):
            folder.rename(scratch / str(number))
        if kept:
            trash.put(kept, root)


def restore(run: Result | str) -> Result:
    """Undo a deletion."""
    root = host.current.runs_folder()
    with _writing(root):
        name = run if isinstance(run, str) else run.name
        folder = _only(name, trash.folders(root), "runs --deleted")
        if _places(folder.name):
            raise LayerwiseError(
                f"The run {folder.name} was made again after it was deleted. Use that one."
            )
        return load(folder.rename(root / folder.name))


def remove_deleted(run: Result) -> None:
    """For good. The same run, if it was restored or made again since, stays."""
    root = host.current.runs_folder()
    with _writing(root) as scratch:
        for folder in trash.folders(root, run.name):
            folder.rename(scratch / folder.name)


def deleted(experiment: str | None = None) -> list[Result]:
    """The runs that can be restored, the last deleted first."""
    return _loaded(trash.folders(host.current.runs_folder(), _pattern(experiment)))


def name_in_full(run: Result | str, *, deleted_too: bool = False) -> str:
    """It opens no file, so that a damaged run can be deleted too."""
    gone = trash.folders(host.current.runs_folder()) if deleted_too else []
    return _only(run if isinstance(run, str) else run.name, [*gone, *_all_folders()]).name


def name_of(request: Request) -> str:
    path = Path(request.model)
    model = f"folder-{path.name}" if path.is_absolute() else request.model.replace("/", "--")
    data = request.data and f"data-{Path(request.data).stem}"
    parts = (request.experiment, request.lang, model, request.protocol, request.dataset, data)
    flags = [
        "fitted" if request.lens == "fitted" else "",
        "finetuned" if request.finetune else "",
        *(f"{name}-{value}" for name, value in request.more.items()),
    ]
    return "_".join(regex.sub(r"[^\w.-]", "-", part[:60]) for part in (*parts, *flags) if part)


def load(folder: Path) -> Result:
    try:
        fields = msgspec.json.decode((folder / "run.json").read_bytes(), type=dict)
        if isinstance(version := fields.get("format_version"), int) and version > FORMAT_VERSION:
            raise LayerwiseError(
                f"The run {folder.name} has format version {version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade layerwise."
            )
        result = Result(msgspec.convert(fields, Record), folder)
    except (OSError, msgspec.MsgspecError) as error:
        raise unreadable(folder, error) from error
    result.checked("run.json")
    if result.request.experiment not in experiments():
        raise LayerwiseError(
            f"The run {folder.name} is of the experiment {quoted(result.request.experiment)}, "
            "which this release does not have. Upgrade layerwise."
        )
    return result


def stored(experiment: str | None = None) -> list[Result]:
    """The shipped runs, then the user's. One that cannot be read is passed over with a warning."""
    return shipped(experiment) + own(experiment)


def shipped(experiment: str | None = None) -> list[Result]:
    return _loaded(sorted(SHIPPED.glob(_pattern(experiment))))


def first_with_weights(*requests: Request) -> Result | None:
    """The first of these that is shipped with probes for typed sentences."""
    folders = (SHIPPED / name_of(request) for request in requests)
    return next((load(folder) for folder in folders if (folder / WEIGHTS).exists()), None)


def own(experiment: str | None = None) -> list[Result]:
    """The user's runs, oldest first."""
    return sorted(_loaded(_own_folders(experiment)), key=lambda run: run.record.finished)


def problems() -> dict[str, str]:
    """By name: why each of the user's runs that is passed over cannot be read."""
    found = {}
    for folder in _own_folders(None):
        try:
            load(folder)
        except LayerwiseError as error:
            found[folder.name] = str(error)
    return found


def named(name: str) -> Result:
    """The run with this name, or the only one whose name ends so."""
    return load(_only(name, _all_folders()))


def _only(name: str, folders: Iterable[Path], listing: str = "runs") -> Path:
    wanted, by_name = Path(name).name, {folder.name: folder for folder in folders}
    if wanted in by_name:
        return by_name[wanted]
    found = [folder for full, folder in by_name.items() if wanted and full.endswith(f"_{wanted}")]
    if len(found) != 1:
        raise LayerwiseError(
            f"{len(found) or 'No'} runs are called {quoted(name)}. "
            f'Use a name that "{PROGRAM} {listing}" lists.'
        )
    return found[0]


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


def _all_folders() -> list[Path]:
    return [*SHIPPED.glob(_pattern(None)), *_own_folders(None)]


def _own_folders(experiment: str | None) -> list[Path]:
    return list({folder.name: folder for folder in _places(_pattern(experiment))}.values())


def _places(pattern: str) -> list[Path]:
    """With, first, any run whose process was killed just as it made way for its successor."""
    root = host.current.runs_folder()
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
            trash.tidy(root, runs=len(_own_folders(None)))
    except OSError as error:
        place = "this server" if host.current.is_shared else root
        raise LayerwiseError(
            f"Runs cannot be saved in {place} ({error.strerror}). Free some space or set "
            "LAYERWISE_HOME to a writable folder, and run it again."
        ) from error
