"""Long work in chunks that outlive the process, so that a killed run goes on where it was."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import msgspec

from . import store
from .progress import Meter, chunks

T = TypeVar("T")
Out = TypeVar("Out")


def resumable(
    label: str,
    identity: object,
    items: Sequence[T],
    size: int,
    kind: type[Out],
    compute: Callable[[Sequence[T]], list[Out]],
) -> list[Out]:
    """An outcome of the type `kind` for each item. `identity` is all else that decides them."""
    meter = Meter(label, len(items))
    outcomes: list[Out] = []
    for chunk in chunks(items, size):
        key = store.key(kind.__name__, identity, chunk)
        if (stored := store.read(key)) is None:
            outcomes += compute(chunk)
            store.write(key, msgspec.msgpack.encode(outcomes[-len(chunk) :]))
        else:
            outcomes += msgspec.msgpack.decode(stored, type=list[kind])  # type: ignore[valid-type]
        meter.advance(len(chunk), resumed=stored is not None)
    return outcomes
