"""Every result as one long table. Loads no model."""

import warnings

import pandas as pd

from ..base.errors import LayerwiseError
from . import storage
from .declaration import experiment_named, experiments
from .published import published
from .table import select


def read_results(experiment: str | None = None) -> pd.DataFrame:
    """Shipped runs, the user's own and the paper's figures, told apart by the column `run`."""
    if experiment is not None:
        experiment_named(experiment)
    paper = select(published(), experiment=experiment or list(experiments()))
    tables = []
    for run in storage.stored(experiment):
        try:
            tables.append(run.table)
        except LayerwiseError as error:
            warnings.warn(str(error), stacklevel=2)
    table = pd.concat([*tables, paper], ignore_index=True)
    return table.astype(dict.fromkeys(["layer", "n", "skipped"], "Int64"))
