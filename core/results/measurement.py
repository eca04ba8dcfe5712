"""What an experiment hands back from a run."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from .table import Scores


@dataclass
class Measurement:
    scores: list[Scores] = field(default_factory=list)  # summarised in the result table
    items: list[Scores] = field(default_factory=list)  # kept item by item
    skipped: dict[str, Counter[str]] = field(default_factory=dict)  # by data set, then reason
    left_out: dict[str, str] = field(default_factory=dict)  # each skipped item's reason, by id
    rows: pd.DataFrame | None = None  # the items in words, where they are not the file's own rows
    settings: dict[str, int | float | str] = field(default_factory=dict)
    best_layers: dict[str, int] = field(default_factory=dict)
    facts: dict[str, float] = field(default_factory=dict)
    revision: str | None = None  # of a vocabulary alone, where no model was loaded
    weights: dict[str, NDArray[Any]] = field(default_factory=dict)  # for typed sentences
    checkpoints: list[str] = field(default_factory=list)  # to remove once the run is saved
