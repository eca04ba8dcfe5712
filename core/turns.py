"""Sharing the processor: long work steps aside while anyone's sentence is being answered."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LONGEST_WAIT = 2  # seconds, so that a run still creeps on under a steady stream of questions
_GRACE = 0.15  # seconds after a question's step: its next one, or its page, is about to follow
_processor = threading.Lock()  # two passes at once only fight over the cores
_asking: set[int] = set()  # threads
_last_asked = 0.0
_on_pause: ContextVar[Callable[[], None] | None] = ContextVar("on_pause", default=None)


@contextmanager
def background(on_pause: Callable[[], None] | None = None) -> Iterator[None]:
    """The enclosed work gives way before each step, where `on_pause` may stop it by raising."""
    token = _on_pause.set(on_pause or _on_pause.get() or (lambda: None))
    try:
        yield
    finally:
        _on_pause.reset(token)


def give_way() -> None:
    """Between the steps of work that may be in the background."""
    if on_pause := _on_pause.get():
        start = time.monotonic()
        while (now := time.monotonic()) - start < _LONGEST_WAIT and (
            _asking or now - _last_asked < _GRACE
        ):
            time.sleep(_GRACE / 5)
        on_pause()


@contextmanager
def step() -> Iterator[None]:
    """One short use of a model."""
    global _last_asked
    give_way()
    if asking := _on_pause.get() is None:
        _asking.add(threading.get_ident())
    try:
        with _processor:
            yield
    finally:
        if asking:
            _last_asked = time.monotonic()
            _asking.discard(threading.get_ident())
