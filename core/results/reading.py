"""Every result as one long table. Loads no model."""

import warnings

import pandas as pd

from ..errors import LayerwiseError
from ..options import check_choice
from . import storage
from .published import published
from .record import EXPERIMENTS
from .table import select


def read_results(experiment: str | None = None) -> pd.DataFrame:
    """Shipped runs, the user's own and the paper's figures, told apart by the column `run`."""
    if experiment is not None:
        check_choice("Experiment", experiment, EXPERIMENTS)
    paper = select(published(), experiment=experiment or list(EXPERIMENTS))
    tables = []
    for run in storage.stored(experiment):
        try:
            tables.append(run.table)
        except LayerwiseError as error:
            warnings.warn(str(error), stacklevel=2)
    table = pd.concat([*tables, paper], ignore_index=True)
    return table.astype(dict.fromkeys(["layer", "n", "skipped"], "Int64"))
