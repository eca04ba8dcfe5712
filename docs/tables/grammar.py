"""The map of grammar."""

from collections.abc import Iterator

import pandas as pd

from layerwise.core import grammar_map
from layerwise.core.experiments.grammar import published, shipped_runs

from .common import Row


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
    rows: dict[str, dict[str, str]] = {}
    for run in shipped_runs():
        if (run.request.dataset, run.request.protocol) == ("blimp", "default"):
            for readout in sorted(run.table["readout"].unique(), reverse=True):
                for row in grammar_map(run, readout=readout).acquired.to_dict("records"):
                    layer, low, high = (row[f"acquired{end}"] for end in ("", "_low", "_high"))
                    said = (
                        row["verdict"] if pd.isna(layer) else f"{layer:.1f} ({low:.1f}–{high:.1f})"
                    )
                    rows.setdefault(row["series"], {})[f"{run.model_label}, {readout}"] = said
    return ({"Phenomenon": name, **cells} for name, cells in rows.items())
