"""Figures that have no layer on an axis: intervals, scatters and shares."""

import numpy as np
import pandas as pd

from .base import (
    BLUE,
    EVERY_LABEL,
    GREY,
    INK,
    PIECE_COLOURS,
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


def intervals(
    rows: pd.DataFrame, title: str, chance: str | None = "chance", colour: str = BLUE
) -> Figure:
    """A value and its interval for each label: label, value, low, high, n."""
    base = {"y": _labels(rows, 330), "tooltip": tooltip("label", "n", value=".3f")}
    floor = 0 if chance else rows["low"].min() // 0.1 * 0.1
    span = {"x": number("low", title), "x2": {"field": "high"}}
    x = number("value", title, scale=exact(floor, 1), axis=_TICKS)
    layers = [
        layer("rule", base | span, color=colour, strokeWidth=2),
        layer("point", base | {"x": x}, color=colour, **_DOT),
        *(rule("x", 0.5, chance) if chance else []),
    ]
    return Figure(title, rows[["label", "value", "low", "high", "n"]], layers, 80 + 21 * len(rows))


def scatter(
    rows: pd.DataFrame, x_title: str, y_title: str, colour: str = BLUE, *, shares: bool = False
) -> Figure:
    """label, x, value, and optionally low and high. Two `shares` have one scale, and a diagonal."""
    rows = rows.reindex(columns=["label", "x", "value", "low", "high"])
    scales = [
        exact(0, 1) if shares else exact(np.nanmin(its), np.nanmax(its), padding)
        for its, padding in ((rows[["x"]], 45), (rows[["value", "low", "high"]], 18))
    ]
    x, y = (
        number(field, title, scale=scale, axis=_TICKS)
        for field, title, scale in zip(("x", "value"), (x_title, y_title), scales, strict=True)
    )
    span = {"x": x, "y": number("low", y_title), "y2": {"field": "high"}}
    layers = [
        layer("rule", span, color=colour, opacity=0.4),
        layer(
            "point",
            {"x": x, "y": y, "tooltip": tooltip("label", x=".3~g", value=".3~g")},
            color=colour,
            **_DOT,
        ),
    ]
    if shares:
        ends = {"data": {"values": [{"x": 0, "value": 0}, {"x": 1, "value": 1}]}}
        layers.insert(
            0, layer("line", {"x": x, "y": y}, color=GREY, strokeDash=[2, 3], strokeWidth=1) | ends
        )
    height = 520 if shares else 340
    for side, (dx, dy, align) in enumerate(_SIDES):
        text = layer(
            "text",
            {"x": x, "y": y, "text": name("label")},
            dx=dx,
            dy=dy,
            align=align,
            fontSize=12,
            color=INK,
        )
        layers.append(text | {"transform": [{"filter": f"datum.side === {side}"}]})
    data = rows.assign(side=_sides(rows, [scale["domain"] for scale in scales], height - 60))
    return Figure(f"{y_title} against {x_title}", data, layers, height)


def stacked_shares(rows: pd.DataFrame, title: str) -> Figure:
    """A bar for each label, divided by number of pieces: label, condition, value, low, high."""
    rows = rows[["label", "condition", "value", "low", "high"]]
    rows = rows.assign(
        end=rows.groupby("label")["value"].cumsum(), colour=rows["condition"].map(PIECE_COLOURS)
    )
    rows = rows.assign(start=rows["end"] - rows["value"], middle=rows["end"] - rows["value"] / 2)
    figures = dict.fromkeys(("value", "low", "high"), ".3f")
    base = {"y": _labels(rows, 200), "tooltip": tooltip("label", "condition", **figures)}
    x = number("start", title, scale=exact(0, 1, 0), axis={"format": "%", **_TICKS})
    bars = {"x": x, "x2": {"field": "end"}, "color": name("colour", scale=None)}
    shares = {"x": number("middle", title), "text": number("value", format=".0%")}
    layers = [
        layer("bar", base | bars, opacity=0.55),
        layer("text", base | shares, color=INK, fontSize=13)
        | {"transform": [{"filter": "datum.value > 0.06"}]},
    ]
    names = ("from the left: 1 piece", "2 pieces", "3 or more", "cannot be spelt")
    legend = [
        Key(text, colour, "■")
        for text, (condition, colour) in zip(names, PIECE_COLOURS.items(), strict=True)
        if condition in rows["condition"].to_numpy()
    ]
    return Figure(title, rows, layers, 70 + 36 * rows["label"].nunique(), legend)


def by_size(trained: pd.DataFrame, published: pd.DataFrame, title: str) -> Figure:
    """A share against a vocabulary's entries: size, value, low, high, and a label if published."""
    ticks = {"values": [1000 * 2**power for power in range(9)], "format": "~s"}
    data = pd.concat([trained.assign(label=""), published])
    scale = {"type": "log", **exact(data["size"].min(), data["size"].max(), 40)}
    del scale["zero"]  # which a logarithm does not have
    base = {
        "x": number("size", "Entries in the vocabulary", scale=scale, axis=ticks),
        "y": number("value", title, scale=exact(0, 1, 0), axis=_TICKS),
        "tooltip": tooltip("size", value=".3f"),
    }
    band = {"y": number("low", title), "y2": {"field": "high"}}
    ours = [
        layer("area", base | band, color=BLUE, opacity=0.18),
        layer("line", base, color=BLUE, point={"color": BLUE, "size": 60}),
    ]
    theirs = [
        layer("point", base, color=RED, shape="square", **_DOT),
        layer("text", base | {"text": name("label")}, color=INK, dy=14, fontSize=12),
    ]
    layers = [
        its | {"transform": [{"filter": test}]}
        for group, test in ((ours, "!datum.label"), (theirs, "datum.label"))
        for its in group
    ]
    return Figure(
        title, data.reindex(columns=["size", "value", "low", "high", "label"]), layers, 340
    )


_SIDES = ((7, 0, "left"), (-7, 0, "right"), (0, -11, "center"), (0, 12, "center"))
_PLOT_WIDTH, _LETTER, _LINE = 400, 6.5, 12  # in pixels, roughly


def _sides(rows: pd.DataFrame, domains: list[list[float]], height: int) -> list[int]:
    """For each label in turn, the side of its point on which it covers least."""
    low, high = np.array(domains).T
    points = (
        (rows[["x", "value"]].to_numpy(float) - low)
        / np.maximum(high - low, 1e-9)
        * [_PLOT_WIDTH, -height]
    )
    boxes = [(point, np.array([4, 4])) for point in points]  # centres and half sizes
    sides = []
    for point, label in zip(points, rows["label"], strict=True):
        half = np.array([_LETTER * len(label), _LINE]) / 2
        centres = [np.add(point, [dx + np.sign(dx) * half[0], dy]) for dx, dy, _ in _SIDES]
        covered = [
            sum((half + its - abs(c - at)).clip(0).prod() for at, its in boxes) for c in centres
        ]
        sides.append(int(np.argmin(covered)))
        boxes.append((centres[sides[-1]], half))
    return sides


def _labels(rows: pd.DataFrame, limit: int) -> Spec:
    order = list(dict.fromkeys(rows["label"]))
    return name("label", title=None, sort=order, axis={"labelLimit": limit, **EVERY_LABEL})
