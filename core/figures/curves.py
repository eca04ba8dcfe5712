"""Values by layer."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..text.direction import isolated
from .base import (
    GREY,
    HEIGHT,
    NO_DIFFERENCE,
    PALETTE,
    SHAPES,
    Figure,
    Key,
    exact,
    layer,
    name,
    number,
    once,
    rule,
    tooltip,
)

MOST_LINES = len(SHAPES)  # that can be told apart


class Line(NamedTuple):
    label: str
    rows: pd.DataFrame  # layer, a value, and optionally low and high
    colour: str | None = None  # by default, the next in the palette
    dashed: bool = False  # for a paper's figure, a baseline or a second model
    shape: str | None = None  # by default, the next


def stacked(lines: Sequence[Line]) -> pd.DataFrame:
    """All the lines' rows, with the column `series`."""
    return pd.concat([line.rows.assign(series=line.label) for line in lines], ignore_index=True)


def keys_of(lines: Sequence[Line]) -> list[Key]:
    return [
        Key(line.label, line.colour or colour, line.shape or shape, line.dashed)
        for line, colour, shape in zip(lines, cycle(PALETTE), cycle(SHAPES))
    ]


def curves(
    lines: Sequence[Line],
    axis: str,
    *,
    value: str = "value",
    chance: float | None = 0.5,
    floor: float | None = 0,
    extent: Sequence[float] = (),
    filled: str = "",
    mark: int | None = None,
    height: int = HEIGHT,
) -> Figure:
    """Each line with its interval. `mark` shades one layer of the first.

    The axis of a rate starts at `floor`. With none it fits the values, and those in `extent`.
    Where the column `filled` is false, a point is hollow.
    Every line ends at its model's last layer, so where those differ the axis is relative depth.
    """
    keys = keys_of(lines)
    table, fields = stacked(lines), ["layer", value, "low", "high"]
    numbers = table.reindex(columns=fields).to_numpy(float)
    line_of_row = np.repeat(range(len(lines)), [len(line.rows) for line in lines])
    depths = np.array([max(int(line.rows["layer"].max()), 1) for line in lines])
    relative = len(set(depths)) > 1
    looks = {
        "line": line_of_row,
        "series": [isolated(label) for label in table["series"]],
        "colour": [keys[line].colour for line in line_of_row],
        "shape": [keys[line].shape for line in line_of_row],
        "dashed": [keys[line].dashed for line in line_of_row],
        "depth": numbers[:, 0] / depths[line_of_row],
    }
    if relative:
        ticks = {"format": "%", "grid": False}
        x = number("depth", "Relative depth", scale=exact(0, 1, 10), axis=ticks)
    else:
        ticks = {"values": list(range(depths[0] + 1)), "format": "d", "grid": False}
        x = number("layer", "Layer", scale=exact(0, depths[0], 10), axis=ticks)
    scale = exact(*_range(np.append(numbers[:, 1:], extent), chance, floor))
    y = number(value, axis, scale=scale, axis={"tickCount": 5})
    base = {"x": x, "y": y, "color": name("colour", scale=None), "detail": name("line")}
    dash = name("dashed", scale={"domain": [False, True], "range": [[1, 0], [5, 4]]}, legend=None)
    points = {
        "shape": name("shape", scale=None),
        "tooltip": tooltip("series", "layer", **{value: ".3~g"}),
    }
    if filled:
        looks["filled"] = table[filled].astype(float)
        points |= {
            "stroke": name("colour", scale=None),
            "fillOpacity": number("filled", scale=None),
        }
    layers = [
        layer("line", base | {"strokeDash": dash}, strokeWidth=2.5),
        layer("point", base | points, filled=True, size=70, opacity=1),
    ]
    if not np.isnan(numbers[:, 2]).all():
        band = {"y": number("low", axis), "y2": {"field": "high"}}
        layers.insert(0, layer("area", base | band, opacity=0.18 if len(lines) < 4 else 0.07))
    if chance is not None:
        layers += rule("y", chance, "chance" if chance else NO_DIFFERENCE)
    if mark is not None:
        at = {"x": {"datum": float(mark / depths[0]) if relative else mark}}
        layers.append(once(layer("rule", at, color=GREY, strokeWidth=14, opacity=0.15)))
    return Figure(table, fields, looks, layers, height, keys)


def _range(values: np.ndarray, chance: float | None, floor: float | None) -> tuple[float, float]:
    """A rate's axis runs from the floor to 1. A difference, whose chance is 0, fits its values."""
    known = values[~np.isnan(values)]
    lowest, highest = known.min(initial=1), known.max(initial=0)
    if chance == 0:
        return min(lowest, -0.01), max(highest, 0.01)
    if floor is None:
        return known.min(), known.max()
    return min(floor, lowest // 0.1 * 0.1), max(highest, 1)
