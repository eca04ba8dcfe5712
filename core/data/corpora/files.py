"""The pinned corpus files, from GitHub on first use or from a mirror."""

import csv
import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ...base import paths
from ...base.errors import CorpusError, first_line, quoted
from ...base.progress import Meter

HOST = "https://raw.githubusercontent.com"
_MIRROR_ADVICE = "set LAYERWISE_CORPORA to a folder that holds it at that path"
_checksums: ContextVar[dict[str, str] | None] = ContextVar("checksums", default=None)


class Pin(NamedTuple):
    location: str  # on the host: owner/repository/commit/path
    sha256: str


@cache
def manifest() -> dict[str, Pin]:
    """Each file by its name, `owner/repository/path`."""
    with Path(__file__).with_name("MANIFEST.tsv").open(encoding="utf-8", newline="") as file:
        return {
            f"{row['repo']}/{row['path']}": Pin(
                f"{row['repo']}/{row['commit']}/{quote(row['path'])}", row["sha256"]
            )
            for row in csv.DictReader(file, delimiter="\t")
        }


def find(pattern: str) -> list[str]:
    return sorted(name for name in manifest() if fnmatchcase(name, pattern))


@contextmanager
def recording() -> Iterator[dict[str, str]]:
    """Collect the checksum of each file that the enclosed work reads."""
    checksums: dict[str, str] = {}
    token = _checksums.set(checksums)
    try:
        yield checksums
    finally:
        _checksums.reset(token)


def record(names: Iterable[str]) -> None:
    """Count these files as read, as where what was made of them comes from a cache."""
    if (checksums := _checksums.get()) is not None:
        checksums |= {name: manifest()[name].sha256 for name in names}


def locate(name: str) -> Path:
    """The file on disk, once its checksum is known to be right."""
    pin = manifest()[name]
    mirror = os.environ.get("LAYERWISE_CORPORA")
    path = _from_mirror(name, pin, mirror) if mirror else _download(name, pin)
    record([name])
    return path


def folder() -> Path:
    return paths.user_cache() / "corpora"


def keep(name: str) -> Path:
    """The file among the downloads, even if it came from a mirror that may go away."""
    source, target = locate(name), folder() / name
    if source.resolve() != target.resolve():
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        except OSError as error:
            raise CorpusError(
                f"Corpus file {name} cannot be kept in {folder()} ({error.strerror}). "
                "Free some space, or set LAYERWISE_HOME to a writable folder."
            ) from error
    return target


def read_text(name: str) -> str:
    return locate(name).read_bytes().decode("utf-8-sig")


def read_lines(name: str) -> list[str]:
    # Not splitlines(): it also breaks at characters that stand inside these files' lines.
    return [line.rstrip("\r") for line in read_text(name).removesuffix("\n").split("\n")]


def _from_mirror(name: str, pin: Pin, mirror: str) -> Path:
    remedy = "Copy the file there, or unset LAYERWISE_CORPORA to download it."
    path = Path(mirror).expanduser() / name
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CorpusError(
            f"Corpus file {name} cannot be read from {quoted(mirror)} ({error.strerror}). {remedy}"
        ) from error
    if hashlib.sha256(data).hexdigest() != pin.sha256:
        raise CorpusError(f"Corpus file {name} in {quoted(mirror)} fails its checksum. {remedy}")
    return path


def _download(name: str, pin: Pin) -> Path:
    import pooch

    pooch.get_logger().setLevel("ERROR")
    target = folder() / name
    meter = Meter(f"Downloading {target.name}", 0 if target.exists() else 1)
    try:
        pooch.retrieve(f"{HOST}/{pin.location}", f"sha256:{pin.sha256}", target.name, target.parent)
    except ValueError as error:
        raise CorpusError(
            f"Corpus file {name} fails its checksum as downloaded. Try again, or {_MIRROR_ADVICE}."
        ) from error
    except OSError as error:
        raise CorpusError(
            f"Corpus file {name} could not be downloaded ({first_line(error)[:80]}). "
            f"Check the connection, or {_MIRROR_ADVICE}."
        ) from error
    meter.advance(1)
    return target
