"""Figures made of cells: a row for each layer, sentence or model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from ..text.direction import direction, from_the_left, isolated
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

_LAYERS = {"field": "layer", "type": "ordinal", "title": "Layer", "axis": EVERY_LABEL}
_LAYERS_UP = _LAYERS | {"sort": "descending"}
_LETTER, _MARGIN, _LEAST_COLUMN, _HALF_A_PAGE = 6.5, 50, 9, 420  # in pixels, roughly
# `width` changes while a page lays the chart out, which would turn labels after their room is set.
_ROOM = f"(containerSize()[0] ? containerSize()[0] - {_MARGIN} : width)"
_NAMED_ROWS = 60


def pair_heatmap(cells: pd.DataFrame, chosen: int | None = None) -> Figure:
    """layer, pair, words, probability. A click selects a pair, under the name "pair"."""
    columns = _columns(cells["pair"], cells["words"])
    outline = {"test": f"datum.pair === {-1 if chosen is None else chosen}", "value": BLUE}
    encoding = {
        "x": columns.axis,
        "y": _LAYERS_UP,
        "fillOpacity": _shade("probability", 0.04, 1),
        "stroke": {"condition": outline, "value": None},
        "tooltip": tooltip("words", "layer", probability=".2f"),
    }
    boxes = layer("rect", encoding, cursor="pointer", color=RED, strokeWidth=1)
    boxes["params"] = [{"name": "pair", "select": {"type": "point", "fields": ["pair"]}}]
    looks = {"label": columns.labels, "words": cells["words"].map(isolated)}
    legend = [Key("the probability that this pair was swapped", RED)]
    fields, height = ["layer", "pair", "probability"], HEIGHT + columns.height
    return Figure(cells, fields, looks, [boxes], height, legend, columns.width)


def effect_heatmap(cells: pd.DataFrame) -> Figure:
    """layer, position, word, effect. The shade stops at 1, and the number does not."""
    effects = cells["effect"]
    texts = [f"{effect:.1f}" if abs(effect) >= 0.1 else "" for effect in effects]
    colours = [BLUE if effect > -0.02 else RED for effect in effects]
    legend = [Key("restores the sentence's margin", BLUE), Key("moves it further off (−)", RED)]
    return word_heatmap(cells, "effect", effects.abs(), texts, colours, legend)


def word_heatmap(
    cells: pd.DataFrame,
    value: str,
    shades: "pd.Series[float]",
    texts: Sequence[str],
    colours: Sequence[str],
    legend: Sequence[Key],
    least_column: int = _LEAST_COLUMN,
) -> Figure:
    """A sentence's words across and its layers up: layer, position, word. A full shade is 1."""
    columns = _columns(
        cells["position"], _on_one_line(cells["word"]), on_top=True
    )  # for a projector
    looks = {
        "label": columns.labels,
        "word": cells["word"].map(isolated),
        "shade": shades.clip(0, 1).fillna(0),
        "text": [isolated(text) for text in texts],
        "colour": colours,
    }
    tips = tooltip("word", "layer", **{value: ".2f"})
    tips += [name("text", title="in the cell")]
    base = {"x": columns.axis, "y": _LAYERS_UP, "tooltip": tips}
    fill = {"color": name("colour", scale=None), "fillOpacity": _shade("shade", 0.03, 0.8)}
    count = cells["position"].nunique()
    size = {"expr": f"width / {count} < 20 ? 0 : 12"}  # hidden if cramped
    look = {"color": INK, "fontSize": size, "limit": {"expr": f"width / {count} - 3"}}
    layers = [layer("rect", base | fill), layer("text", base | {"text": name("text")}, **look)]
    height = max(HEIGHT, 40 + 20 * cells["layer"].nunique()) + columns.height
    width = max(columns.width, _MARGIN + least_column * count)
    return Figure(cells, ["layer", value], looks, layers, height, legend, width)


def word_curves(cells: pd.DataFrame, value: str, axis: str, keys: Sequence[Key]) -> Figure:
    """Along a sentence, a line for each `series`, with its key: position, word, series."""
    columns = _columns(cells["position"], _on_one_line(cells["word"]))
    named = {key.label: key for key in keys}
    looks = {
        "label": columns.labels,
        "word": cells["word"].map(isolated),
        "colour": [named[series].colour for series in cells["series"]],
        "shape": [named[series].shape for series in cells["series"]],
    }
    base = {
        "x": columns.axis,
        "y": number(value, axis),
        "color": name("colour", scale=None),
        "detail": name("series"),
    }
    marks = {
        "shape": name("shape", scale=None),
        "tooltip": tooltip("word", "series", **{value: ".2f"}),
    }
    layers = [layer("line", base), layer("point", base | marks, filled=True, size=70, opacity=1)]
    return Figure(
        cells, ["series", value], looks, layers, 240 + columns.height, keys, columns.width
    )


def word_strips(cells: pd.DataFrame, value: str, shades: "pd.Series[float]", key: Key) -> Figure:
    """For many sentences: each `series` is a row of shaded words."""
    figure = text_grid(cells, list(cells["series"]), list(cells["word"]), [key] * len(cells))
    boxes, words = figure.layers
    shaded = {
        "fillOpacity": _shade("shade", 0.03, 0.8),
        "tooltip": tooltip("text", **{value: ".2f"}),
    }
    layers = [layer("rect", boxes["encoding"] | shaded), words]
    looks = {**figure.looks, "shade": shades.clip(0, 1).fillna(0)}
    return replace(figure, fields=[value], looks=looks, layers=layers)


def word_grid(cells: pd.DataFrame, shown: Sequence[str], colours: Sequence[str]) -> Figure:
    """Each layer's likeliest words, shaded by probability: layer, rank, probability."""
    base = {
        "x": {"field": "rank", "type": "ordinal", "axis": None},
        "y": _LAYERS_UP,
        "tooltip": tooltip("word", "layer", probability=".3~g"),
    }
    shade = {"type": "sqrt", "domain": [0, 1], "range": [0.12, 0.85]}
    fill = {
        "color": name("colour", scale=None),
        "opacity": number("probability", scale=shade, legend=None),
    }
    limit = {"expr": f"width / {cells['rank'].nunique()} - 4"}
    words = layer("text", base | {"text": name("word")}, fontSize=13, limit=limit, color=INK)
    looks = {"word": [isolated(word) for word in shown], "colour": colours}
    layers, height = [layer("rect", base | fill), words], max(HEIGHT, 22 * cells["layer"].nunique())
    return Figure(cells, ["layer", "rank", "probability"], looks, layers, height)


def series_heatmap(cells: pd.DataFrame, value: str, meaning: str) -> Figure:
    """For more curves than can be told apart: series, layer, and a value from 0 to 1."""
    labels = cells["series"].map(isolated)
    rows = list(labels.unique())
    axis = {"labelLimit": 330, **EVERY_LABEL} if len(rows) <= _NAMED_ROWS else None
    encoding = {
        "x": _LAYERS | {"axis": {"labelAngle": 0}},
        "y": name("series", title=None, sort=None, axis=axis),
        "fillOpacity": _shade(value, 0.03, 1),
        "tooltip": tooltip("series", "layer", **{value: ".2f"}),
    }
    layers, legend = [layer("rect", encoding, color=BLUE)], [Key(f"{meaning}: dark is 1", BLUE)]
    height = 60 + 16 * min(len(rows), _NAMED_ROWS)
    return Figure(cells, ["layer", value], {"series": labels}, layers, height, legend)


def text_grid(
    cells: pd.DataFrame, rows: Sequence[str], texts: Sequence[str], keys: Sequence[Key]
) -> Figure:
    """A text for each word, in its row and at its `position`, and coloured by its key."""
    base = {
        "x": {"field": "place", "type": "ordinal", "axis": None},
        "y": name("row", title=None, sort=None, axis={"labelLimit": 240, **EVERY_LABEL}),
    }
    places = pd.Series(0, cells.index)
    for _, rows_of_sentence in cells.groupby("sentence"):
        words = rows_of_sentence.groupby("position")["word"].first().tolist()
        places.update(rows_of_sentence["position"].map(from_the_left(words).index))
    looks = {
        "place": places.astype(int),
        "row": [isolated(row) for row in rows],
        "text": [isolated(text) for text in texts],
        "colour": [key.colour for key in keys],
    }
    layers = [
        layer("rect", base | {"color": name("colour", scale=None)}, opacity=0.3, stroke="white"),
        layer("text", base | {"text": name("text")}, color=INK, fontSize=13),
    ]
    width = int(_LETTER * (max(map(len, texts)) + 2) * places.nunique())
    return Figure(cells, [], looks, layers, 34 * len(set(rows)), sorted(set(keys)), width)


def _on_one_line(words: "pd.Series[str]") -> "pd.Series[str]":
    return words.str.replace(" ", "\N{NO-BREAK SPACE}")


def _shade(field: str, lightest: float, darkest: float) -> Spec:
    return number(field, scale={"domain": [0, 1], "range": [lightest, darkest]}, legend=None)


class _Columns(NamedTuple):
    labels: list[str]  # of each cell. Its number keeps repeated words apart, and is not shown
    axis: Spec
    width: int  # the least at which the labels stay apart
    height: int  # that turned labels take


def _columns(numbers: "pd.Series[int]", texts: "pd.Series[str]", on_top: bool = False) -> _Columns:
    """Where there is room, a label is level and gives each word a line. Otherwise it is turned."""
    named = dict(zip(numbers, texts, strict=True))
    labels = {at: f"{at} {' '.join(map(isolated, text.split(' ')))}" for at, text in named.items()}
    order = [list(labels.values())[place] for place in from_the_left(list(named.values()))]
    widths = [_LETTER * max(map(len, text.split(" "))) + 3 for text in named.values()]
    level_width = len(widths) * max((a + b) / 2 for a, b in pairwise([0, *widths]))
    narrow, words = f"{_ROOM} < {level_width}", "slice(split(datum.value, ' '), 1)"
    in_a_line = f"reverse({words})" if direction(" ".join(named.values())) == "rtl" else words
    axis = {
        "labelExpr": f"{narrow} ? join({in_a_line}, ' ') : {words}",
        "labelAngle": {"expr": f"{narrow} ? 270 : 0"},
        "labelAlign": {"expr": f"{narrow} ? '{'left' if on_top else 'right'}' : 'center'"},
        "labelBaseline": {"expr": f"{narrow} ? 'middle' : '{'bottom' if on_top else 'top'}'"},
        "orient": "top" if on_top else "bottom",
        "labelFontSize": {"expr": f"clamp({_ROOM} / {len(named)}, {_LEAST_COLUMN}, 13)"},
        "minExtent": 22,
        **EVERY_LABEL,
    }
    x = name("label", title=None, sort=order, axis=axis)
    height = 60 if level_width > _HALF_A_PAGE else 0
    return _Columns([labels[at] for at in numbers], x, _MARGIN + _LEAST_COLUMN * len(named), height)
