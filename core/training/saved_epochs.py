"""Where fine-tuning keeps its checkpoints, until its run is saved."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ..base import paths, store


def folder(name: str) -> Path:
    return paths.user_cache() / "checkpoints" / name


def lock(request: object) -> FileLock:
    """Two processes that fine-tuned the same thing would spoil each other's checkpoints."""
    return FileLock(paths.user_cache() / f"{store.key(request)[:16]}.lock")


def remove(request: object, names: Sequence[str]) -> None:
    """Unless another process is using them. That one will remove them."""
    if names:
        with suppress(Timeout), lock(request).acquire(blocking=False):
            for name in names:
                shutil.rmtree(folder(name), ignore_errors=True)
