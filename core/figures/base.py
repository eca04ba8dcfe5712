"""What all figures share. Colours are Okabe and Ito's, one a concept, and never the only signal."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from ..text.words import isolated

Spec = dict[str, Any]

BLUE, RED, GREEN, PINK, ORANGE, SKY, GREY = (
    "#2a87c0", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#888888",
)  # fmt: skip
PALETTE = (BLUE, RED, GREEN, PINK, ORANGE, SKY)
GENDER_COLOURS = {"masculine": GREEN, "feminine": PINK}
GENDER_SIGNS = {"masculine": "♂", "feminine": "♀"}
PIECE_COLOURS = {"1": BLUE, "2": ORANGE, "3+": RED, "unknown": GREY}
INK = "currentColor"  # the page's text colour, whichever theme the browser has
HEIGHT = 300
EVERY_LABEL = {"labelOverlap": False, "labelFlush": False}
_EXPORTED_WIDTH = 640


class Key(NamedTuple):
    """One entry of a legend."""

    label: str
    colour: str
    sign: str


@dataclass(frozen=True)
class Figure:
    title: str
    data: pd.DataFrame
    layers: list[Spec]
    height: int = HEIGHT
    # Kept out of the chart, so that a page can set it as text that wraps.
    legend: Sequence[Key] = ()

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

    def svg(self) -> str:
        import vl_convert

        return vl_convert.vegalite_to_svg(self._standing_alone(), allowed_base_urls=[])

    def png(self) -> bytes:
        import vl_convert

        return vl_convert.vegalite_to_png(self._standing_alone(), scale=2, allowed_base_urls=[])

    def _standing_alone(self) -> str:
        keys = [
            {
                "data": {"values": [{"text": f"{key.sign} {isolated(key.label)}"}]},
                "mark": {"type": "text", "align": "left", "color": key.colour, "fontSize": 14}
                | {"x": 0, "y": -12 - 18 * (len(self.legend) - 1 - row), "limit": _EXPORTED_WIDTH},
                "encoding": {"text": {"field": "text"}},
            }
            for row, key in enumerate(self.legend)
        ]
        whole = self.spec | {
            "layer": self.layers + keys,
            "data": {"values": json.loads(self.data.to_json(orient="records"))},
            "width": _EXPORTED_WIDTH,
            "padding": 12,
        }
        return json.dumps(whole).replace(f'"{INK}"', '"#222"')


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
    return [name(f) for f in fields] + [number(f, f, format=its) for f, its in formats.items()]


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
