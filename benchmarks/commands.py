"""Whole commands, from start to exit: stored answers, and runs at two sizes. Needs Linux."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator

from core.paths import ROOT

from .forward import SENTENCES

# Each run at a small size and at ten times that.
RUNS = {("agreement", "--lang", "ru"): 40, ("word-order",): 30}


def measure() -> Iterator[tuple[str, str]]:
    yield "`layerwise results`", f"{_timed('results')[0]:.1f} s"
    first, again = (_timed("agreement", SENTENCES["en"])[0] for _ in range(2))
    yield "`layerwise agreement`", f"{first:.1f} s for a new sentence, {again:.1f} s asked again"
    for command, size in RUNS.items():
        sizes = (size, 10 * size)
        runs = {n: _timed("run", *command, "--limit", str(n), "--fresh") for n in sizes}
        yield (
            f"`layerwise run {' '.join(command)}`",
            "; ".join(f"limit {n}: {s:.0f} s, {gb:.1f} GB" for n, (s, gb) in runs.items()),
        )


def _timed(*arguments: str) -> tuple[float, float]:
    """Seconds, and peak memory in GB."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        [sys.executable, "-m", "core.cli", *arguments], cwd=ROOT, stdout=quiet, stderr=quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"layerwise {' '.join(arguments)} failed.")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9
