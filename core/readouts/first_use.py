"""Weights that are fitted when first asked for, and then kept."""

import threading
from collections.abc import Callable

import torch
from cachetools import LRUCache

from ..base import host, store
from ..data.corpora import files

Tensors = dict[str, torch.Tensor]

# In memory too: they are asked for at every step, also where the store is unread or unwritable.
_held: LRUCache[tuple[str, torch.device], Tensors] = LRUCache(8)
_fitting = threading.Lock()  # a class that asks at once fits them once, not thirty times


def fitted(key: str, fit: Callable[[], store.Arrays], device: torch.device) -> Tensors:
    def kept() -> Tensors | None:
        if (key, device) not in _held and (arrays := store.read_arrays(key)):
            _held[key, device] = as_tensors(arrays, device)
        return _held.get((key, device))

    if found := kept():
        return found
    # Its corpora are left out of a run's record, which must not depend on who asked first.
    with _fitting, host.current.background(), files.recording():
        if not (found := kept()):
            store.write_arrays(key, arrays := fit())
            found = _held[key, device] = as_tensors(arrays, device)
        return found


def as_tensors(arrays: store.Arrays, device: torch.device) -> Tensors:
    tensors = {name: torch.tensor(array, device=device) for name, array in arrays.items()}
    return {name: x.float() if x.is_floating_point() else x for name, x in tensors.items()}
