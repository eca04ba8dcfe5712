"""A view: a table, with the findings and the chart that come from it.

A page, a download, a report, a command and a notebook all show the same one.
"""

import hashlib
import html
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd
import regex

from ..text.direction import isolated
from ..text.findings import Finding, joined
from . import standing_alone
from .base import Figure, Spec, layer

if TYPE_CHECKING:
    import altair

_LINE_LETTERS, _MOST_LINES = 90, 6  # of a subtitle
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
        return standing_alone.svg(self._standing_alone(self._records()))

    def png(self) -> bytes:
        return standing_alone.png(self._standing_alone(self._records()))

    def _records(self) -> list[Spec]:
        return standing_alone.records(self.figure) if self.figure else []

    def _standing_alone(self, records: list[Spec]) -> Spec:
        """With its title and its legend, for use outside a page."""
        figure = self.figure or Figure(self.table, [], {}, [layer("point", {})], height=20)
        about = textwrap.wrap(self.about, _LINE_LETTERS, max_lines=_MOST_LINES, placeholder=" …")
        title = {"text": self.title, "subtitle": [isolated(line) for line in about]}
        whole = figure.spec | {
            "layer": [*figure.layers, *standing_alone.legend(figure.legend)],
            "resolve": {"scale": {"color": "independent", "shape": "independent"}},
            "title": title
            | {"anchor": "start", "fontSize": 16, "subtitleFontSize": 13, "offset": 14},
            "width": max(standing_alone.WIDTH, figure.least_width),
            "padding": 12,
        }
        return standing_alone.in_black(whole) | {"data": {"values": records}}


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
