"""A run as one HTML file that needs nothing else: its figures, its method and its provenance."""

import shlex
from pathlib import Path

import msgspec

from .figures import runs
from .results import comparison, storage
from .results.result import Result

_MOST_SKIPPED = 500
_MOST_BREAKDOWNS = 12


def report(run: Result | str) -> str:
    import jinja2
    from markdown_it import MarkdownIt

    result = storage.named(run) if isinstance(run, str) else run
    curves = comparison.curves(result)
    views = [(curve, "") for curve in curves]
    views[1:1] = [(curves[0], by) for by in runs.groupings(result, curves[0])[:_MOST_BREAKDOWNS]]
    sections = [
        {
            "heading": runs.describe(curve) + f", by {by}" * bool(by),
            "svg": runs.figure(rows, curve["metric"]).svg(),
            "rows": rows.astype({"layer": "Int64"}).to_dict("records"),
        }
        for curve, by in views
        if len(rows := runs.grouped(result, curve, by))
    ]
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    template: jinja2.Template = jinja2.Template(source, autoescape=True)
    return template.render(
        run=result,
        sections=sections,
        method=MarkdownIt().render(result.method),
        command=shlex.join(result.request.command()),
        record=msgspec.json.format(msgspec.json.encode(result.record)).decode(),
        skipped=result.skipped_rows.head(_MOST_SKIPPED).drop(columns="item"),
    )
