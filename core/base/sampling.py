"""Random choices that depend on an item's name alone, so that they repeat on any machine."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar


class Named(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def family(self) -> str: ...


T = TypeVar("T")
Item = TypeVar("Item", bound=Named)
SEED = 0


def draw(*name: object) -> float:
    """A number in [0, 1) that is fixed by the name."""
    digest = hashlib.sha256(repr((SEED, *name)).encode()).digest()
    return int.from_bytes(digest[:6], "big") / 2**48


def shuffled(items: Iterable[T], name: Callable[[T], object]) -> list[T]:
    """The items in a fixed random order. Those with one name stay together."""
    return sorted(items, key=lambda item: draw("order", name(item)))


def sample(items: Iterable[Item], size: int) -> list[Item]:
    return shuffled(items, lambda item: ("sample", item.id))[:size]


def by_family(items: Iterable[Item], test: float, dev: float) -> dict[str, list[Item]]:
    """Test, dev and train sets that share no family."""
    split: dict[str, list[Item]] = {"test": [], "dev": [], "train": []}
    for item in items:
        lot = draw("split", item.family)
        split["test" if lot < test else "dev" if lot < test + dev else "train"].append(item)
    return split


def item_ids(texts: Iterable[str]) -> list[str]:
    """From the text alone, so that two runs pair up whatever the order of their rows."""
    seen: Counter[str] = Counter()
    ids = []
    for text in texts:
        digest = "i" + hashlib.sha256(text.encode()).hexdigest()[:12]  # a letter keeps it text in R
        ids.append(f"{digest}.{seen[digest]}" if seen[digest] else digest)
        seen[digest] += 1
    return ids
