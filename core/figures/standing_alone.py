"""What a chart needs outside a page: its own data, ink and legend, and a file to be saved as."""

import json
import re
from collections.abc import Sequence

from ..text.direction import isolated
from .base import INK, Figure, Key, Spec, layer, name

WIDTH = 640
_SIZE = re.compile(r'width="([\d.]+)" height="([\d.]+)"')


def records(figure: Figure) -> list[Spec]:
    return list(json.loads(figure.data.to_json(orient="records")))


def in_black(spec: Spec) -> Spec:
    return dict(json.loads(json.dumps(spec).replace(f'"{INK}"', '"#222"')))


def legend(keys: Sequence[Key], columns: int = 1) -> list[Spec]:
    """Below the chart, where it covers nothing. Its own marks are not seen."""
    named = {isolated(key.label) + (" (dashed)" if key.dashed else ""): key for key in keys}
    look = {"orient": "bottom", "columns": columns, "title": None, "symbolOpacity": 1}
    look |= {"labelFontSize": 13, "labelLimit": WIDTH, "symbolLimit": 0}
    encoding = {
        channel: name("key", legend=look, scale={"domain": list(named), "range": values})
        for channel, values in (
            ("color", [key.colour for key in named.values()]),
            ("shape", [key.shape for key in named.values()]),
        )
    }
    marks = layer("point", encoding, filled=True, opacity=0, aria=False)
    return [marks | {"data": {"values": [{"key": label} for label in named]}}] if named else []


def svg(spec: Spec) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


def shrunk(drawn: str, scale: float, widest: float) -> str:
    """An SVG at another size. What is in it follows, since it has a viewBox."""
    size = _SIZE.search(drawn)
    assert size
    width, height = map(float, size.groups())
    scale = min(scale, widest / width)
    return drawn.replace(size[0], f'width="{width * scale:.1f}" height="{height * scale:.1f}"', 1)


def pdf(drawn: str) -> bytes:
    """From an SVG, with a point to each of its pixels."""
    import vl_convert

    return vl_convert.svg_to_pdf(drawn)


def png(spec: Spec, scale: float = 2) -> bytes:
    import vl_convert

    return vl_convert.vegalite_to_png(spec, scale=scale, allowed_base_urls=[])
