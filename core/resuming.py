"""Long work in chunks that outlive the process, so that a killed run goes on where it was."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from . import store
from .progress import Meter, chunks

T = TypeVar("T")
Number = TypeVar("Number", bound=np.generic)


def resumable(
    label: str,
    identity: object,
    items: Sequence[T],
    size: int,
    compute: Callable[[Sequence[T]], NDArray[Number]],
) -> NDArray[Number]:
    """An array with a row for each item. `identity` is all else that decides the rows."""
    meter = Meter(label, len(items))
    parts = []
    for chunk in chunks(items, size):
        key = store.key(identity, chunk)
        if (stored := store.read_arrays(key)) is None:
            parts.append(compute(chunk))
            store.write_arrays(key, {"values": parts[-1]})
        else:
            parts.append(stored["values"])
        meter.advance(len(chunk), resumed=stored is not None)
    return np.concatenate(parts)
