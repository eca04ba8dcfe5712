"""The packages that few users need. In run.py's own environment they are installed at first use."""

import importlib
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from filelock import FileLock
from packaging.requirements import Requirement

from . import host, paths
from .errors import LayerwiseError
from .progress import Meter


def require(purpose: str, *extras: str) -> None:
    """`purpose` begins the message, as in "The scheduler needs Dask"."""
    if not (missing := _missing(extras)):
        return
    command = [sys.executable, "-m", "pip", "install", "--quiet", *missing]
    # Any other environment is the user's to change, and no visitor may change this one.
    if (
        Path(sys.prefix).resolve() == (paths.ROOT / ".venv").resolve()
        and not host.current.is_shared
    ):
        meter = Meter(f"Installing {', '.join(Requirement(x).name for x in missing)}", 1)
        with FileLock(Path(sys.prefix, "installing.lock")):
            failed = subprocess.call(command, stdout=subprocess.DEVNULL)
        importlib.invalidate_caches()
        meter.advance(1)
        if not failed:
            return
    quoted_names = " ".join(f'"{name}"' for name in missing)
    raise LayerwiseError(
        f"{purpose}, but not all of that is installed. Run: pip install {quoted_names}"
    )


def _missing(extras: tuple[str, ...]) -> list[str]:
    declared = map(Requirement, metadata.requires("layerwise") or [])
    wanted = (
        x for x in declared if x.marker and any(x.marker.evaluate({"extra": e}) for e in extras)
    )
    return [
        f"{x.name}{x.specifier}" for x in wanted if not any(metadata.distributions(name=x.name))
    ]
