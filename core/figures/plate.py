"""A figure for a paper: a panel for each view, one legend, and no title, since it has a caption."""

import html
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from ..base.choices import check_choice
from ..base.errors import LayerwiseError, quoted
from ..text.findings import Finding, joined
from . import standing_alone
from .base import Spec
from .view import View

if TYPE_CHECKING:
    import altair

_WIDTH, _HEIGHT, _LETTER = 300, 210, 7  # in pixels
# Points to a pixel: a panel fits a column, with letters of 8.5 points. The page is 18 cm wide.
_SCALE, _PAGE = 0.65, 510
_LOOK = {
    "font": "Helvetica, Arial, sans-serif",
    "axis": {"labelFontSize": 13, "titleFontSize": 13, "titleFontWeight": "normal"}
    | {"gridColor": "#e8e8e8", "domainColor": "#444", "tickColor": "#444"},
    "title": {"fontSize": 14, "anchor": "start", "frame": "group", "limit": _WIDTH},
    "view": {"stroke": None},
}


@dataclass(frozen=True, repr=False)
class Plate:
    """It has `table`, `finding`, `caption`, `chart()` and `save("figure.pdf")`."""

    views: Sequence[View]  # each is `about` what names its panel
    caption: str

    @property
    def table(self) -> pd.DataFrame:
        return pd.concat([view.table for view in self.views], ignore_index=True)

    @property
    def finding(self) -> Finding:
        named = ((Finding("{}.", view.about), x) for view in self.views for x in view.findings)
        return joined(map(joined, named), "\n")

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for view in self.views for note in view.notes))

    @property
    def file_name(self) -> str:
        about = " ".join(view.about for view in self.views)
        return View(self.views[0].title, about, self.table).file_name

    def chart(self) -> "altair.VConcatChart":
        import altair

        return altair.VConcatChart.from_dict(self._spec())

    def svg(self) -> str:
        return standing_alone.shrunk(standing_alone.svg(self._spec()), _SCALE, _PAGE)

    def files(self) -> dict[str, Callable[[], bytes]]:
        """What makes it in each format."""
        return {
            "pdf": lambda: standing_alone.pdf(self.svg()),
            "svg": lambda: self.svg().encode(),
            "png": lambda: standing_alone.png(self._spec(), scale=4),
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """As PDF, SVG or PNG, by the end of the file's name."""
        file = Path(path).expanduser()
        check_choice("The file ending", ending := file.suffix[1:].lower(), self.files())
        try:
            file.write_bytes(self.files()[ending]())
        except OSError as error:
            raise LayerwiseError(
                f"The figure cannot be written to {quoted(path)} ({error.strerror}). Choose "
                "another place."
            ) from error

    def __repr__(self) -> str:
        return f"<Figure: {self.caption}>"

    def _repr_html_(self) -> str:
        return f"{self.svg()}<p>{html.escape(self.caption)}</p>"

    def _spec(self) -> Spec:
        figures = [(view.about, view.figure) for view in self.views if view.figure]
        width = max(_WIDTH, *(figure.least_width - 50 for _, figure in figures))
        panels = [
            standing_alone.in_black({"layer": figure.layers, "width": width, "height": _HEIGHT})
            | {"title": about, "data": {"values": standing_alone.records(figure)}}
            for about, figure in figures
        ]
        in_a_row = min(len(panels), 2 if width < 1.5 * _WIDTH else 1)
        keys = list(dict.fromkeys(key for _, figure in figures for key in figure.legend))
        longest = _LETTER * max(len(key.label) for key in keys) + 30
        (legend,) = standing_alone.legend(keys, max(in_a_row * (width + 40) // longest, 1))
        return {
            "vconcat": [
                {"concat": panels, "columns": in_a_row, "spacing": 24},
                legend | {"width": 1, "height": 1},
            ],
            "resolve": {"scale": {"color": "independent", "shape": "independent"}},
            "spacing": 0,
            "padding": 4,
            "config": _LOOK | {"legend": {"offset": 8}},
        }
