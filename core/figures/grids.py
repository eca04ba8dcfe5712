"""Figures with a row of cells for each layer."""

from collections.abc import Iterable, Mapping

import pandas as pd

from ..text.words import isolated
from .base import (
    BLUE,
    EVERY_LABEL,
    HEIGHT,
    INK,
    RED,
    Figure,
    Key,
    Spec,
    layer,
    name,
    number,
    tooltip,
)

_LAYERS = {
    "field": "layer",
    "type": "ordinal",
    "title": "Layer",
    "sort": "descending",
    "axis": EVERY_LABEL,
}


def pair_heatmap(cells: pd.DataFrame, right_to_left: bool, chosen: int | None) -> Figure:
    """layer, pair, words, probability. A click selects a pair, under the name "pair"."""
    labels, x = _columns(cells["pair"], cells["words"], right_to_left)
    outline = {"test": f"datum.pair === {-1 if chosen is None else chosen}", "value": BLUE}
    encoding = {
        "x": x,
        "y": _LAYERS,
        "fillOpacity": number(
            "probability", scale={"domain": [0, 1], "range": [0.04, 1]}, legend=None
        ),
        "stroke": {"condition": outline, "value": None},
        "tooltip": tooltip("words", "layer", probability=".2f"),
    }
    boxes = layer("rect", encoding, cursor="pointer", color=RED, strokeWidth=1)
    boxes["params"] = [{"name": "pair", "select": {"type": "point", "fields": ["pair"]}}]
    data = cells.assign(label=labels, words=cells["words"].map(isolated))
    return Figure("Where each layer suspects a swap", data, [boxes])


def effect_heatmap(cells: pd.DataFrame, right_to_left: bool) -> Figure:
    """layer, position, word, effect. The shade stops at 1, and the number does not."""
    labels, x = _columns(cells["position"], cells["word"], right_to_left)
    x["axis"]["orient"] = "top"  # where a projector has room for the words
    data = cells[["layer", "effect"]].assign(
        label=labels,
        word=cells["word"].map(isolated),
        size=cells["effect"].abs().clip(upper=1),
        colour=[BLUE if effect > -0.02 else RED for effect in cells["effect"]],
    )
    base = {"x": x, "y": _LAYERS, "tooltip": tooltip("word", "layer", effect=".2f")}
    shade = number("size", scale={"domain": [0, 1], "range": [0.03, 0.8]}, legend=None)
    boxes = layer("rect", base | {"color": name("colour", scale=None), "fillOpacity": shade})
    numbers = layer("text", base | {"text": number("effect", format=".1f")}, color=INK, fontSize=12)
    numbers["transform"] = [{"filter": "datum.size >= 0.1"}]
    legend = [
        Key("restores the sentence's margin", BLUE, "■"),
        Key("moves it further off (−)", RED, "■"),
    ]
    height = max(HEIGHT, 40 + 20 * cells["layer"].nunique())
    return Figure(
        "The effect of each word's states, by layer", data, [boxes, numbers], height, legend
    )


def word_grid(cells: pd.DataFrame, colours: Mapping[str, str]) -> Figure:
    """Each layer's likeliest words, shaded by probability: layer, rank, word, probability, kind."""
    base = {
        "x": {"field": "rank", "type": "ordinal", "axis": None},
        "y": _LAYERS,
        "tooltip": tooltip("word", "layer", "kind", probability=".3~g"),
    }
    shade = {"type": "sqrt", "domain": [0, 1], "range": [0.12, 0.85]}
    look = {
        "color": name("colour", scale=None),
        "opacity": number("probability", scale=shade, legend=None),
    }
    limit = {"expr": f"width / {cells['rank'].nunique()} - 4"}
    words = layer("text", base | {"text": name("word")}, fontSize=13, limit=limit, color=INK)
    data = cells.assign(word=cells["word"].map(isolated), colour=cells["kind"].map(colours))
    height = max(HEIGHT, 22 * cells["layer"].nunique())
    return Figure("Likeliest words by layer", data, [layer("rect", base | look), words], height)


def _columns(
    numbers: Iterable[int], texts: Iterable[str], right_to_left: bool
) -> tuple[list[str], Spec]:
    """Each cell's label, and the axis. The number keeps repeated words apart, and is not shown."""
    labels = [
        f"{at} {' '.join(map(isolated, text.split(' ')))}"
        for at, text in zip(numbers, texts, strict=True)
    ]
    order = list(dict.fromkeys(labels))
    # A short label gives each word a line. Long ones are set at an angle.
    many = sum(max(map(len, label.split(" "))) + 2 for label in order) > 64
    words = "slice(split(datum.value, ' '), 1)"
    slanted = f"join({f'reverse({words})' if right_to_left else words}, ' ')"
    axis = {"labelExpr": slanted if many else words, "labelAngle": -45 * many, **EVERY_LABEL}
    return labels, name(
        "label", title=None, sort=order[::-1] if right_to_left else order, axis=axis
    )
