"""The map of grammar."""

from collections.abc import Iterator, Mapping

import pandas as pd

from layerwise.core import grammar_map, languages
from layerwise.core.experiments.grammar import published, shipped_runs
from layerwise.core.experiments.grammar.mapping import GrammarMap

from .common import Row

_BLIMP = ("blimp", "default")


def grammar_overall() -> Iterator[Row]:
    for row in published.overall(shipped_runs()).table.to_dict("records"):
        yield {
            "Suite": row["suite"],
            "Model": row["model"],
            "Start token": row["start token"],
            "Items": f"{row['n']:,}",
            "Accuracy": f"{row['ours']:.3f} ({row['low']:.3f}–{row['high']:.3f})",
            "*Published*": "" if pd.isna(row["published"]) else f"*{row['published']}*",
        }


def grammar_blimp() -> Iterator[Row]:
    runs = (x for x in shipped_runs() if (x.request.dataset, x.request.protocol) == _BLIMP)
    return _acquired(
        {
            f"{run.model_label}, {readout}": grammar_map(run, readout=readout)
            for run in runs
            for readout in sorted(run.table["readout"].unique(), reverse=True)
        }
    )


def grammar_languages() -> Iterator[Row]:
    runs = (run for run in shipped_runs() if run.request.lang != "en")
    return _acquired({languages.get(run.request.lang).name: grammar_map(run) for run in runs})


def _acquired(maps: Mapping[str, GrammarMap]) -> Iterator[Row]:
    """A column for each map."""
    rows: dict[str, dict[str, str]] = {}
    for column, shown in maps.items():
        for row in shown.acquired.to_dict("records"):
            layer, low, high = (row[f"acquired{end}"] for end in ("", "_low", "_high"))
            said = row["verdict"] if pd.isna(layer) else f"{layer:.1f} ({low:.1f}–{high:.1f})"
            rows.setdefault(row["series"], dict.fromkeys(maps, ""))[column] = said
    return ({"Phenomenon": name, **cells} for name, cells in rows.items())
