"""Entity mentions from BIOSE labels."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_TYPES = ("ANG", "DUC", "EVE", "FAC", "GPE", "LOC", "ORG", "PER", "WOA")


def labels_for(kinds: Iterable[str]) -> tuple[str, ...]:
    return ("O", *(f"{place}-{kind}" for kind in sorted(kinds) for place in "BIES"))


LABELS = labels_for(_TYPES)  # NEMO's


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


def as_biose(labels: Sequence[str]) -> list[str]:
    """From BIO, BMES or BILOU."""

    def joins(before: str, after: str) -> bool:
        return before[0] in "BIM" and after[0] in "IMEL" and before[2:] == after[2:]

    # By whether it goes on from the word before, and into the next.
    place = {(False, False): "S", (False, True): "B", (True, False): "E", (True, True): "I"}
    padded = ["O", *labels, "O"]
    return [
        label if label == "O" else place[joins(before, label), joins(label, after)] + label[1:]
        for before, label, after in zip(padded, labels, padded[2:], strict=False)
    ]


def _may_follow(before: str, after: str) -> bool:
    if before[0] in "BI":
        return after[0] in "IE" and after[2:] == before[2:]
    return after[0] in "OBS"


@cache
def _transitions(labels: tuple[str, ...]) -> NDArray[np.float64]:
    return np.array([[0 if _may_follow(a, b) else -np.inf for b in labels] for a in labels])


def best_labels(scores: NDArray[np.float32], labels: tuple[str, ...] = LABELS) -> list[str]:
    """The likeliest well-formed labels for scores [unit, label], by Viterbi's algorithm."""
    transitions = _transitions(labels)
    best, steps = transitions[0] + scores[0], []
    for row in scores[1:]:
        paths = best[:, None] + transitions
        steps.append(paths.argmax(0))
        best = paths.max(0) + row
    path = [int((best + transitions[:, 0]).argmax())]
    for step in reversed(steps):
        path.append(step[path[-1]])
    return [labels[index] for index in reversed(path)]
