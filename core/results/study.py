"""A study: some runs and their factors, as the figures of a paper."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import cycle, product
from typing import Any

import pandas as pd

from ..base.errors import LayerwiseError
from ..figures.base import PALETTE, SHAPES, Figure
from ..figures.curves import MOST_LINES, Line, curves
from ..figures.plate import Plate
from ..figures.regions import by_region
from ..figures.view import View
from ..text.findings import listed
from ..text.joining import join
from . import breakdowns, choosing, comparison, effects, regions, storage, views, wording
from .breakdowns import By
from .comparison import Side
from .effects import Effects
from .result import Result
from .table import SCORING

FIGURES = {"effects": "Effects", "means": "Condition means", "regions": "Region by region"}
_SHOWN_WORDS, _SHOWN_EXAMPLES = 14, 4  # a region's examples: their letters, and how many
Draw = Callable[..., Figure]  # from the lines, and the `extent` of every panel's values


@dataclass(frozen=True, repr=False)
class Study:
    """It has the `table` of effects, three figures, and a paragraph of `method`."""

    sides: Sequence[Side]
    by: Sequence[str]
    region: str | None = None

    @cached_property
    def found(self) -> list[Effects]:
        return [effects.of_run(*side, self.by, self.region) for side in self.sides]

    @property
    def table(self) -> pd.DataFrame:
        return pd.concat([found.table for found in self.found], ignore_index=True)

    @property
    def method(self) -> str:
        return wording.method(self.sides, self.found, self.region)

    @property
    def figures(self) -> dict[str, Callable[..., Plate]]:
        """Those that it has."""
        every = {"effects": self.effects, "means": self.means}
        has_regions = all(x.run.main_region and regions.names(x.run.items) for x in self.sides)
        return every | ({"regions": self.regions} if has_regions else {})

    def effects(self) -> Plate:
        """Each main effect and interaction by layer. A filled point has p < 0.05."""
        tables = [wording.named_effects(found.table) for found in self.found]
        axis = f"Effect on {self._axis[0].lower()}{self._axis[1:]}"
        draw = partial(curves, axis=axis, chance=0, filled="clear")
        panels = [
            replace(
                view,
                findings=wording.of_effects(table, side.metric),
                notes=[*found.notes, *wording.on_layer_0(table), *view.notes],
            )
            for view, table, side, found in zip(
                self._panels("effects", tables, draw), tables, self.sides, self.found, strict=True
            )
        ]
        return Plate(panels, wording.effects_caption(self._measure, self.table))

    def means(self) -> Plate:
        """Each condition's mean by layer."""
        metric = self.sides[0].metric
        tables = [self._means(side, self.by, self.region) for side in self.sides]
        caption = f"{self._measure} by {listed(self.by)}, at each layer. {wording.BANDS}"
        if views.is_dwarfed_by_layer_0(pd.concat(tables), metric):
            tables = [table[table["layer"] > 0] for table in tables]
            caption += f" {views.NO_LAYER_0}"
        draw = partial(curves, axis=self._axis, chance=metric.chance, floor=None)
        panels = [
            replace(view, findings=[views.at_the_end(table, metric)])
            for view, table in zip(self._panels("means", tables, draw), tables, strict=True)
        ]
        return Plate(panels, caption)

    def regions(self, layer: int | None = None) -> Plate:
        """Each condition's mean in each region, at one layer: by default the last."""
        if "regions" not in self.figures:
            raise LayerwiseError(
                "Only a surprisal run with regions can be drawn region by region. Mark the "
                "critical words as {were}, or draw the means."
            )
        by = [name for name in self.by if name != regions.REGION]
        tables = [
            _at_layer(self._means(side, [*by, regions.REGION], None, by), layer)
            for side in self.sides
        ]
        draw = partial(by_region, labels=_region_labels(self.sides[0].run), axis=self._axis)
        where = "the last layer" if layer is None else f"layer {layer}"
        caption = (
            f"{self.sides[0].metric.title} in each region by {listed(by)}, at {where}, with the "
            "first item's words. Bars are 95% intervals over items."
        )
        return Plate(self._panels("regions", tables, draw), caption)

    def __repr__(self) -> str:
        return f"<Study of {listed(self.by)} in {listed(self._names)}>"

    @property
    def _axis(self) -> str:
        return self.sides[0].metric.axis

    @property
    def _measure(self) -> str:
        run = self.sides[0].run
        return " ".join([self.sides[0].metric.title, *wording.of_region(run, self.region)])

    @cached_property
    def _names(self) -> list[str]:
        """Of the panels."""
        return list(choosing.short_labels([side.run for side in self.sides]).values())

    def _means(
        self, side: Side, by: Sequence[str], region: str | None, named: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """With a `series` for each combination of the `named` factors, in their levels' order."""
        along = effects.of_curves(*side, by)
        groups = breakdowns.never_pooled(*side, [name for name in by if name not in along])
        each = (
            {**side.curve, **dict(zip(along, x, strict=True))} for x in product(*along.values())
        )
        parts = [breakdowns.breakdown(side.run, curve, groups, region) for curve in each]
        rows = pd.concat(parts, ignore_index=True)
        own = rows.iloc[:, len(side.run.table.columns) :].set_axis(groups, axis="columns")
        labels = rows[list(along)].join(own)
        named = [x for x in map(str, labels) if named is None or x in named or x == SCORING]
        ranks = {x: labels[x].map(effects.levels(*side, x).index) for x in named}
        series = [
            ", ".join(wording.with_name(x, row[x]) for x in named)
            for row in labels.to_dict("records")
        ]
        order = pd.DataFrame(ranks, rows.index).sort_values(named, kind="stable").index
        return rows.assign(series=[name or "all items" for name in series]).loc[order]

    def _panels(self, kind: str, tables: Sequence[pd.DataFrame], draw: Draw) -> list[View]:
        """They share their scale, and each series has one colour and shape in all of them."""
        whole = pd.concat(tables)
        series = list(whole["series"].unique())
        looks = dict(zip(series[:MOST_LINES], zip(cycle(PALETTE), SHAPES), strict=False))
        extent = whole.loc[whole["series"].isin(looks), ["value", "low", "high"]].to_numpy().ravel()
        too_many = f"Only the first {MOST_LINES} of the {len(series)} lines are drawn."
        notes = [too_many] if len(series) > MOST_LINES else []
        panels = []
        for name, table in zip(self._names, tables, strict=True):
            lines = [
                Line(str(series), rows, colour, shape=shape)
                for series, rows in table.groupby("series", sort=False)
                if series in looks
                for colour, shape in [looks[series]]
            ]
            content = (
                draw(lines, extent=extent) if lines and table["layer"].notna().all() else table
            )
            panels.append(View(FIGURES[kind], name, content, notes=notes))
        return panels


def study(
    runs: Result | str | Sequence[Result | str],
    by: By = (),
    region: str | None = None,
    **curve: Any,
) -> Study:
    """One run or several, such as a sheet's on two models, as figures for a paper.

    The answer has the `table` of effects, `method`, and the figures `effects()`, `means()` and
    `regions()`. Each of those can `save("figure.pdf")`.

    Args:
        runs: each is a panel. A run may be given by its name.
        by: up to three columns of the items. With none, those that look like the factors.
        region: of a surprisal run. The default is its main one.
        curve: another curve's dataset, readout, condition or metric.
    """
    given = [runs] if isinstance(runs, Result | str) else runs
    named = (storage.named(run) if isinstance(run, str) else run for run in given)
    if not (distinct := list({run.name: run for run in named}.values())):
        raise LayerwiseError("A study needs a run. Give one or more.")
    first, *others = distinct
    main = effects.find_curve(first, curve)
    sides = [Side(first, main), *(Side(run, comparison.counterpart(main, run)) for run in others)]
    for run, own in sides:
        if (own["metric"], run.main_region) != (main["metric"], first.main_region):
            raise LayerwiseError(
                f"The runs {first.name} and {run.name} measure different things. Use runs of one "
                "experiment on one sheet."
            )
    names = effects.checked(first, main, by, region)
    return Study(sides, names, region)


def _at_layer(rows: pd.DataFrame, layer: int | None) -> pd.DataFrame:
    first, last = rows["layer"].min(), rows["layer"].max()
    if layer is not None and not first <= layer <= last:
        raise LayerwiseError(f"There is no layer {layer}. Use one from {first} to {last}.")
    return rows[rows["layer"] == (last if layer is None else layer)]


def _region_labels(run: Result) -> dict[str, str]:
    """Each region's name, over the words that it has in the first item's sentences."""
    first = run.items[run.items["unit"] == run.items["unit"].iloc[0]]
    texts = first.groupby([regions.REGION, regions.sentence_ids(first["item"])], sort=False)["word"]
    joined = texts.agg(lambda words: join(words)[0])
    labels = {}
    for name in regions.names(run.items):
        examples = list(dict.fromkeys(joined.get(name, ())))[:_SHOWN_EXAMPLES]
        shown = (x if len(x) <= _SHOWN_WORDS else f"{x[: _SHOWN_WORDS - 1]}…" for x in examples)
        labels[name] = "\n".join([name, *shown])
    return labels
