"""Parts of speech, word forms and trees."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from layerwise.core import languages, learnt_layers
from layerwise.core.data.treebanks.surface import FEATURES, POS
from layerwise.core.experiments.syntax import names, views
from layerwise.core.experiments.syntax.corpus import EVERY_TREEBANK
from layerwise.core.results import choosing

from .common import Row, name

_KINDS = (POS, *FEATURES, names.TREE)


def syntax_best() -> Iterator[Row]:
    for run in choosing.shipped("syntax", dataset=None):
        for row in learnt_layers(run).to_dict("records"):
            if row["kind"] in (POS, names.TREE):
                yield {
                    "Run": name(run),
                    "Probe": names.title(row["kind"]),
                    "Score": f"{row['value']:.3f} ({row['low']:.3f}–{row['high']:.3f})",
                    "Best layer": row["best layer"],
                    "Learnt at": _learnt(row),
                    "Layer 0": row["layer 0"],
                    "Control task": row["control"],
                    "Untrained": row["untrained"],
                    "Chain": "" if pd.isna(row["chain"]) else row["chain"],
                }


def syntax_learnt() -> Iterator[Row]:
    runs = views.atlas_runs()
    for lang in dict.fromkeys(
        ["en", "ru", "ko", *sorted(runs, key=lambda x: languages.get(x).name)]
    ):
        rows = {row["kind"]: row for row in learnt_layers(runs[lang]).to_dict("records")}
        cells = {names.title(kind): _learnt(rows[kind]) if kind in rows else "" for kind in _KINDS}
        yield {"Language": languages.get(lang).name, **cells}


def syntax_russian() -> Iterator[Row]:
    for row in views.russian_against_english().table.to_dict("records"):
        later = f"{row['value']:+.1f} ({row['low']:+.1f} to {row['high']:+.1f})"
        yield {"Probe": row["series"], "Russian minus English, in layers": later}


def syntax_one_probe() -> Iterator[Row]:
    (run,) = choosing.shipped("syntax", dataset=EVERY_TREEBANK)
    for row in views.by_language(run).table.drop(columns="layer").to_dict("records"):
        yield {str(column).capitalize(): value for column, value in row.items()}


def _learnt(row: Any) -> str:
    if pd.isna(row["learnt"]):
        return "no gain"
    return f"{row['learnt']:.1f} ({row['learnt_low']:.1f}–{row['learnt_high']:.1f})"
