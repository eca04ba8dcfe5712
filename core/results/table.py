"""From each item's scores to the long table that every experiment shares."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..base import stats
from ..data.userdata import Data
from ..data.userdata.data import unclashed
from .record import Request

COLUMNS = [
    "experiment", "model", "lang", "dataset", "protocol", "readout", "condition", "group",
    "layer", "metric", "value", "low", "high", "n", "skipped",
]  # fmt: skip
LAYER_COLUMNS = r"^\d+$"  # of the items
WEIGHT = " weight"  # after a metric's name among the items: what each counts for in a ratio
WORD = "/"  # in an item's id, between its sentence and its place there
MARGIN = "margin"  # as an item's metric: by how much the right answer leads
SCORING = "scoring"  # a group of items. Amounts that were scored in different ways do not add up
CURVE = ["dataset", "readout", "condition", "metric"]  # the columns that tell a run's curves apart
ITEM_COLUMNS = [*CURVE, "item", "unit"]  # any other is a group or a layer
Curve = Mapping[str, str]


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
    weights: NDArray[np.float64] | None = None  # [item, layer], for a ratio such as F1
    sizes: NDArray[np.float64] | None = None  # what each item adds to n, if not 1
    first_layer: int | None = 0  # None for a figure that has no layer
    is_rate: bool = True  # or else an amount, which has no bounds

    @property
    def layers(self) -> Sequence[int | None]:
        if self.first_layer is None:
            return [None]
        return range(self.first_layer, self.first_layer + self.values.shape[1])

    def where(self, keep: Sequence[bool]) -> "Scores":
        def kept(labels: Sequence[str]) -> list[str]:
            return list(compress(labels, keep))

        groups = {name: kept(labels) for name, labels in self.groups.items()}
        mask = np.asarray(keep, dtype=bool)
        weights, sizes = (
            None if part is None else part[mask] for part in (self.weights, self.sizes)
        )
        return replace(
            self,
            ids=kept(self.ids),
            units=kept(self.units),
            values=self.values[mask],
            weights=weights,
            sizes=sizes,
            groups=groups,
        )


def with_own_groups(scores: Scores, data: Data) -> Scores:
    """With the user's columns as groups too. Their names give way where they clash with ours."""
    if not (scores.overall and data.groups):
        return scores
    own = data.groups_of([id_.partition(WORD)[0] for id_ in scores.ids])
    own = {name: labels for name, labels in own.items() if labels != scores.groups.get(name)}
    renamed = unclashed(own, scores.groups)
    return replace(
        scores, groups={**scores.groups, **{renamed.get(k, k): v for k, v in own.items()}}
    )


def printed(group: Mapping[str, str]) -> str:
    """A group as the column `group` shows it."""
    return ", ".join(f"{name}={label}" for name, label in group.items())


def mean_of(
    values: stats.Floats, units: Sequence[str], weights: stats.Floats | None, is_rate: bool
) -> stats.Estimate:
    return stats.mean(values, units, weights=weights) if is_rate else stats.amount(values, units)


def summarise(request: Request, all_scores: Sequence[Scores]) -> pd.DataFrame:
    rows = []
    for scores in all_scores:
        about = (request.experiment, request.model, request.lang, scores.dataset, request.protocol)
        for group, part in _groups(scores):
            estimate = mean_of(part.values, part.units, part.weights, part.is_rate)
            n = len(part.ids) if part.sizes is None else int(part.sizes.sum())
            which, counts = (part.readout, part.condition, group), (n, part.skipped)
            rows += [
                (*about, *which, layer, part.metric, *numbers, *counts)
                for layer, *numbers in zip(part.layers, *estimate, strict=True)
            ]
    return pd.DataFrame(rows, columns=COLUMNS).round(6)


def itemise(all_scores: Sequence[Scores]) -> pd.DataFrame:
    """A row for each item, with a column for each group, and for each layer: "0", "1" and on."""
    frames = []
    for s in all_scores:
        labels = {"dataset": s.dataset, "readout": s.readout, "condition": s.condition}
        for metric, values in {s.metric: s.values, s.metric + WEIGHT: s.weights}.items():
            if values is not None:
                names = (str(layer or 0) for layer in s.layers)
                layers = dict(zip(names, values.T.astype(np.float32), strict=True))
                about = {**labels, "metric": metric, "item": s.ids, "unit": s.units, **s.groups}
                frames.append(pd.DataFrame({**about, **layers}))
    if not frames:
        return pd.DataFrame()
    groups = dict.fromkeys(name for scores in all_scores for name in scores.groups)
    items = pd.concat(frames, ignore_index=True)
    return items.fillna(dict.fromkeys(items[list(groups)].select_dtypes(exclude="number"), ""))


def select(table: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    """The rows whose columns have these values. A list allows any of its values."""
    keep = np.ones(len(table), dtype=bool)
    for column, value in wanted.items():
        keep &= table[column].isin(value if isinstance(value, list) else [value]).to_numpy()
    return table[keep]


def _groups(scores: Scores) -> Iterator[tuple[str, Scores]]:
    if scores.overall and scores.ids:
        yield "", scores
    plain = replace(scores, groups={})
    for name, labels in scores.groups.items():
        for label in sorted(set(labels) - {""}):
            yield printed({name: label}), plain.where([x == label for x in labels])
