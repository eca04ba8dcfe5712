"""Figures that have no layer on an axis: intervals, scatters and shares."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..text.direction import isolated
from .base import (
    BLUE,
    EVERY_LABEL,
    GREY,
    INK,
    NO_DIFFERENCE,
    RED,
    Figure,
    Key,
    Spec,
    exact,
    layer,
    name,
    number,
    rule,
    tooltip,
)

_DOT = {"filled": True, "size": 70, "opacity": 1}
_TICKS = {"tickCount": 5}


class Axis(NamedTuple):
    column: str
    title: str


def intervals(
    rows: pd.DataFrame,
    axis: str,
    chance: float | None = 0.5,
    colour: str = BLUE,
    at_chance: str = "chance",
    is_rate: bool = True,
) -> Figure:
    """A value and its interval for each series: series, value, low, high, n."""
    base = {"y": _labels(330), "tooltip": tooltip("series", "n", value=".3f")}
    floor = rows["low"].min() // 0.1 * 0.1 if chance is None else 0
    span = {"x": number("low", axis), "x2": {"field": "high"}}
    x = number("value", axis, scale=exact(floor, 1) if is_rate else {"zero": False}, axis=_TICKS)
    layers = [
        layer("rule", base | span, color=colour, strokeWidth=2),
        layer("point", base | {"x": x}, color=colour, **_DOT),
        *([] if chance is None else rule("x", chance, at_chance if chance else NO_DIFFERENCE)),
    ]
    looks, width = {"series": rows["series"].map(isolated)}, _beside_labels(rows, 330)
    return Figure(
        rows, ["value", "low", "high", "n"], looks, layers, 80 + 21 * len(rows), (), width
    )


def scatter(
    rows: pd.DataFrame, across: Axis, up: Axis, colour: str = BLUE, *, shares: bool = False
) -> Figure:
    """A named point for each series, with any `low` and `high` of its height.

    Two `shares` have one scale, and a diagonal.
    """
    fields = ["series", across.column, up.column, "low", "high"]
    numbers = rows.reindex(columns=fields[1:]).to_numpy(float)
    scales = [
        exact(0, 1) if shares else exact(np.nanmin(part), np.nanmax(part), padding)
        for part, padding in ((numbers[:, :1], 45), (numbers[:, 1:], 18))
    ]
    x, y = (
        number(*axis, scale=scale, axis=_TICKS)
        for axis, scale in zip((across, up), scales, strict=True)
    )
    span = {"x": x, "y": number("low", up.title), "y2": {"field": "high"}}
    about = tooltip("series", **{across.column: ".3~g", up.column: ".3~g"})
    layers = [
        layer("rule", span, color=colour, opacity=0.4),
        layer("point", {"x": x, "y": y, "tooltip": about}, color=colour, **_DOT),
    ]
    if shares:
        ends = {"data": {"values": [{across.column: end, up.column: end} for end in (0, 1)]}}
        dotted = {"color": GREY, "strokeDash": [2, 3], "strokeWidth": 1}
        layers.insert(0, layer("line", {"x": x, "y": y}, **dotted) | ends)
    for side, (dx, dy, align) in enumerate(_SIDES):
        named = {"x": x, "y": y, "text": name("series")}
        text = layer("text", named, dx=dx, dy=dy, align=align, fontSize=12, color=INK)
        layers.append(text | {"transform": [{"filter": f"datum.side === {side}"}]})
    height, domains = 520 if shares else 340, [scale["domain"] for scale in scales]
    looks = {"side": _sides(numbers[:, :2], list(rows["series"]), domains, height - 60)}
    return Figure(rows, fields, looks, layers, height, least_width=_PLOT_WIDTH + 50)


def stacked_shares(rows: pd.DataFrame, axis: str, keys: Mapping[str, Key]) -> Figure:
    """A bar for each series, with a part for each condition. The first part shows its interval."""
    end = rows.groupby("series")["value"].cumsum()
    looks = {"start": end - rows["value"], "middle": end - rows["value"] / 2, "end": end}
    figures = dict.fromkeys(("value", "low", "high"), ".3f")
    base = {"y": _labels(200), "tooltip": tooltip("series", "condition", **figures)}
    x = number("start", axis, scale=exact(0, 1, 0), axis={"format": "%", **_TICKS})
    bars = {"x": x, "x2": {"field": "end"}, "color": name("colour", scale=None)}
    shares = {"x": number("middle", axis), "text": number("value", format=".0%")}
    span = {"x": number("low", axis), "x2": {"field": "high"}}
    layers = [
        layer("bar", base | bars, opacity=0.55),
        layer("text", base | shares, color=INK, fontSize=13)
        | {"transform": [{"filter": "datum.value > 0.08"}]},
        layer("rule", base | span, color=INK, strokeWidth=3)
        | {"transform": [{"filter": "datum.start === 0"}]},
    ]
    looks["colour"] = rows["condition"].map(lambda condition: keys[condition].colour)
    legend = [key for condition, key in keys.items() if condition in set(rows["condition"])]
    fields, height = (
        ["series", "condition", "value", "low", "high"],
        70 + 36 * rows["series"].nunique(),
    )
    return Figure(rows, fields, looks, layers, height, legend, _beside_labels(rows, 200) + 100)


def by_size(rows: pd.DataFrame, axis: str, on_the_line: str) -> Figure:
    """A share against a vocabulary's entries: series, entries, value, low, high.

    One series is a line, and each other is a named point.
    """
    ticks = {"values": [1000 * 2**power for power in range(9)], "format": "~s"}
    scale = {"type": "log", **exact(rows["entries"].min(), rows["entries"].max(), 40)}
    del scale["zero"]  # which a logarithm does not have
    base = {
        "x": number("entries", "Entries in the vocabulary", scale=scale, axis=ticks),
        "y": number("value", axis, scale=exact(0, 1, 0), axis=_TICKS),
        "tooltip": tooltip("entries", value=".3f"),
    }
    band = {"y": number("low", axis), "y2": {"field": "high"}}
    line = [
        layer("area", base | band, color=BLUE, opacity=0.18),
        layer("line", base, color=BLUE, point={"color": BLUE, "size": 60}),
    ]
    points = [
        layer("rule", base | band, color=RED),
        layer("point", base, color=RED, shape="square", **_DOT),
        layer("text", base | {"text": name("series")}, color=INK, dy=14, fontSize=12),
    ]
    layers = [
        marks | {"transform": [{"filter": test}]}
        for group, test in ((line, "datum.on_the_line"), (points, "!datum.on_the_line"))
        for marks in group
    ]
    looks = {"on_the_line": rows["series"] == on_the_line}
    legend = [Key(on_the_line, BLUE, "circle"), Key("published", RED)]
    fields = ["series", "entries", "value", "low", "high"]
    return Figure(rows, fields, looks, layers, 340, legend, _PLOT_WIDTH)


_SIDES = ((7, 0, "left"), (-7, 0, "right"), (0, -11, "center"), (0, 12, "center"))
_PLOT_WIDTH, _LETTER, _LINE = 400, 6.5, 12  # in pixels, roughly


def _sides(
    places: np.ndarray, labels: list[str], domains: list[list[float]], height: int
) -> list[int]:
    """For each label in turn, the side of its point on which it covers least."""
    low, high = np.array(domains).T
    points = (places - low) / np.maximum(high - low, 1e-9) * [_PLOT_WIDTH, -height]
    boxes = [(point, np.array([4, 4])) for point in points]  # centres and half sizes
    sides = []
    for point, label in zip(points, labels, strict=True):
        half = np.array([_LETTER * len(label), _LINE]) / 2
        centres = [np.add(point, [dx + np.sign(dx) * half[0], dy]) for dx, dy, _ in _SIDES]
        covered = [
            sum((half + other - abs(c - at)).clip(0).prod() for at, other in boxes) for c in centres
        ]
        sides.append(int(np.argmin(covered)))
        boxes.append((centres[sides[-1]], half))
    return sides


def _labels(limit: int) -> Spec:
    return name("series", title=None, sort=None, axis={"labelLimit": limit, **EVERY_LABEL})


def _beside_labels(rows: pd.DataFrame, limit: int) -> int:
    """The width that leaves a readable axis beside the labels."""
    return int(min(_LETTER * rows["series"].str.len().max(), limit)) + 180
