"""Charts. Colours are Okabe and Ito's, one a concept, and never the only signal."""

import html
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from .text import isolated

BLUE, RED, GREEN, PINK, ORANGE, SKY, GREY = (
    "#2a87c0", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#888888",
)  # fmt: skip
PALETTE = (BLUE, RED, GREEN, PINK, ORANGE, SKY)
GENDER_COLOURS = {"masculine": GREEN, "feminine": PINK}
PIECE_COLOURS = {"1": BLUE, "2": ORANGE, "3+": RED}
GENDER_SIGNS = {"masculine": "♂", "feminine": "♀"}
_SHAPES = {
    "circle": "●",
    "square": "■",
    "triangle-up": "▲",
    "diamond": "◆",
    "triangle-down": "▼",
    "cross": "✚",
}
_INK = "currentColor"  # the page's text colour, whichever theme the browser has
HEIGHT = 300


class Line(NamedTuple):
    label: str
    rows: pd.DataFrame  # layer, value, and optionally low and high
    colour: str | None = None  # by default, the next in the palette
    dashed: bool = False  # for a paper's figure or a baseline


def curves(
    lines: Sequence[Line],
    title: str,
    *,
    chance: float | None = 0.5,
    floor: float = 0,
    mark: int | None = None,
    height: int = HEIGHT,
) -> None:
    """Values by layer, each with its interval. `mark` rules one layer."""
    colours = [line.colour or PALETTE[i % len(PALETTE)] for i, line in enumerate(lines)]
    shapes = [list(_SHAPES)[i % len(_SHAPES)] for i in range(len(lines))]
    # The legend is text rather than part of the chart, so that long labels wrap.
    keys = []
    for line, colour, shape in zip(lines, colours, shapes, strict=True):
        sign = f"╌{_SHAPES[shape]}╌" if line.dashed else _SHAPES[shape]
        name = f"<bdi>{html.escape(line.label)}</bdi>"
        keys.append(f'<span><span style="color:{colour}">{sign}</span> {name}</span>')
    st.html(f'<p class="legend">{"".join(keys)}</p>')
    data = pd.concat(
        line.rows.reindex(columns=["layer", "value", "low", "high"]).assign(
            line=i,
            series=isolated(line.label),
            colour=colours[i],
            shape=shapes[i],
            dashed=line.dashed,
        )
        for i, line in enumerate(lines)
    )
    last = int(data["layer"].max())
    lowest = float(np.nanmin(data[["value", "low"]].to_numpy(float)))
    # A rate's axis runs from the floor to 1. A difference, with 0 for chance, takes what it needs.
    ceiling = 1 if chance != 0 else max(data["high"].max(), 0.01)
    floor = min(floor, lowest // 0.1 * 0.1) if chance != 0 else min(lowest, -0.01)
    x = alt.X("layer:Q", title="Layer", scale=alt.Scale(domain=[0, last], padding=10, nice=False))
    x = x.axis(values=list(range(last + 1)), format="d", grid=False)
    y = alt.Y(
        "value:Q",
        title=title,
        scale=alt.Scale(domain=[floor, ceiling], padding=6, nice=False, zero=False),
    ).axis(tickCount=5)
    base = alt.Chart(data).encode(x=x, color=alt.Color("colour:N", scale=None), detail="line:N")
    dash = alt.StrokeDash(
        "dashed:N", scale=alt.Scale(domain=[False, True], range=[[1, 0], [5, 4]]), legend=None
    )
    tooltip = ["series:N", "layer:Q", alt.Tooltip("value:Q", format=".3~g")]
    parts = [
        base.mark_line(strokeWidth=2.5).encode(y=y, strokeDash=dash),
        base.mark_point(filled=True, size=70, opacity=1).encode(
            y=y, shape=alt.Shape("shape:N", scale=None), tooltip=tooltip
        ),
    ]
    if data["low"].notna().any():
        parts.insert(
            0, base.mark_area(opacity=0.18).encode(y=alt.Y("low:Q", title=title), y2="high:Q")
        )
    if chance is not None:
        parts += _rule("y", chance, "chance" if chance else "no difference")
    if mark is not None:
        parts.append(
            alt.Chart(pd.DataFrame({"layer": [mark]}))
            .mark_rule(color=GREY, strokeWidth=14, opacity=0.15)
            .encode(x=x)
        )
    _draw(alt.layer(*parts, height=height), f"{title}, by layer")


def pair_heatmap(
    cells: pd.DataFrame, right_to_left: bool, chosen: int | None, **widget: Any
) -> None:
    """layer × word pair. A click selects a pair, which the widget's state then holds."""
    # The number keeps repeated pairs apart, and each word gets a line of the label.
    labels = [
        f"{pair} {' '.join(map(isolated, words.split(' ')))}"
        for pair, words in zip(cells["pair"], cells["words"], strict=True)
    ]
    order = list(dict.fromkeys(labels))
    many = len(order) > 8
    words = "slice(split(datum.value, ' '), 1)"
    words = f"reverse({words})" if many and right_to_left else words
    axis = alt.Axis(
        labelExpr=f"join({words}, ' ')" if many else words,
        labelAngle=-45 if many else 0,
        labelOverlap=False,
        labelFlush=False,
    )
    chart = (
        alt.Chart(cells.assign(label=labels, words=cells["words"].map(isolated)), height=HEIGHT)
        .mark_rect(cursor="pointer", color=RED, strokeWidth=1)
        .encode(
            x=alt.X("label:N", title=None, sort=order[::-1] if right_to_left else order, axis=axis),
            y=alt.Y("layer:O", title="Layer", sort="descending").axis(
                labelOverlap=False, labelFlush=False
            ),
            fillOpacity=alt.FillOpacity(
                "probability:Q", scale=alt.Scale(domain=[0, 1], range=[0.04, 1]), legend=None
            ),
            stroke=alt.when(alt.datum.pair == (-1 if chosen is None else chosen))
            .then(alt.value(BLUE))
            .otherwise(alt.value(None)),
            tooltip=["words:N", "layer:O", alt.Tooltip("probability:Q", format=".2f")],
        )
        .add_params(alt.selection_point("pair", fields=["pair"]))
    )
    _draw(chart, "Where each layer suspects a swap", **widget)


def word_grid(cells: pd.DataFrame, colours: Mapping[str, str]) -> None:
    """Each layer's likeliest words, shaded by probability: layer, rank, word, probability, kind."""
    base = alt.Chart(cells.assign(word=cells["word"].map(isolated))).encode(
        x=alt.X("rank:O", axis=None),
        y=alt.Y("layer:O", title="Layer", sort="descending").axis(
            labelOverlap=False, labelFlush=False
        ),
        tooltip=["word:N", "layer:O", "kind:N", alt.Tooltip("probability:Q", format=".3~g")],
    )
    boxes = base.mark_rect().encode(
        color=alt.Color(
            "kind:N",
            scale=alt.Scale(domain=list(colours), range=list(colours.values())),
            legend=None,
        ),
        opacity=alt.Opacity(
            "probability:Q",
            scale=alt.Scale(type="sqrt", domain=[0, 1], range=[0.12, 0.85]),
            legend=None,
        ),
    )
    limit = alt.ExprRef(f"width / {cells['rank'].nunique()} - 4")
    words = base.mark_text(fontSize=13, limit=limit, color=_INK).encode(text="word:N")
    height = max(HEIGHT, 22 * cells["layer"].nunique())
    _draw((boxes + words).properties(height=height), "Likeliest words by layer")


def intervals(
    rows: pd.DataFrame, title: str, chance: str | None = "chance", colour: str = BLUE
) -> None:
    """A value and its interval for each label: label, value, low, high, n."""
    base = alt.Chart(rows).encode(
        y=alt.Y("label:N", title=None, sort=list(rows["label"])).axis(
            labelLimit=330, labelOverlap=False, labelFlush=False
        ),
        tooltip=["label:N", alt.Tooltip("value:Q", format=".3f"), "n:Q"],
    )
    floor = 0 if chance else rows["low"].min() // 0.1 * 0.1
    scale = alt.Scale(domain=[floor, 1], padding=6, nice=False, zero=False)
    x = alt.X("value:Q", title=title, scale=scale).axis(tickCount=5)
    parts = [
        base.mark_rule(color=colour, strokeWidth=2).encode(
            x=alt.X("low:Q", title=title), x2="high:Q"
        ),
        base.mark_point(filled=True, size=70, opacity=1, color=colour).encode(x=x),
        *(_rule("x", 0.5, chance) if chance else []),
    ]
    _draw(alt.layer(*parts, height=80 + 21 * len(rows)), title)


def scatter(rows: pd.DataFrame, x_title: str, y_title: str, colour: str) -> None:
    """Two shares against each other: label, x, value, low, high."""
    # A label goes to the left of its point where another point is just to the right.
    across, up = (np.subtract.outer(rows[c].to_numpy(), rows[c].to_numpy()) for c in ("x", "value"))
    rows = rows.assign(crowded=((across > 0) & (across < 0.13) & (abs(up) < 0.02)).sum(0) > 0)
    scale = alt.Scale(domain=[0, 1], padding=6, nice=False)
    y = alt.Y("value:Q", title=y_title, scale=scale).axis(tickCount=5)
    base = alt.Chart(rows).encode(x=alt.X("x:Q", title=x_title, scale=scale).axis(tickCount=5))
    diagonal = alt.Chart(pd.DataFrame({"x": [0, 1], "value": [0, 1]})).encode(x="x:Q", y=y)
    parts = [
        diagonal.mark_line(color=GREY, strokeDash=[2, 3], strokeWidth=1),
        base.mark_rule(color=colour, opacity=0.5).encode(
            y=alt.Y("low:Q", title=y_title), y2="high:Q"
        ),
        base.mark_point(filled=True, size=70, opacity=1, color=colour).encode(
            y=y, tooltip=["label:N"]
        ),
        *(
            base.transform_filter(alt.datum.crowded == left)
            .mark_text(
                align="right" if left else "left", dx=-7 if left else 7, fontSize=12, color=_INK
            )
            .encode(y=y, text="label:N")
            for left in (False, True)
        ),
    ]
    _draw(alt.layer(*parts, height=520), f"{y_title} against {x_title}")


def stacked_shares(rows: pd.DataFrame, title: str) -> None:
    """A bar for each label, divided by number of pieces: label, condition, value, low, high."""
    rows = rows.assign(end=rows.groupby("label")["value"].cumsum())
    rows = rows.assign(start=rows["end"] - rows["value"], middle=rows["end"] - rows["value"] / 2)
    numbers = [alt.Tooltip(f"{name}:Q", format=".3f") for name in ("value", "low", "high")]
    base = alt.Chart(rows).encode(
        y=alt.Y("label:N", title=None, sort=list(rows["label"].unique())).axis(
            labelLimit=200, labelFlush=False
        ),
        tooltip=["label:N", "condition:N", *numbers],
    )
    scale = alt.Scale(domain=list(PIECE_COLOURS), range=list(PIECE_COLOURS.values()))
    bars = base.mark_bar(opacity=0.55).encode(
        x=alt.X("start:Q", title=title, scale=alt.Scale(domain=[0, 1], nice=False)).axis(
            format="%", tickCount=5
        ),
        x2="end:Q",
        color=alt.Color("condition:N", title="Pieces", scale=scale).legend(
            orient="top", titleOrient="left"
        ),
    )
    shares = base.mark_text(color=_INK, fontSize=13).encode(
        x=alt.X("middle:Q", title=title), text=alt.Text("value:Q", format=".0%")
    )
    chart = bars + shares.transform_filter(alt.datum.value > 0.06)
    _draw(chart.properties(height=100 + 36 * rows["label"].nunique()), title)


def by_size(trained: pd.DataFrame, published: pd.DataFrame, title: str) -> None:
    """A share against a vocabulary's entries: size, value, low, high, and a label if published."""
    x = alt.X(
        "size:Q",
        title="Entries in the vocabulary",
        scale=alt.Scale(type="log", nice=False, padding=40),
    )
    x = x.axis(values=[1000 * 2**power for power in range(9)], format="~s")
    y = alt.Y("value:Q", title=title, scale=alt.Scale(domain=[0, 1])).axis(tickCount=5)
    ours, theirs = (
        alt.Chart(rows).encode(x=x, y=y, tooltip=["size:Q", "value:Q"])
        for rows in (trained, published)
    )
    parts = [
        ours.mark_area(color=BLUE, opacity=0.18).encode(y=alt.Y("low:Q", title=title), y2="high:Q"),
        ours.mark_line(color=BLUE, point=alt.OverlayMarkDef(color=BLUE, size=60)),
        theirs.mark_point(color=RED, shape="square", filled=True, size=80, opacity=1),
        theirs.mark_text(color=_INK, dy=14, fontSize=12).encode(text="label:N"),
    ]
    _draw(alt.layer(*parts, height=340), title)


def _rule(channel: str, at: float, label: str) -> list[Any]:
    base = alt.Chart(pd.DataFrame({"value": [at]})).encode(**{channel: "value:Q"})
    place: dict[str, Any] = {"x": "width", "dy": -8} if channel == "y" else {"y": 0, "dy": -7}
    return [
        base.mark_rule(color=GREY, strokeDash=[2, 3]),
        base.mark_text(text=label, color=GREY, fontSize=12, align="right", **place),
    ]


def _draw(chart: Any, description: str, **widget: Any) -> None:
    chart = chart.configure_axis(labelFontSize=13, titleFontSize=13, labelPadding=5, titlePadding=6)
    chart = chart.properties(padding={"top": 4, "right": 4, "bottom": 0, "left": 0})
    st.altair_chart(chart, width="stretch", alt=description, **widget)
