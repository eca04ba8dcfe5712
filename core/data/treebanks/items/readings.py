"""What else a form could be. A treebank shows few of a word's readings, so its ending helps."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from functools import cache
from typing import NamedTuple

from ..trees import Node

_FREQUENT = 100  # occurrences, for a word to show all of its readings by itself
_ENOUGH = 50  # occurrences of two last letters; with fewer, the last letter speaks
_SLIPS = 0.01  # the largest share of readings that could all be mistakes


class Cell(NamedTuple):
    """A place in a paradigm. An empty value fits any other."""

    case: str = ""
    gender: str = ""
    number: str = ""
    person: str = ""

    @classmethod
    def of(cls, node: Node) -> "Cell":
        return cls(*(node.features.get(name.title(), "") for name in cls._fields))

    def changed(self, feature: str, value: str) -> "Cell":
        return self._replace(**{feature.lower(): value})


class Readings:
    def __init__(self, seen: Iterable[tuple[Hashable, str, Cell]]) -> None:
        """Each occurrence's kind, form and cell. Only words of one kind speak for each other."""
        self._words: dict[tuple[Hashable, str], Counter[Cell]] = defaultdict(Counter)
        self._endings: dict[tuple[Hashable, str], Counter[Cell]] = defaultdict(Counter)
        for kind, form, cell in seen:
            word = form.lower()
            self._words[kind, word][cell] += 1
            for ending in {word[-1:], word[-2:]}:
                self._endings[kind, ending][cell] += 1

    def own(self, kind: Hashable, form: str) -> Counter[Cell]:
        return self._words[kind, form.lower()]

    def alike(self, kind: Hashable, form: str) -> Counter[Cell]:
        """The readings of the word if it is frequent, and otherwise those of its ending."""
        if (own := self.own(kind, form)).total() >= _FREQUENT:
            return own
        long, short = (self._endings[kind, form.lower()[-size:]] for size in (2, 1))
        return long if long.total() >= _ENOUGH else short

    def cells(self, kind: Hashable, form: str) -> set[Cell]:
        """Rare ones too: few nouns in -en are a German genitive singular, but any could be."""
        both = self.own(kind, form), self.alike(kind, form)
        return {cell for seen in both for cell in usual(seen, _SLIPS / 10)}

    def may_be(self, kind: Hashable, form: str, cells: Collection[Cell]) -> bool:
        return any(has(seen, cells) for seen in (self.own(kind, form), self.alike(kind, form)))


def has(seen: Counter[Cell], cells: Collection[Cell]) -> bool:
    """Whether the readings fit any of the cells, more often than by a slip."""
    fitting = sum(n for one, n in seen.items() if any(_fit(one, cell) for cell in cells))
    return fitting > _SLIPS * seen.total()


def usual(seen: Counter[Cell], share: float) -> list[Cell]:
    slips = share * seen.total()
    return [cell for cell, count in seen.items() if count > slips]


@cache
def _fit(one: Cell, other: Cell) -> bool:
    values = zip(one, other, strict=True)
    return all(not (a and b) or set(a.split(",")) & set(b.split(",")) for a, b in values)
