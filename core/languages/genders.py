"""A language's pairs of masculine and feminine words and endings, as its file lists them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from typing import NamedTuple


class Pair(NamedTuple):
    kind: str
    masculine: str
    feminine: str


@dataclass(frozen=True)
class GenderPairs:
    """Each text lists pairs with the masculine first, and stands under its part of speech.

    `words` look like "he/she him/her". A word that is on both sides counts for neither gender.
    `endings` look like "-o/-a", or "a-/b-" for a word's beginning.
    """

    words: Mapping[str, str] = field(default_factory=dict)
    endings: Mapping[str, str] = field(default_factory=dict)
    neuter: str = ""  # words of a third gender
    dictionary: str = ""  # simplemma's code, to check that a word with the other ending exists
    names: str = ""  # Faker's locale, for first names

    def __contains__(self, word: str) -> bool:
        return any(self.of_word(word))

    def of_word(self, word: str) -> tuple[list[Pair], list[Pair]]:
        """The listed pairs in which it is the masculine, and those in which it is the feminine."""
        return (
            [pair for pair in self._words if pair.masculine == word],
            [pair for pair in self._words if pair.feminine == word],
        )

    def are_a_pair(self, masculine: str, feminine: str) -> bool:
        """By their endings, or by a listed pair inside them, as in "qu'il" and "qu'elle"."""
        regular = (pair[1:] for pair in by_ending(masculine, parsed(self.endings)))
        return (masculine, feminine) in regular or any(
            masculine.replace(pair.masculine, pair.feminine, 1) == feminine for pair in self._words
        )

    def first_names(self) -> tuple[set[str], set[str]]:
        """Men's and women's, without those that both have."""
        return _first_names(self.names) if self.names else (set(), set())

    @cached_property
    def _words(self) -> list[Pair]:
        return parsed(self.words)


def parsed(by_kind: Mapping[str, str]) -> list[Pair]:
    return [Pair(kind, *pair.split("/")) for kind, text in by_kind.items() for pair in text.split()]


def by_ending(word: str, endings: list[Pair]) -> Iterator[Pair]:
    """Each pair that the word would belong to, going by its letters alone."""
    for kind, first, second in endings:
        for pattern in (first, second):
            start, _, end = pattern.partition("-")
            stem = word[len(start) : len(word) - len(end)]
            if stem and start + stem + end == word:
                yield Pair(kind, first.replace("-", stem), second.replace("-", stem))


@cache
def _first_names(locale: str) -> tuple[set[str], set[str]]:
    names = import_module(f"faker.providers.person.{locale}").Provider
    men, women = set(names.first_names_male), set(names.first_names_female)
    return men - women, women - men
