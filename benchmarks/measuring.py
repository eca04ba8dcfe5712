"""Timing, and tables of the times."""

import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
Row = Mapping[str, str]
REPEATS = 3

# Twelve words each, model-written, and used nowhere else.
SENTENCES = {
    "en": "The letters from my oldest cousin in Canada [were|was] never opened again.",
    "ru": "Письма от моего старшего брата из Канады [были|было] потеряны на этой почте.",
}


def timed(work: Callable[[], T], repeats: int = REPEATS) -> tuple[float, T]:
    """The median seconds, and the answer."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), answer


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def peak_memory(process: int) -> str:
    if not (status := Path(f"/proc/{process}/status")).exists():
        return "not measured on this system"
    return f"{int(status.read_text().partition('VmHWM:')[2].split()[0]) * 1024 / 1e9:.2f} GB"


def markdown(rows: Iterable[Row]) -> Iterator[str]:
    """A row with other columns begins another table."""
    columns: list[str] = []
    for row in rows:
        if list(row) != columns:
            yield from [""] * bool(columns)
            columns = list(row)
            yield f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}"
        yield f"| {' | '.join(row.values())} |"
