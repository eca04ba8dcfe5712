"""A sentence from its parts."""

from collections.abc import Iterable

import regex

_NO_SPACE_BEFORE = regex.compile(r"[,.;:!?)\]…،。，？！]|['’](?:s|re|ve|ll|d|m)\b|n['’]t\b")


def join(parts: Iterable[str]) -> tuple[str, list[tuple[int, int]]]:
    """With spaces, but none before a comma or a stop. Also where each part stands."""
    pieces, spans, length = [], [], 0
    for part in parts:
        if length and part and not _NO_SPACE_BEFORE.match(part):
            pieces.append(" ")
            length += 1
        pieces.append(part)
        spans.append((length, length := length + len(part)))
    return "".join(pieces), spans
