"""Random choices that depend on an item's name alone, so that they repeat on any machine."""

import hashlib
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")
SEED = 0


def draw(*name: object) -> float:
    """A number in [0, 1) that is fixed by the name."""
    digest = hashlib.sha256(repr((SEED, *name)).encode()).digest()
    return int.from_bytes(digest[:6], "big") / 2**48


def shuffled(items: Iterable[T], name: Callable[[T], object]) -> list[T]:
    """The items in a fixed random order. Those with one name stay together."""
    return sorted(items, key=lambda item: draw("order", name(item)))
