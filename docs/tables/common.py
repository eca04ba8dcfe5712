"""Finding shipped runs and their curves."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict

import pandas as pd

from layerwise.core import languages, stored_runs
from layerwise.core.base.model_names import label
from layerwise.core.data.corpora.sentences import ATLAS
from layerwise.core.results.published import published
from layerwise.core.results.result import Result
from layerwise.core.results.table import select

Row = Mapping[str, object]


def runs(experiment: str, **wanted: object) -> list[Result]:
    """The shipped ones, with the raw readout and outside the atlas unless `wanted` says so."""
    asked = {"lens": "raw", **wanted}.items()
    found = [
        r
        for r in stored_runs(experiment)
        if r.shipped and not _stands_apart(r) and asked <= asdict(r.request).items()
    ]
    return sorted(found, key=lambda r: ["en", "ru", "ko", "he", "it"].index(r.request.lang))


def _stands_apart(run: Result) -> bool:
    return run.request.dataset == ATLAS or run.mixes_languages or bool(run.request.more)


def name(run: Result) -> str:
    return f"{languages.get(run.request.lang).name}, {label(run.request.model)}"


def curve(run: Result, **wanted: object) -> "pd.Series[float]":
    return select(run.table, **{"group": "", "metric": "accuracy", **wanted}).set_index("layer")[
        "value"
    ]


def theirs(experiment: str, **wanted: object) -> "pd.Series[float]":
    return select(published(), experiment=experiment, **wanted).set_index("layer")["value"]


def by_layer(curves: Mapping[str, "pd.Series[float]"]) -> Iterator[Row]:
    for title, values in curves.items():
        yield {"Layer": title, **{str(layer): values[layer] for layer in range(1, 13)}}
