"""Right-to-left text, by the classes that Unicode gives its characters."""

from collections.abc import Sequence

import regex

_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}")


def direction(text: str) -> str:
    """Right to left if its first word is, or if most of its words are."""
    kinds = [kind for kind in map(_kind, text.split()) if kind in "RL"]
    return "rtl" if kinds[:1] == ["R"] or kinds.count("R") > kinds.count("L") else "ltr"


def isolated(text: str) -> str:
    """Right-to-left text that keeps its order inside a chart's label."""
    return f"\u2067{text}\u2069" if direction(text) == "rtl" else text


def stretches(words: Sequence[str]) -> list[range]:
    """A right-to-left sentence's words, with a name such as New York Times as one stretch."""
    kinds = "".join(map(_kind, words))
    return [range(*match.span()) for match in regex.finditer("L(?:[^R]*[L9])?|.", kinds)]


def from_the_left(words: Sequence[str]) -> list[int]:
    """The words' positions, in the order in which they stand on a page."""
    if direction(" ".join(words)) == "ltr":
        return list(range(len(words)))
    return [position for stretch in reversed(stretches(words)) for position in stretch]


def _kind(text: str) -> str:
    """R or L for letters, 9 for a number, and - for anything else."""
    if _RIGHT_TO_LEFT.search(text):
        return "R"
    return "L" if _LEFT_TO_RIGHT.search(text) else "9" if regex.search(r"\d", text) else "-"
