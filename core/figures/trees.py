"""Trees: arcs over a sentence's words, and a tag under each. Several stand in a grid."""

import math
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np
import pandas as pd

from ..text.direction import from_the_left, isolated
from .base import BLUE, GREY, INK, RED, Figure, Key, Spec, exact, layer, name, number, tooltip

_PAGE = 960  # pixels that a row of panels may take
_CURVE = "sequence(0, PI + 0.01, PI / 16)"


class _Size(NamedTuple):
    """In pixels."""

    word: int
    tag: int
    level: int  # by which an arc stands above those inside it
    gap: int  # between words


_LARGE, _SMALL = _Size(21, 13, 26, 16), _Size(12, 9, 9, 5)


def trees(rows: pd.DataFrame, best_layer: int | None = None, small: bool = False) -> Figure:
    """A row a word: panel, position, word, tag, head, `has arc`, `is root`, `same arc`, `same tag`.

    A panel begins at each position 0. What is not the same as at the `best_layer` stands out.
    """
    size = _SMALL if small else _LARGE
    panels = [_laid_out(x, size) for _, x in rows.groupby((rows["position"] == 0).cumsum())]
    width = max(panel["width"].iloc[0] for panel in panels) + 2 * size.gap + size.word
    above = max(panel["rise"].max() for panel in panels) + 2 * size.word
    height = above + 2 * size.word + 2 * size.tag
    columns = int(np.clip(_PAGE // width, 1, len(panels) if small else 1))
    placed = pd.concat(
        panel.assign(
            left=(left := number % columns * width + (width - panel["width"]) / 2),
            x=left + panel["x"],
            to=left + panel["to"],
            y=(base := number // columns * height + above),
            top=base - above + size.tag,
        )
        for number, panel in enumerate(panels)
    )
    whole = math.ceil(len(panels) / columns) * height
    looks: Spec = {
        column: placed[column].to_numpy(float) for column in ("left", "x", "to", "y", "top", "rise")
    }
    looks |= {
        "row": np.arange(len(rows)),
        "word": rows["word"].map(isolated),
        "colour": np.where(rows["same arc"], BLUE, RED),
        "tag colour": np.where(rows["same tag"], GREY, RED),
    }
    fields = ["panel", "position", "tag", "has arc", "is root", "same arc"]
    marks = list(_marks(size, columns * width, whole))
    keys = (
        []
        if best_layer is None
        else [
            Key(f"as at layer {best_layer}, the best one", BLUE),
            Key("different from it", RED, dashed=True),
        ]
    )
    return Figure(rows, fields, looks, marks, int(whole), keys, int(columns * width))


def _laid_out(rows: pd.DataFrame, size: _Size) -> pd.DataFrame:
    """Each word's centre, and its arc's other end and rise."""
    words, tags = list(rows["word"]), list(rows["tag"])
    room = [
        max(0.56 * size.word * _letters(word), 0.66 * size.tag * _letters(tag)) + size.gap
        for word, tag in zip(words, tags, strict=True)
    ]
    order = from_the_left(words)
    x = np.empty(len(words))
    x[order] = np.cumsum(np.take(room, order)) - np.take(room, order) / 2
    heads = rows["head"].where(rows["has arc"], rows["position"]).to_numpy(int)
    lows, highs = np.minimum(x, x[heads]), np.maximum(x, x[heads])
    levels = np.zeros(len(words))
    for arc in np.argsort(highs - lows):
        inside = (lows >= lows[arc]) & (highs <= highs[arc])
        levels[arc] = levels[inside].max() + (heads[arc] != arc)
    # An arc leaves its head a little to its own side, clear of the arrow that points at the head.
    to = x[heads] + np.sign(x - x[heads]) * size.word / 3
    return pd.DataFrame({"x": x, "to": to, "rise": size.level * levels**0.85, "width": sum(room)})


def _letters(text: str) -> float:
    return sum(1.8 if east_asian_width(letter) == "W" else 1 for letter in text)


def _marks(size: _Size, width: float, height: float) -> Iterator[Spec]:
    def place(x: str, y: str) -> Spec:
        down = exact(0, height, 0) | {"reverse": True}
        # A short sentence is not stretched over the whole page.
        across = exact(0, width, 0) | {"range": [0, {"expr": f"min(width, {1.4 * width:.0f})"}]}
        return {
            "x": number(x, scale=across, axis=None),
            "y": number(y, scale=down, axis=None),
        }

    def only(field: str, *more: Spec) -> Spec:
        return {"transform": [{"filter": f"datum['{field}']"}, *more]}

    at, colour = place("x", "y"), name("colour", scale=None)
    dash = name("same arc", scale={"domain": [True, False], "range": [[1, 0], [4, 3]]}, legend=None)
    line = {"color": colour, "strokeDash": dash, "detail": name("row"), "order": number("turn")}
    yield layer("line", place("across", "up") | line, strokeWidth=size.word / 10) | only(
        "has arc",
        {"calculate": _CURVE, "as": "turn"},
        {"flatten": ["turn"]},
        {
            "calculate": "datum.to + (datum.x - datum.to) * (1 - cos(datum.turn)) / 2",
            "as": "across",
        },
        {"calculate": "datum.y - datum.rise * pow(abs(sin(datum.turn)), 0.7)", "as": "up"},
    )
    arrow = {"shape": "triangle-down", "filled": True, "opacity": 1, "size": size.word**2 / 5}
    yield layer("point", at | {"color": colour}, **arrow) | only("has arc")
    words = at | {"text": name("word"), "tooltip": tooltip("position", "word", "tag")}
    weight = {"expr": "datum['is root'] ? 'bold' : 'normal'"}
    yield layer("text", words, fontSize=size.word, fontWeight=weight, dy=size.word, color=INK)
    tags = at | {"text": name("tag"), "color": name("tag colour", scale=None)}
    yield layer("text", tags, fontSize=size.tag, dy=1.6 * size.word + size.tag * 0.7)
    heading = {"fontSize": 13, "fontWeight": "bold", "align": "left", "color": INK}
    first = {"transform": [{"filter": "datum.position == 0"}]}
    yield layer("text", place("left", "top") | {"text": name("panel")}, **heading) | first
