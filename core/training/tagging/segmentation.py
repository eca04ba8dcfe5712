"""A word's segments as a rule: prefixes, then a host whose ending may change, then suffixes.

Rules can give segments that are not substrings of their word: עבודתו is עבודה_ + _של_ + _הוא.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...data.corpora.hebrew import Segment, Token

Prefixes = tuple[Segment, ...]


class Ending(NamedTuple):
    written: str  # what the word ends in
    restored: str  # what the host has in its place
    suffixes: tuple[Segment, ...]


NO_ENDING = Ending("", "", ())


def written(prefixes: Sequence[Segment]) -> str:
    """The prefixes' letters. The silent article, ה_, has none."""
    return "".join(prefix.form for prefix in prefixes if not prefix.form.endswith("_"))


def take_apart(token: Token) -> tuple[Prefixes, Segment, Ending]:
    """The host is the last segment that the word spells the start of."""
    text, segments = token.text, token.segments
    spelt = (
        place
        for place, segment in enumerate(segments)
        if text.startswith(written(segments[:place]) + segment.form[0])
    )
    place = max(spelt, default=0)
    prefixes, host = segments[:place], segments[place]
    rest = text[len(written(prefixes)) :]
    kept = max(size for size in range(len(rest) + 1) if host.form.startswith(rest[:size]))
    return prefixes, host, Ending(rest[kept:], host.form[kept:], segments[place + 1 :])


def put_together(
    text: str, prefixes: Prefixes, host: Segment, ending: Ending
) -> tuple[Segment, ...]:
    """The segments, with the host's form worked out from the word."""
    stem = text[len(written(prefixes)) : len(text) - len(ending.written)]
    return (*prefixes, host._replace(form=stem + ending.restored), *ending.suffixes)
