"""Two threads that use Apple's GPU at once abort the process (pytorch issue 197805)."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

from torch.overrides import TorchFunctionMode

_lock = threading.RLock()
_thread = threading.local()


class _Locked(TorchFunctionMode):
    def __torch_function__(
        self,
        function: Callable[..., Any],
        _types: object,
        args: tuple[Any, ...] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        with _lock:
            return function(*args, **kwargs or {})


def at_a_time() -> None:
    """From now on each of this thread's calls to torch holds the lock, so that none is missed.

    A server computes only in other threads. The main one is the user's own, and is left alone.
    """
    if threading.current_thread() is not threading.main_thread() and not vars(_thread):
        _thread.mode = _Locked().__enter__()  # type: ignore[no-untyped-call]
