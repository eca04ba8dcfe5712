"""Figures printed in the two papers. Their protocol is always `published`."""

from functools import cache
from pathlib import Path

import pandas as pd

from ..engine.checkpoints import ALEPHBERT, ALEPHBERT_GIMMEL, HEBERT, MBERT
from .table import COLUMNS

# Gueta et al., Table 1: layers, Hebrew training text, and vocabulary (for mBERT, its Hebrew part).
HEBREW_MODELS = {
    MBERT: ("12", "Wikipedia", "2.4K"),
    HEBERT: ("12", "OSCAR, Wikipedia", "30K"),
    ALEPHBERT: ("12", "OSCAR, Wikipedia, tweets", "52K"),
    ALEPHBERT_GIMMEL: ("6 or 12", "OSCAR, Wikipedia, tweets", "128K"),
}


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
        run=table["source"],
    )
    return table.reindex(columns=[*COLUMNS, "run"]).reset_index(drop=True)
