"""The shape of an experiment: a module with `measure(request, setup) -> Measurement`."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from ..results.table import Scores


@dataclass
class Measurement:
    scores: list[Scores] = field(default_factory=list)  # summarised in the result table
    items: list[Scores] = field(default_factory=list)  # kept item by item
    skipped: dict[str, Counter[str]] = field(default_factory=dict)  # by data set, then reason
    settings: dict[str, int | float | str] = field(default_factory=dict)
    best_layers: dict[str, int] = field(default_factory=dict)
    facts: dict[str, float] = field(default_factory=dict)
    revision: str | None = None  # of a vocabulary alone, where no model was loaded
    weights: dict[str, NDArray[Any]] = field(default_factory=dict)  # for typed sentences
