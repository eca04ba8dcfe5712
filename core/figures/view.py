"""A view: a table, with the findings and the chart that come from it.

A page, a download, a report, a command and a notebook all show the same one.
"""

import hashlib
import html
import json
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd
import regex

from ..text.direction import isolated
from ..text.findings import Finding, joined
from .base import INK, Figure, Key, Spec, layer, name

if TYPE_CHECKING:
    import altair

_WIDTH, _LINE_LETTERS, _MOST_LINES = 640, 90, 6  # of a chart that stands alone
_ALTAIR_ROWS = 5000  # the most that Altair takes as a DataFrame


@dataclass(frozen=True)
class View:
    title: str
    about: str  # which sentences, models and runs it shows
    content: Figure | pd.DataFrame
    findings: Sequence[Finding] = ()  # each of their numbers is in the table
    notes: Sequence[str] = ()  # what a reader has to know besides

    @property
    def figure(self) -> Figure | None:
        return self.content if isinstance(self.content, Figure) else None

    @property
    def table(self) -> pd.DataFrame:
        return self.content.table if isinstance(self.content, Figure) else self.content

    @property
    def file_name(self) -> str:
        """Without an extension. Views that differ have different names."""
        words = regex.sub(r"\W+", "-", f"{self.title} {self.about}".lower())[:70].strip("-")
        rows = pd.util.hash_pandas_object(self.table, index=False).to_numpy().tobytes()
        return f"{words}-{hashlib.sha256(rows).hexdigest()[:6]}"

    def chart(self) -> "altair.LayerChart":
        import altair

        data = self.figure.data if self.figure else pd.DataFrame()
        chart = altair.LayerChart.from_dict(self._standing_alone([]))
        chart.data = data if len(data) <= _ALTAIR_ROWS else altair.InlineData(self._records())
        return chart

    def svg(self) -> str:
        import vl_convert

        spec = self._standing_alone(self._records())
        return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])

    def png(self) -> bytes:
        import vl_convert

        spec = self._standing_alone(self._records())
        return vl_convert.vegalite_to_png(spec, scale=2, allowed_base_urls=[])

    def _records(self) -> list[Spec]:
        return json.loads(self.figure.data.to_json(orient="records")) if self.figure else []

    def _standing_alone(self, records: list[Spec]) -> Spec:
        """With its title and its legend, for use outside a page."""
        figure = self.figure or Figure(self.table, [], {}, [layer("point", {})], height=20)
        about = textwrap.wrap(self.about, _LINE_LETTERS, max_lines=_MOST_LINES, placeholder=" …")
        title = {"text": self.title, "subtitle": [isolated(line) for line in about]}
        whole = figure.spec | {
            "layer": [*figure.layers, *_legend(figure.legend)],
            "resolve": {"scale": {"color": "independent", "shape": "independent"}},
            "title": title
            | {"anchor": "start", "fontSize": 16, "subtitleFontSize": 13, "offset": 14},
            "width": max(_WIDTH, figure.least_width),
            "padding": 12,
        }
        in_black: Spec = json.loads(json.dumps(whole).replace(f'"{INK}"', '"#222"'))
        return in_black | {"data": {"values": records}}


def _legend(keys: Sequence[Key]) -> list[Spec]:
    """Below the chart, where it covers nothing. Its own marks are not seen."""
    named = {isolated(key.label) + (" (dashed)" if key.dashed else ""): key for key in keys}
    look = {"orient": "bottom", "direction": "vertical", "title": None, "symbolOpacity": 1}
    look |= {"labelFontSize": 13, "labelLimit": _WIDTH, "symbolLimit": 0}
    encoding = {
        channel: name("key", legend=look, scale={"domain": list(named), "range": values})
        for channel, values in (
            ("color", [key.colour for key in named.values()]),
            ("shape", [key.shape for key in named.values()]),
        )
    }
    marks = layer("point", encoding, filled=True, opacity=0, aria=False)
    return [marks | {"data": {"values": [{"key": label} for label in named]}}] if named else []


class Viewable(ABC):
    """What the API returns, as a notebook shows it."""

    @abstractmethod
    def view(self) -> View: ...

    @property
    def finding(self) -> Finding:
        """The result in words."""
        return joined(self.view().findings, "\n")

    def chart(self) -> "altair.LayerChart":
        """The page's chart, as an Altair chart with a title and a legend."""
        return self.view().chart()

    def _repr_html_(self) -> str:
        view = self.view()
        said = "".join(f"<p>{html.escape(finding)}</p>" for finding in view.findings)
        return f"{said}{view.svg()}<p><small>{html.escape(' '.join(view.notes))}</small></p>"
