"""Values by layer."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..text.words import isolated
from .base import (
    GREY,
    HEIGHT,
    PALETTE,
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

_SHAPES = {
    "circle": "●",
    "square": "■",
    "triangle-up": "▲",
    "diamond": "◆",
    "triangle-down": "▼",
    "cross": "✚",
    "triangle-left": "◀",  # one more than the palette has colours, so that each line differs
}


class Line(NamedTuple):
    label: str
    rows: pd.DataFrame  # layer, value, and optionally low and high
    colour: str | None = None  # by default, the next in the palette
    dashed: bool = False  # for a paper's figure, a baseline or a second model


def curves(
    lines: Sequence[Line],
    title: str,
    *,
    chance: float | None = 0.5,
    floor: float = 0,
    mark: int | None = None,
    height: int = HEIGHT,
) -> Figure:
    """Each line with its interval. `mark` shades one layer of the first.

    Every line ends at its model's last layer, so where those differ the axis is relative depth.
    """
    colours = [line.colour or PALETTE[i % len(PALETTE)] for i, line in enumerate(lines)]
    shapes = [list(_SHAPES)[i % len(_SHAPES)] for i in range(len(lines))]
    depths = [max(int(line.rows["layer"].max()), 1) for line in lines]
    relative = len(set(depths)) > 1
    sizes = [len(line.rows) for line in lines]
    columns = ["layer", "value", "low", "high"]
    numbers = np.concatenate([line.rows.reindex(columns=columns).to_numpy(float) for line in lines])
    each: dict[str, Any] = {
        "line": range(len(lines)),
        "series": [isolated(line.label) for line in lines],
    }
    each |= {"colour": colours, "shape": shapes, "dashed": [line.dashed for line in lines]}
    data = pd.DataFrame(
        dict(zip(columns, numbers.T, strict=True))
        | {column: np.repeat(its, sizes) for column, its in each.items()}
        | {"x": numbers[:, 0] / (np.repeat(depths, sizes) if relative else 1)}
    )
    if relative:
        x = number(
            "x", "Relative depth", scale=exact(0, 1, 10), axis={"format": "%", "grid": False}
        )
    else:
        ticks = {"values": list(range(depths[0] + 1)), "format": "d", "grid": False}
        x = number("x", "Layer", scale=exact(0, depths[0], 10), axis=ticks)
    y = number(
        "value", title, scale=exact(*_range(numbers[:, 1:], chance, floor)), axis={"tickCount": 5}
    )
    base = {"x": x, "y": y, "color": name("colour", scale=None), "detail": name("line")}
    dash = name("dashed", scale={"domain": [False, True], "range": [[1, 0], [5, 4]]}, legend=None)
    points = {
        "shape": name("shape", scale=None),
        "tooltip": tooltip("series", "layer", value=".3~g"),
    }
    layers = [
        layer("line", base | {"strokeDash": dash}, strokeWidth=2.5),
        layer("point", base | points, filled=True, size=70, opacity=1),
    ]
    if data["low"].notna().any():
        band = {"y": number("low", title), "y2": {"field": "high"}}
        layers.insert(0, layer("area", base | band, opacity=0.18))
    if chance is not None:
        layers += rule("y", chance, "chance" if chance else "no difference")
    if mark is not None:
        at = {"x": {"datum": mark / depths[0] if relative else mark}}
        layers.append(once(layer("rule", at, color=GREY, strokeWidth=14, opacity=0.15)))
    legend = [
        Key(line.label, colour, f"╌{_SHAPES[shape]}╌" if line.dashed else _SHAPES[shape])
        for line, colour, shape in zip(lines, colours, shapes, strict=True)
    ]
    return Figure(f"{title}, by layer", data, layers, height, legend)


def _range(values: np.ndarray, chance: float | None, floor: float) -> tuple[float, float]:
    """A rate's axis runs from the floor to 1. A difference, whose chance is 0, fits its values."""
    known = values[~np.isnan(values)]
    lowest, highest = known.min(initial=1), known.max(initial=0)
    if chance == 0:
        return min(lowest, -0.01), max(highest, 0.01)
    return min(floor, lowest // 0.1 * 0.1), max(highest, 1)
