"""Values region by region along a sentence, as reading studies draw them."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..text.direction import isolated
from .base import EVERY_LABEL, Figure, exact, layer, name, number, tooltip
from .curves import Line, keys_of, stacked

_REGION_WIDTH, _APART = 88, 0.07  # in pixels; and of a region's width, between two lines' points


def by_region(
    lines: Sequence[Line], labels: Mapping[str, str], axis: str, extent: Sequence[float] = ()
) -> Figure:
    """Each line's rows have region, value, low and high. `labels` are the regions', in order."""
    keys, table = keys_of(lines), stacked(lines)
    line_of_row = np.repeat(range(len(lines)), [len(line.rows) for line in lines])
    places = table["region"].map(list(labels).index)
    looks = {
        "place": places + _APART * (line_of_row - (len(lines) - 1) / 2),
        "line": line_of_row,
        "series": [isolated(label) for label in table["series"]],
        "colour": [keys[line].colour for line in line_of_row],
        "shape": [keys[line].shape for line in line_of_row],
    }
    numbers = np.append(table[["value", "low", "high"]].to_numpy(float), extent)
    base = {
        "x": number("place", scale=exact(-0.5, len(labels) - 0.5, 0), axis=None),
        "y": number(
            "value",
            axis,
            scale=exact(np.nanmin(numbers), np.nanmax(numbers)),
            axis={"tickCount": 5},
        ),
        "color": name("colour", scale=None),
        "detail": name("line"),
    }
    points = {
        "shape": name("shape", scale=None),
        "tooltip": tooltip("series", "region", value=".2f"),
    }
    marks = [
        layer("rule", base | {"y": number("low", axis), "y2": {"field": "high"}}, strokeWidth=1.5),
        layer("line", base, strokeWidth=2),
        layer("point", base | points, filled=True, size=70, opacity=1),
    ]
    both = [{"layer": marks}, _named(list(labels.values()))]
    layers = [{"layer": both, "resolve": {"scale": {"x": "independent"}}}]
    fields, width = ["region", "value", "low", "high"], _REGION_WIDTH * len(labels)
    return Figure(table, fields, looks, layers, legend=keys, least_width=width + 50)


def _named(labels: Sequence[str]) -> dict[str, object]:
    """An axis of its own, on which the labels are data. Each may have several lines."""
    look = {"labelAngle": 0, "labelExpr": "split(datum.value, '\\n')", "labelLimit": 140}
    x = name("label", title=None, sort=None, scale={"type": "band"}, axis=look | EVERY_LABEL)
    shown = ["\n".join(map(isolated, label.split("\n"))) for label in labels]
    marks = layer("point", {"x": x}, opacity=0, aria=False)
    return marks | {"data": {"values": [{"label": label} for label in shown]}}
