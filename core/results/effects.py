"""A run's main effects and interactions, by layer."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import TYPE_CHECKING

import pandas as pd

from ..base import stats
from ..base.choices import check_choice
from ..base.errors import LayerwiseError, quoted
from ..text.findings import listed
from . import breakdowns, regions
from .breakdowns import By
from .contrasts import Design
from .items import items_of, labels_of, own_column
from .table import CURVE, SCORING, Curve, printed

if TYPE_CHECKING:
    from .result import Result

COLUMNS = ["term", "layer", "value", "low", "high", "p", "n", "direction", "missing"]
MOST_FACTORS, _MOST_CELLS = 3, 200
_LIKELY_CELLS = 8  # at most, of the factors that are guessed
_NAMED = 4  # units or terms in a note


@dataclass(frozen=True)
class Effects:
    factors: list[str]
    table: pd.DataFrame
    missing_cells: pd.DataFrame  # unit, and the levels of a cell that it lacks
    notes: list[str]
    between: list[str]  # the factors that vary only between units


def find_curve(run: "Result", wanted: Curve) -> Curve:
    """The main one of those that have the wanted values, with its margins unless told otherwise."""
    curve = breakdowns.find_curve(run, wanted)
    return curve if "metric" in wanted else breakdowns.margin_of(run, curve) or curve


def factors(run: "Result", curve: Curve) -> list[str]:
    """The columns that can be factors: the items' groups, and what tells the run's curves apart."""
    if not (items := items_of(run, curve)):
        return []
    groups = breakdowns.crossable(run, curve)
    # A column such as the profession only names the units again.
    labels, units = labels_of(run, items, groups), pd.Series(items.about["unit"].to_numpy())
    shared = [name for name in groups if units.groupby(labels[name]).nunique().max() > 1]
    varying = [name for name in shared if name != SCORING and len(levels(run, curve, name)) > 1]
    return [*varying, *(x for x in CURVE if x not in groups and len(_along(run, curve, x)) > 1)]


def likely_factors(run: "Result", curve: Curve) -> list[str]:
    """As many of the user's columns as have two units in every cell.

    Those that vary within units, if any do.
    """
    own = [
        name
        for name in factors(run, curve)
        if own_column(run, name) and len(levels(run, curve, name)) <= _LIKELY_CELLS
    ]
    if not own or not (items := items_of(run, curve)):
        return []
    labels, units = labels_of(run, items, own), pd.Series(items.about["unit"].to_numpy())
    within = labels.groupby(units).nunique().mean()
    own = [name for name in own if within[name] > 1.5] or own
    crossed: list[str] = []
    # A condition's parts come before the condition itself.
    for name in sorted(own, key=lambda name: labels[name].nunique()):
        known = labels[[*crossed, name]].replace("", None).dropna()
        cells = prod(known.nunique())
        filled = (units.groupby([known[x] for x in known]).nunique() > 1).sum()
        if filled == cells <= _LIKELY_CELLS and len(crossed) < MOST_FACTORS:
            crossed.append(name)
    return crossed


def levels(run: "Result", curve: Curve, name: str) -> list[str]:
    """In the order of the user's file, or else by their numbers and letters."""
    if column := own_column(run, name):
        return list(filter(None, run.rows[column].unique()))
    if name == regions.REGION:
        return regions.names(run.items)
    if name in CURVE:
        return _along(run, curve, name)
    return sorted(filter(None, run.items[name].unique()), key=breakdowns.by_number)


def of_curves(run: "Result", curve: Curve, names: Sequence[str]) -> dict[str, list[str]]:
    """The levels of those factors that tell curves apart, such as `condition`."""
    return {x: levels(run, curve, x) for x in names if x in CURVE and not own_column(run, x)}


def checked(run: "Result", curve: Curve, by: By, region: str | None) -> list[str]:
    """The factors that were asked for, or else the likely ones."""
    if region is not None:
        if not run.main_region:
            raise LayerwiseError(f"The run {run.name} has no regions. Leave out --region.")
        check_choice("The region", region, region_names(run))
    if not (offered := factors(run, curve)):
        raise LayerwiseError(
            f"The run {run.name} has no column by which the items of this curve differ. Add one "
            "with each row's condition to your data, or choose another curve."
        )
    names = breakdowns.as_names(by) or likely_factors(run, curve)
    unknown = [name for name in names if name not in offered]
    if unknown or not 0 < len(names) <= MOST_FACTORS:
        cause = (
            f"has no factor {quoted(unknown[0])} with two levels or more"
            if unknown
            else f"needs 1 to {MOST_FACTORS} factors, and has {len(names)}"
        )
        raise LayerwiseError(
            f"The run {run.name} {cause}. Give --by some of: {', '.join(offered)}."
        )
    return names


def region_names(run: "Result") -> list[str]:
    """The main one first."""
    return list(dict.fromkeys([run.main_region, *regions.names(run.items), regions.WHOLE]))


def of_run(run: "Result", curve: Curve, by: By, region: str | None = None) -> Effects:
    names = checked(run, curve, by, region)
    along = of_curves(run, curve, names)
    items = items_of(run, {**curve, **along}, regions.EVERY if regions.REGION in names else region)
    assert items is not None
    labels = labels_of(run, items, names)
    known = (labels != "").all(axis="columns").to_numpy()
    items, labels = items.where(known), labels[known]
    order = {name: _present(levels(run, curve, name), labels[name]) for name in names}
    if (cells := prod(map(len, order.values()))) > _MOST_CELLS:
        raise LayerwiseError(
            f"{listed(list(map(quoted, names)))} make {cells:,} cells, and the limit is "
            f"{_MOST_CELLS}. Use fewer factors, or ones with fewer levels."
        )
    metric, values = run.experiment.metrics[curve["metric"]], items.unweighted()
    ways = items.about[SCORING] if SCORING in items.about else pd.Series("", items.about.index)
    designs = {
        str(way): Design(
            values[own], items.about["unit"][own].tolist(), labels[own], order, not metric.unit
        )
        for way in ways.unique()
        for own in [(ways == way).to_numpy()]
    }
    layers = run.curve(**breakdowns.stored(run, curve))["layer"].tolist()
    table, too_few = _estimates(designs, layers)
    if table.empty:
        raise LayerwiseError(_why_none(run, names, designs))
    about = {name: value for name, value in curve.items() if name not in along}
    if run.main_region and regions.REGION not in names:
        about[regions.REGION] = region or run.main_region
    missing = pd.concat(design.missing_cells() for design in designs.values()).drop_duplicates()
    between = list(dict.fromkeys(x for design in designs.values() for x in design.between))
    notes = [*_on_scorings(run, designs), *_on_missing(missing), *_on_between(designs, between)]
    if too_few:
        notes.append(f"Too few units have the cells for: {_some(too_few)}.")
    table = table.assign(**about, model=run.request.model, run=run.name)
    return Effects(names, table, missing, notes, between)


def _estimates(designs: dict[str, Design], layers: list[int]) -> tuple[pd.DataFrame, list[str]]:
    """The table, and the contrasts that could not be estimated."""
    parts, too_few = [], []
    for way, design in designs.items():
        for contrast in design.contrasts():
            term, direction = ":".join(contrast), design.direction(contrast)
            if (rows := design.estimate(contrast)) is None:
                too_few.append(f"{term} ({direction})" + (f" by {way}" if len(designs) > 1 else ""))
                continue
            p = stats.holm(rows["p_uncorrected"].to_numpy())
            parts.append(
                rows.assign(term=term, layer=layers, p=p, direction=direction, scoring=way)
            )
    if not parts:
        return pd.DataFrame(), too_few
    table = pd.concat(parts, ignore_index=True)[[*COLUMNS, "p_uncorrected", SCORING]]
    return table.round(dict.fromkeys(["value", "low", "high"], 6)), too_few


def _along(run: "Result", curve: Curve, column: str) -> list[str]:
    """The values of one column, among the curves that are like this one in the others."""
    if column == "metric" or own_column(run, column):
        return []
    alike = (x for x in breakdowns.curves(run) if {**x, column: curve[column]} == curve)
    return [other[column] for other in alike if items_of(run, other)]


def _present(ordered: Sequence[str], labels: "pd.Series[str]") -> list[str]:
    present = set(labels)
    return [level for level in ordered if level in present]


def _on_scorings(run: "Result", designs: dict[str, Design]) -> list[str]:
    if len(designs) < 2:
        return []
    counts = listed([f"{len(design.units):,} by {way}" for way, design in designs.items()])
    alike = run.experiment.command(run.request.with_values(scoring="sentence"))
    return [
        f"The rows were scored in different ways ({counts}), so they are not pooled. To score "
        f"them alike: {alike}"
    ]


def _on_missing(missing: pd.DataFrame) -> list[str]:
    if missing.empty:
        return []
    cells = [
        f"{unit} has no {printed({k: v for k, v in cell.items() if not pd.isna(v)})}"  # type: ignore[misc]
        for unit, cell in missing.head(_NAMED + 1).set_index("unit").iterrows()
    ]
    return [
        f"Missing cells: {len(missing):,}, in {missing['unit'].nunique():,} of the units. An "
        f"effect leaves out the units that lack a cell which it needs. Unit {_some(cells)}."
    ]


def _on_between(designs: dict[str, Design], between: Sequence[str]) -> list[str]:
    said = [f"Compared across units, and not within each: {listed(between)}."] if between else []
    if both := sum(len(design.straddling) for design in designs.values()):
        said.append(f"Units that have more than one level there are left out: {both:,}.")
    return said


def _why_none(run: "Result", names: Sequence[str], designs: dict[str, Design]) -> str:
    said = (
        f"No effect of {listed(list(map(quoted, names)))} can be estimated, as fewer than two "
        "units have the cells for it."
    )
    remedy = (
        "Leave out any factor that follows from the others, as a condition does from its parts. "
        "Otherwise check the column of items (--column unit=NAME)."
    )
    return " ".join([said, *(_on_scorings(run, designs) or [remedy])])


def _some(parts: Sequence[str]) -> str:
    return "; ".join(parts[:_NAMED]) + ("; and more" if len(parts) > _NAMED else "")
