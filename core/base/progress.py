"""Progress of long work, reported to whichever interface is listening, or else printed."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
_LOG_SECONDS = 15  # between progress lines, when they go to a file


@dataclass(frozen=True)
class Update:
    label: str
    fraction: float
    seconds_left: float | None

    def __str__(self) -> str:
        text = f"{self.label}: {self.fraction:.0%}"
        if self.seconds_left is None or self.fraction >= 1:
            return text
        minutes, seconds = divmod(round(self.seconds_left), 60)
        return f"{text}, {minutes}:{seconds:02} left"


class Line:
    """One line that rewrites itself in a terminal or a notebook, and a few lines in a log."""

    def __init__(self) -> None:
        self._label, self._shown_at, self._width = "", 0.0, 0

    def show(self, update: Update) -> None:
        if os.environ.get("LAYERWISE_PROGRESS") == "0":
            return
        rewrites = sys.stderr.isatty() or "ipykernel" in sys.modules
        now, pause = time.monotonic(), 0.2 if rewrites else _LOG_SECONDS
        if update.fraction >= 1:
            self._label = ""
            self.clear()
        elif update.label != self._label or now - self._shown_at > pause:
            self.clear()
            self._label, self._shown_at = update.label, now
            self._width = len(str(update)) if rewrites else 0
            print(update, end="" if rewrites else "\n", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0


line = Line()
Listener = Callable[[Update], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=line.show)


@contextmanager
def reporting(listener: Listener | None) -> Iterator[None]:
    """Send the progress of the enclosed work to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class Meter:
    """Counts finished work, and estimates the time left from the part that took time."""

    def __init__(self, label: str, total: float) -> None:
        self._label, self._total = label, total
        self._listener = _listener.get()
        self._done = self._timed = self._seconds = 0.0
        self._last = time.monotonic()
        self.advance(0)

    def advance(self, amount: float, *, resumed: bool = False) -> None:
        """Count work as done. `resumed` work came from a checkpoint and says nothing of speed."""
        now = time.monotonic()
        self._done += amount
        if not resumed:
            self._timed += amount
            self._seconds += now - self._last
        self._last = now
        if self._listener and self._total:
            left = max(self._total - self._done, 0)
            seconds = self._seconds / self._timed * left if self._timed else None
            self._listener(Update(self._label, 1 - left / self._total, seconds))


def chunks(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
