"""Entity mentions from BIOSE labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_TYPES = ("ANG", "DUC", "EVE", "FAC", "GPE", "LOC", "ORG", "PER", "WOA")
LABELS = ("O", *(f"{place}-{kind}" for kind in _TYPES for place in "BIES"))


class Mention(NamedTuple):
    start: int
    stop: int
    kind: str


def mentions(labels: Sequence[str]) -> list[Mention]:
    """The well-formed mentions: an S, or a B, any Is and an E of one type."""
    found, start = [], None
    for index, label in enumerate(labels):
        place, _, kind = label.partition("-")
        if place in ("B", "S"):
            start = index
        elif start is not None and labels[start][2:] != kind:
            start = None
        if place in ("E", "S") and start is not None:
            found.append(Mention(start, index + 1, kind))
            start = None
    return found


def _may_follow(before: str, after: str) -> bool:
    if before[0] in "BI":
        return after[0] in "IE" and after[2:] == before[2:]
    return after[0] in "OBS"


_TRANSITIONS = np.array([[0 if _may_follow(a, b) else -np.inf for b in LABELS] for a in LABELS])


def best_labels(scores: NDArray[np.float32]) -> list[str]:
    """The likeliest well-formed labels for scores [unit, label], by Viterbi's algorithm."""
    best, steps = _TRANSITIONS[0] + scores[0], []
    for row in scores[1:]:
        paths = best[:, None] + _TRANSITIONS
        steps.append(paths.argmax(0))
        best = paths.max(0) + row
    path = [int((best + _TRANSITIONS[:, 0]).argmax())]
    for step in reversed(steps):
        path.append(step[path[-1]])
    return [LABELS[index] for index in reversed(path)]
