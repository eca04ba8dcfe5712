"""What all figures share. Colours are Okabe and Ito's, one a concept, and never the only signal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

Spec = dict[str, Any]

BLUE, RED, GREEN, PINK, ORANGE, SKY, GREY = (
    "#2a87c0", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#888888",
)  # fmt: skip
PALETTE = (BLUE, RED, GREEN, PINK, ORANGE, SKY)
GENDER_COLOURS = {"masculine": GREEN, "feminine": PINK}
GENDER_SIGNS = {"masculine": "♂", "feminine": "♀"}
LANGUAGE_COLOURS = {"en": BLUE, "ru": RED, "ko": GREEN, "he": PINK, "it": ORANGE}
SHAPES = {
    "circle": "●",
    "square": "■",
    "triangle-up": "▲",
    "diamond": "◆",
    "triangle-down": "▼",
    "cross": "✚",
    "triangle-left": "◀",
    "triangle-right": "▶",  # eight, for the conditions of a 2 × 2 × 2 design
}
INK = "currentColor"  # the page's text colour, whichever theme the browser has
HEIGHT = 300
NO_DIFFERENCE = "no difference"
EVERY_LABEL = {"labelOverlap": False, "labelFlush": False}


class Key(NamedTuple):
    """One entry of a legend."""

    label: str
    colour: str
    shape: str = "square"
    dashed: bool = False


PIECE_KEYS = {
    "1": Key("1 piece", BLUE),
    "2": Key("2 pieces", ORANGE),
    "3+": Key("3 or more", RED),
    "unknown": Key("cannot be spelt", GREY),
}


@dataclass(frozen=True)
class Figure:
    """Marks for the rows of a table."""

    table: pd.DataFrame
    fields: Sequence[str]  # the table's columns that the marks read
    looks: Mapping[str, Any]  # for each row: its colour, its label, its place on an axis
    layers: list[Spec]
    height: int = HEIGHT
    # Kept out of the chart, so that a page can set it as text that wraps.
    legend: Sequence[Key] = ()
    least_width: int = 0  # below which its labels would overprint

    @property
    def data(self) -> pd.DataFrame:
        return self.table.reindex(columns=list(self.fields)).assign(**self.looks)

    @property
    def spec(self) -> Spec:
        """Without its data."""
        axis = {"labelFontSize": 13, "titleFontSize": 13, "labelPadding": 5, "titlePadding": 6}
        return {
            "layer": self.layers,
            "height": self.height,
            "padding": {"top": 4, "right": 4, "bottom": 0, "left": 0},
            "config": {"axis": axis},
        }


def layer(mark: str, encoding: Spec, **look: object) -> Spec:
    return {"mark": {"type": mark, **look}, "encoding": encoding}


def number(field: str, title: str | None = None, **more: object) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **more}


def name(field: str, **more: object) -> Spec:
    return {"field": field, "type": "nominal", **more}


def exact(low: float, high: float, padding: int = 6) -> Spec:
    """A scale with just this range."""
    return {"domain": [float(low), float(high)], "padding": padding, "nice": False, "zero": False}


def tooltip(*fields: str, **formats: str) -> list[Spec]:
    """The series' name is its heading, which Vega takes from the line called "title"."""
    names = [name(f, title="title" if f == "series" else f) for f in fields]
    return names + [number(f, f, format=form) for f, form in formats.items()]


def rule(channel: str, at: float, label: str) -> list[Spec]:
    place = {"x": "width", "dy": -8} if channel == "y" else {"y": 0, "dy": -7}
    marks = (
        layer("rule", {channel: {"datum": at}}, color=GREY, strokeDash=[2, 3]),
        layer(
            "text",
            {channel: {"datum": at}},
            text=label,
            color=GREY,
            fontSize=12,
            align="right",
            **place,
        ),
    )
    return [once(mark) for mark in marks]


def once(mark: Spec) -> Spec:
    """A layer that is drawn once, and not for each row of the figure's data."""
    return {**mark, "data": {"values": [{}]}}
