"""Figures printed in Otmakhova, Verspoor and Lau (2022). Their protocol is always `published`."""

from functools import cache
from pathlib import Path

import pandas as pd

from .table import COLUMNS


@cache
def published() -> pd.DataFrame:
    """The result columns, and `run`, which names the paper's table."""
    curves = pd.read_csv(Path(__file__).with_name("published.csv"), dtype={"values": str})
    table = curves.assign(value=curves["values"].str.split()).explode("value")
    table = table.assign(
        value=table["value"].astype(float),
        layer=table["first_layer"] + table.groupby(level=0).cumcount(),
        protocol="published",
        group="",
        run="Otmakhova et al., " + table["source"],
    )
    return table.reindex(columns=[*COLUMNS, "run"]).reset_index(drop=True)
