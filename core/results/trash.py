"""Deleted runs, which are kept for a while so that a deletion can be undone."""

import os
import shutil
import time
from pathlib import Path

from ..base import host

DAYS = 30
_FOLDER = ".deleted"


def put(folder: Path, root: Path) -> None:
    (root / _FOLDER).mkdir(exist_ok=True)
    os.utime(folder)  # its time now says when it was deleted
    folder.rename(root / _FOLDER / folder.name)


def folders(root: Path, pattern: str = "*") -> list[Path]:
    """The last deleted first."""
    return sorted((root / _FOLDER).glob(pattern), key=os.path.getmtime, reverse=True)


def tidy(root: Path, runs: int) -> None:
    """Remove the old ones, and those that do not fit in a visitor's limit beside their `runs`."""
    for place, folder in enumerate(folders(root), runs + 1):
        expired = time.time() - os.path.getmtime(folder) > DAYS * 24 * 60 * 60
        if expired or place > (host.current.most_runs or place):
            shutil.rmtree(folder, ignore_errors=True)
