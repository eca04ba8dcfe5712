"""How an experiment will read the first of a file's rows, before any model is loaded."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from ..corpora import minimal_pairs
from ..corpora.minimal_pairs import Pair
from ..errors import quoted
from ..languages import Language
from ..userdata import Data, stimuli
from ..userdata.data import unclashed
from .gender import stimuli as gender_stimuli

ROWS = 200
_CHARACTERS = 1000  # of a row


def preview(data: Data, experiment: str, language: Language) -> tuple[pd.DataFrame, int]:
    """line, `read as` and the groups; and how many items there are in all."""
    top = replace(data, rows=data.rows[:ROWS])
    left_out: dict[str, str] = {}
    if data.trees and experiment == "agreement":
        pairs = minimal_pairs.from_trees(data.trees, quoted(data.name))
        built = [{**p.notes, "read as": _shown(p), **p.groups} for p in pairs]
        return pd.DataFrame(built[:ROWS]), len(built)
    if data.trees and experiment == "gender":
        found = gender_stimuli.choose(language, data, None, left_out)
        built = [{"line": s.line, "read as": str(s.slot), **s.groups} for s in found]
        return pd.DataFrame(built[:ROWS]), len(built)
    read: Mapping[str, str]
    if experiment == "agreement":
        read = {pair.id: _shown(pair) for pair in stimuli.pairs(top, left_out)}
    elif experiment == "gender":
        read = {s.id: str(s.slot) for s in gender_stimuli.choose(language, top, None, left_out)}
    else:
        read = top.sentences()
    renamed = unclashed(data.groups, ("line", "read as"))
    rows = [
        {"line": row.line, "read as": read.get(id_, "")[:_CHARACTERS] or _skipped(left_out, id_)}
        | {renamed.get(name, name): label for name, label in data.labels(index).items()}
        for index, (id_, row) in enumerate(zip(top.ids, top.rows, strict=True))
    ]
    return pd.DataFrame(rows), len(data.rows)


def _skipped(left_out: Mapping[str, str], id_: str) -> str:
    return f"(skipped: {left_out.get(id_, 'empty')})"


def _shown(pair: Pair) -> str:
    return str(pair.slot) if pair.slot else f"whole sentences: {pair.good} / {pair.bad}"
