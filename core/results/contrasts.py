"""The main effects and interactions of a design, from its items' values. It knows no run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import prod

import numpy as np
import pandas as pd

from ..base import stats

# A factor that varies in a smaller share of the units is one that varies between them.
_LEAST_WITHIN = 0.1
Cell = tuple[str, ...]  # a level of each factor
Contrast = Mapping[str, str]  # for each factor of a term, the level that is set against its first


@dataclass(frozen=True)
class Design:
    values: stats.Floats  # [item, layer]
    units: Sequence[str]
    labels: pd.DataFrame  # a column for each factor
    levels: Mapping[str, Sequence[str]]  # of each factor. The others are set against its first
    of_rates: bool = False

    @cached_property
    def _variety(self) -> pd.DataFrame:
        """How many levels each unit has of each factor."""
        return self.labels.groupby(np.array(self.units, object), sort=False).nunique()

    @cached_property
    def within(self) -> list[str]:
        return [x for x in self.levels if (self._variety[x] > 1).mean() >= _LEAST_WITHIN]

    @cached_property
    def between(self) -> list[str]:
        return [factor for factor in self.levels if factor not in self.within]

    @cached_property
    def straddling(self) -> list[str]:
        """The few units that are on both sides of a factor that varies between units."""
        return list(self._variety.index[(self._variety[self.between] > 1).any(axis="columns")])

    @cached_property
    def _means(self) -> dict[str, tuple[Cell, dict[Cell, stats.Floats]]]:
        """By unit: its levels of the factors `between`, and its mean in each cell `within`."""
        keys = [np.array(self.units, object), *(self.labels[x].to_numpy() for x in self.levels)]
        means = pd.DataFrame(self.values).groupby(keys, sort=False).mean()
        found: dict[str, tuple[Cell, dict[Cell, stats.Floats]]] = {}
        for (unit, *labels), mean in zip(means.index, means.to_numpy(), strict=True):
            own = dict(zip(self.levels, labels, strict=True))
            group, cell = (tuple(own[x] for x in part) for part in (self.between, self.within))
            found.setdefault(unit, (group, {}))[1][cell] = mean
        for unit in self.straddling:
            del found[unit]
        return found

    def missing_cells(self) -> pd.DataFrame:
        """A row for each cell that a unit lacks: unit, and its level of each factor `within`."""
        every = list(product(*(self.levels[factor] for factor in self.within)))
        rows = [(unit, *x) for unit, (_, has) in self._means.items() for x in every if x not in has]
        return pd.DataFrame(rows, columns=["unit", *self.within])

    def contrasts(self) -> Iterator[Contrast]:
        """The main effects, and then the interactions."""
        for size in range(1, len(self.levels) + 1):
            for term in combinations(self.levels, size):
                for chosen in product(*(self.levels[factor][1:] for factor in term)):
                    yield dict(zip(term, chosen, strict=True))

    def direction(self, contrast: Contrast) -> str:
        """Which level is taken from which."""
        (factor, level), *others = contrast.items()
        said = f"{level} minus {self.levels[factor][0]}"
        for factor, level in others:
            said = f"({said}) at {factor} = {level}, minus the same at {self.levels[factor][0]}"
        return said

    def estimate(self, contrast: Contrast) -> pd.DataFrame | None:
        """value, low, high, p_uncorrected, n and missing, by layer. None with too few units.

        Each unit gives its own difference, if it has every cell that this needs.
        """
        cells = self._weights(contrast, self.within)
        is_across = any(factor in contrast for factor in self.between)
        groups = self._weights(contrast, self.between if is_across else ())
        scores: dict[Cell, list[stats.Floats]] = {group: [] for group in groups}
        missing = len(self.straddling)
        for group, means in self._means.values():
            if (own := scores.get(group if is_across else ())) is None:
                continue
            if cells.keys() <= means.keys():
                own.append(np.sum([weight * means[x] for x, weight in cells.items()], axis=0))
            else:
                missing += 1
        if min(sizes := [len(own) for own in scores.values()]) < 2:
            return None
        samples = [np.array(own) for own in scores.values()]
        estimate, p = stats.contrast(samples, list(groups.values()), self.of_rates)
        columns = {**estimate._asdict(), "p_uncorrected": p, "n": sum(sizes), "missing": missing}
        return pd.DataFrame(columns)

    def _weights(self, contrast: Contrast, factors: Sequence[str]) -> dict[Cell, float]:
        """A factor of the term gives a difference, and any other a mean over its levels."""
        each = [
            {contrast[factor]: 1.0, self.levels[factor][0]: -1.0}
            if factor in contrast
            else dict.fromkeys(self.levels[factor], 1 / len(self.levels[factor]))
            for factor in factors
        ]
        return {
            cell: prod(weights[level] for weights, level in zip(each, cell, strict=True))
            for cell in product(*each)
        }
