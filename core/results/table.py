"""From each item's scores to the long table that every experiment shares."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import stats
from .record import Request

COLUMNS = [
    "experiment", "model", "lang", "dataset", "protocol", "readout", "condition", "group",
    "layer", "metric", "value", "low", "high", "n", "skipped",
]  # fmt: skip


@dataclass(frozen=True)
class Scores:
    """One metric, for each item at each layer."""

    dataset: str
    readout: str
    condition: str
    metric: str
    ids: Sequence[str]
    units: Sequence[str]  # each item's independent unit
    values: NDArray[np.float64]  # [item, layer]
    skipped: int = 0
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)  # each item's label, or ""
    overall: bool = True  # whether the figure over all items means anything
    rate: bool = True  # false for a mean of probabilities

    def where(self, keep: Sequence[bool]) -> "Scores":
        def kept(labels: Sequence[str]) -> list[str]:
            return [label for label, wanted in zip(labels, keep, strict=True) if wanted]

        groups = {name: kept(labels) for name, labels in self.groups.items()}
        values = self.values[np.asarray(keep, dtype=bool)]
        return replace(
            self, ids=kept(self.ids), units=kept(self.units), values=values, groups=groups
        )


def summarise(request: Request, all_scores: Sequence[Scores]) -> pd.DataFrame:
    rows = []
    for scores in all_scores:
        about = (request.experiment, request.model, request.lang, scores.dataset, request.protocol)
        for group, keep in _groups(scores):
            units = np.asarray(scores.units)[keep].tolist()
            estimate = stats.mean(scores.values[keep], units, rate=scores.rate)
            which = (scores.readout, scores.condition, group)
            counts = int(keep.sum()), scores.skipped
            rows += [
                (*about, *which, layer, scores.metric, *numbers, *counts)
                for layer, numbers in enumerate(zip(*estimate, strict=True))
            ]
    return pd.DataFrame(rows, columns=COLUMNS).round(6)


def itemise(all_scores: Sequence[Scores]) -> pd.DataFrame:
    """A row for each item, with a column for each layer: "0", "1" and so on."""
    frames = []
    for s in all_scores:
        labels = {"dataset": s.dataset, "readout": s.readout, "condition": s.condition}
        layers = {str(layer): column.astype(np.float32) for layer, column in enumerate(s.values.T)}
        frames.append(
            pd.DataFrame({**labels, "metric": s.metric, "item": s.ids, "unit": s.units, **layers})
        )
    return pd.concat(frames, ignore_index=True)


def layer_values(items: pd.DataFrame) -> NDArray[np.float64]:
    """The rows of `itemise` as an array again: [item, layer]."""
    return items.filter(regex=r"^\d+$").dropna(axis="columns", how="all").to_numpy(np.float64)


def select(table: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    """The rows whose columns have these values. A list allows any of its values."""
    keep = np.ones(len(table), dtype=bool)
    for column, value in wanted.items():
        keep &= table[column].isin(value if isinstance(value, list) else [value]).to_numpy()
    return table[keep]


def _groups(scores: Scores) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    if scores.overall and scores.ids:
        yield "", np.ones(len(scores.ids), dtype=bool)
    for name, labels in scores.groups.items():
        for label in sorted(set(labels) - {""}):
            yield f"{name}={label}", np.asarray(labels) == label
