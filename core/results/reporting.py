"""A run as one HTML file that needs nothing else: its views, its method and its provenance."""

from pathlib import Path

import msgspec

from . import storage, views
from .result import Result

_MOST_SKIPPED = 500
_SHOWN_ELSEWHERE = ["experiment", "model", "lang", "protocol", "group", "by", "level", "run"]


def report(run: Result | str) -> str:
    """A run, or a run's name, as HTML with every finding, chart and number."""
    import jinja2
    from markdown_it import MarkdownIt

    result = storage.named(run) if isinstance(run, str) else run
    sections = [
        (view, view.table.drop(columns=_SHOWN_ELSEWHERE, errors="ignore").dropna(axis=1, how="all"))
        for view in views.every_view(result)
        if len(view.table)
    ]
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    template: jinja2.Template = jinja2.Template(source, autoescape=True)
    return template.render(
        run=result,
        sections=sections,
        method=MarkdownIt().render(result.experiment.method),
        record=msgspec.json.format(msgspec.json.encode(result.record)).decode(),
        skipped=result.skipped_rows.head(_MOST_SKIPPED).drop(columns="item"),
    )
