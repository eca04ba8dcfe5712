"""Maps of grammar: a row for each phenomenon, and where in the layers it is acquired."""

import pandas as pd

from ..text.direction import isolated
from .base import (
    BLUE,
    EVERY_LABEL,
    GREY,
    INK,
    RED,
    Figure,
    Key,
    Spec,
    exact,
    layer,
    name,
    number,
    tooltip,
)

_ROW, _COLUMN, _LAYERS, _LINE, _LETTER, _WIDEST_LABEL = 23, 88, 250, 14, 7, 380  # pixels
_ROWS = name("series", title=None, sort=None, axis={"labelLimit": _WIDEST_LABEL, **EVERY_LABEL})
_ACQUIRED = ["acquired", "acquired_low", "acquired_high"]


def layer_map(cells: pd.DataFrame, relative: bool) -> Figure:
    """series, layer, value, chance and verdict, with the layer of acquisition and its interval.

    A click selects a row, under the name "row".
    """
    last = int(cells["layer"].max())
    ticks: Spec = {"values": list(range(0, last + 1, 1 + last // 16)), "format": "d"}
    if relative:
        places = [last * quarter / 4 for quarter in range(5)]
        ticks = {"values": places, "labelExpr": f"format(datum.value / {last}, '.0%')"}
    title = f"Relative depth, of {last} layers" if relative else "Layer"

    def across(field: str) -> Spec:
        scale = exact(-0.5, last + 0.5, 0)
        return {"x": number(field, title, scale=scale, axis=ticks | {"grid": False}), "y": _ROWS}

    lead = cells["value"] - cells["chance"]
    looks = {
        "series": cells["series"].map(isolated),
        "row": pd.factorize(cells["series"])[0],
        "start": cells["layer"] - 0.5,
        "end": cells["layer"] + 0.5,
        "shade": (lead / (1 - cells["chance"]).clip(lower=0.01)).abs().clip(0, 1),
        "colour": [BLUE if x >= 0 else RED for x in lead],
        "said": cells["verdict"].where(cells["acquired"].isna(), ""),
    }
    fill = {
        "x2": {"field": "end"},
        "color": name("colour", scale=None),
        "fillOpacity": number(
            "shade", scale={"domain": [0, 1], "range": [0.02, 0.85]}, legend=None
        ),
        "tooltip": [
            *tooltip("series", "layer"),
            number("value", "accuracy", format=".1%"),
            *tooltip(low=".1%", high=".1%"),
        ],
    }
    boxes = layer("rect", across("start") | fill, cursor="pointer")
    boxes["params"] = [{"name": "row", "select": {"type": "point", "fields": ["row"]}}]
    at_the_end = {"y": _ROWS, "text": number("value", format=".0%")}
    words = {"color": INK, "fontSize": 12}
    once_a_row = [
        layer("rule", across("acquired_low") | {"x2": {"field": "acquired_high"}}, color=INK),
        layer("point", across("acquired"), color=INK, filled=True, size=45, opacity=1),
        layer("text", {"y": _ROWS, "text": name("said")}, x={"expr": "width / 2"}, **words),
        layer("text", at_the_end, x="width", dx=5, align="left", **words),
    ]
    only_last = {"transform": [{"filter": f"datum.layer === {last}"}]}
    layers = [boxes, *(mark | only_last for mark in once_a_row)]
    legend = [
        Key("above chance", BLUE),
        Key("below", RED),
        Key("acquired, with its 95% interval", INK, "circle"),
    ]
    fields, height = (
        ["layer", "value", "low", "high", *_ACQUIRED],
        60 + _ROW * cells["series"].nunique(),
    )
    return Figure(cells, fields, looks, layers, height, legend, _labels_width(cells) + _LAYERS)


def depth_grid(cells: pd.DataFrame) -> Figure:
    """A column for each `map`: series, verdict, and the relative depth with its interval."""
    is_acquired = cells["relative"].notna()
    texts = [
        f"{row['relative']:.0%} ({100 * row['relative_low']:.0f}–{100 * row['relative_high']:.0f})"
        for _, row in cells.iterrows()
    ]
    looks = {
        "series": cells["series"].map(isolated),
        "map": cells["map"].map(isolated),
        "text": cells["verdict"].mask(is_acquired, pd.Series(texts, cells.index)),
        "colour": [BLUE if x else GREY for x in is_acquired],
        "shade": (1 - cells["relative"]).fillna(0.1),
    }
    axis = {"orient": "top", "labelAngle": 0, "labelExpr": "split(datum.value, ' · ')"}
    padding = 6 + _LINE * int(cells["map"].str.count(" · ").max())  # further lines grow downwards
    axis |= {"labelBaseline": "bottom", "labelOffset": 0, "labelPadding": padding, **EVERY_LABEL}
    base = {
        "x": name("map", title=None, sort=list(map(isolated, cells["map"].unique())), axis=axis),
        "y": _ROWS,
        "tooltip": [*tooltip("series", "map"), number("value", "last layer", format=".1%")],
    }
    fill = {
        "color": name("colour", scale=None),
        "fillOpacity": number(
            "shade", scale={"domain": [0, 0.8], "range": [0.05, 0.7]}, legend=None
        ),
    }
    layers = [
        layer("rect", base | fill),
        layer("text", base | {"text": name("text")}, color=INK, fontSize=12),
    ]
    legend = [Key("acquired at this share of the model's depth: more colour is earlier", BLUE)]
    height, width = (
        40 + padding + _ROW * cells["series"].nunique(),
        _labels_width(cells) + _COLUMN * cells["map"].nunique(),
    )
    return Figure(cells, ["value"], looks, layers, height, legend, width)


def _labels_width(cells: pd.DataFrame) -> int:
    return min(_LETTER * int(cells["series"].str.len().max()), _WIDEST_LABEL)
