"""Sharing the processor: long work steps aside while anyone's sentence is being answered."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from ..base.host import Host

_LONGEST_WAIT = 2  # seconds, so that a run still creeps on under a steady stream of questions
_GRACE = 0.15  # seconds after a question's step: its next one, or its page, is about to follow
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


class Server(Host):
    def background(self) -> AbstractContextManager[None]:
        return background()

    def give_way(self) -> None:
        if on_pause := _on_pause.get():
            start = time.monotonic()
            while (now := time.monotonic()) - start < _LONGEST_WAIT and (
                _asking or now - _last_asked < _GRACE
            ):
                time.sleep(_GRACE / 5)
            on_pause()

    @contextmanager
    def step(self) -> Iterator[None]:
        global _last_asked
        self.give_way()
        if asking := _on_pause.get() is None:
            _asking.add(threading.get_ident())
        try:
            with super().step():
                yield
        finally:
            if asking:
                _last_asked = time.monotonic()
                _asking.discard(threading.get_ident())
