"""Running out of memory: knowing it on any device, and going on with less."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from ..base.errors import ModelError, first_line, quoted

T = TypeVar("T")
_WORKING_ROOM = 1.15  # times the weights
# Only CUDA has an error type for it. Apple's GPU and the CPU raise a plain RuntimeError.
_SIGNS = (
    "out of memory",
    "invalid buffer size",
    "alloc_failed",
    "can't allocate memory",
    "not enough memory",
)


class TooLargeError(ModelError, MemoryError):
    """A model that is refused before it is loaded. Letting other models go may make room."""


def check_room(model: str, size: int, free: int) -> None:
    """For weights of so many bytes."""
    if _WORKING_ROOM * size > free:
        raise TooLargeError(
            f"Model {quoted(model)} needs about {_in_words(_WORKING_ROOM * size)} of memory, and "
            f"there is {_in_words(free)}. Use a smaller model of its family, or a device with "
            "more memory. On a GPU, --precision fast takes half."
        )


def _in_words(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def ran_out(error: BaseException) -> bool:
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return True
    return isinstance(error, RuntimeError) and any(x in str(error).lower() for x in _SIGNS)


def or_else(attempt: Callable[[], T], with_less: Callable[[], T] | None) -> T:
    """`with_less` is tried if the attempt runs out of memory. None says that nothing is less."""
    try:
        return attempt()
    except (RuntimeError, MemoryError) as error:
        if not (with_less and ran_out(error)):
            raise
    # Out here the traceback has let go of the failed attempt's tensors.
    return with_less()


@contextmanager
def as_mistake(remedy: str = "use --device cpu") -> Iterator[None]:
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        if isinstance(error, ModelError) or not ran_out(error):
            raise
        raise ModelError(
            f"There is no memory left for this work ({first_line(error)[:80]}). Close other "
            f"programs that use the device, or {remedy}."
        ) from None
