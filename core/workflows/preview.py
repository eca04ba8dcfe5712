"""How an experiment will read the first of a file's rows, before any model is loaded."""

from dataclasses import replace

import pandas as pd

from ..data.userdata import Data
from ..data.userdata.data import unclashed
from ..languages import Language
from ..results.declaration import Experiment

ROWS = 200
_CHARACTERS = 1000  # of a row


def preview(data: Data, experiment: Experiment, language: Language) -> tuple[pd.DataFrame, int]:
    """line, `read as` and the groups; and how many items there are in all."""
    if data.kind in experiment.inputs.made_for and data.trees and experiment.preview:
        # Its items are built from the trees.
        built = experiment.preview(data, language).drop(columns="item")
        return built.head(ROWS), len(built)
    top = replace(data, rows=data.rows[:ROWS])
    read = top.sentences()
    if experiment.preview:
        read = dict(experiment.preview(top, language)[["item", "read as"]].to_numpy())
    renamed = unclashed(data.groups, ("line", "read as"))
    rows = [
        {"line": row.line, "read as": read.get(id_, "")[:_CHARACTERS] or "(skipped: empty)"}
        | {renamed.get(name, name): label for name, label in data.labels(index).items()}
        for index, (id_, row) in enumerate(zip(top.ids, top.rows, strict=True))
    ]
    return pd.DataFrame(rows), len(data.rows)
