"""Figures printed in papers. Their protocol is always `published`."""

from functools import cache
from pathlib import Path

import pandas as pd

from ..base.model_names import label
from ..figures.curves import Line
from .table import COLUMNS, select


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


def paper_lines(name: str, colour: str | None, **wanted: object) -> list[Line]:
    """The paper's figure for each of its models, labelled as the paper's."""
    return [
        Line(f"the paper's figure: {name} · {label(str(model))}", rows, colour, dashed=True)
        for model, rows in select(published(), **wanted).groupby("model")
    ]
