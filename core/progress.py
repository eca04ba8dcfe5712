"""Progress of long work, reported to whichever interface is listening."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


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


Listener = Callable[[Update], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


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
