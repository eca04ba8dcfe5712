"""The items behind a run's curve, with their values and their labels."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from ..base import stats
from . import regions
from .table import LAYER_COLUMNS, MARGIN, WEIGHT, select

if TYPE_CHECKING:
    from .result import Result


class Items(NamedTuple):
    """What a curve is the mean of. All three are indexed by item."""

    about: pd.DataFrame  # unit, and the groups
    values: pd.DataFrame  # a column for each layer
    weights: pd.DataFrame | None  # likewise, for a ratio such as F1

    def where(self, keep: "np.ndarray | pd.Index[str]") -> "Items":
        weights = None if self.weights is None else self.weights.loc[keep]
        return Items(self.about.loc[keep], self.values.loc[keep], weights)

    def unweighted(self) -> stats.Floats:
        """Values [item, layer] whose plain mean is the curve."""
        values = self.values.to_numpy(float)
        if self.weights is None:
            return values
        # F1 is a ratio of sums. Each item's pull on it, added to it, has the same mean and spread.
        weights = self.weights.to_numpy(float)
        whole: stats.Floats = np.average(values, axis=0, weights=weights + 1e-12)
        return whole + (values - whole) * weights / weights.mean(0).clip(1e-12)  # type: ignore[no-any-return]


def items_of(
    run: "Result", curve: Mapping[str, str | list[str]], region: str | None = None
) -> Items | None:
    """None where the run keeps only the curve's means. The default `region` is its main one."""
    if run.items.empty:
        return None
    from_margin = run.experiment.metrics[str(curve["metric"])].from_margin
    metric = MARGIN if from_margin else str(curve["metric"])
    items, weights = (
        select(run.items, **{**curve, "metric": name}) for name in (metric, metric + WEIGHT)
    )
    if run.main_region:
        items = regions.totals(items, run.main_region if region is None else region)
    if items.empty:
        return None
    items, weights = items.set_index("item"), weights.set_index("item")
    values = items.filter(regex=LAYER_COLUMNS).dropna(axis="columns", how="all").astype(float)
    return Items(
        items,
        (values > 0).astype(float) if from_margin else values,
        weights[values.columns].astype(float) if len(weights) else None,
    )


def labels_of(run: "Result", items: Items, names: Sequence[str]) -> pd.DataFrame:
    """A column for each name, and a row for each item, numbered from 0."""
    own = run.rows.set_index("item").reindex(regions.sentence_ids(items.about.index.to_series()))
    columns = {
        name: (own[column] if (column := own_column(run, name)) else items.about[name]).array
        for name in names
    }
    return pd.DataFrame(columns, pd.RangeIndex(len(own)))


def own_column(run: "Result", name: str) -> str | None:
    """The column of the user's rows that a grouping comes from, if it does."""
    if name in run.item_groups or f"{name}_yours" in run.summary["by"].to_numpy():
        return None
    columns = (f"{name}_yours", name, name.removesuffix("_yours"))
    return next((column for column in columns if column in run.rows), None)
