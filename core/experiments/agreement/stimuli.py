"""The pairs of an agreement run: a built-in set's, a treebank's, or the user's."""

import pandas as pd

from ... import languages
from ...base.errors import quoted
from ...data.corpora import minimal_pairs
from ...data.corpora.minimal_pairs import Pair
from ...data.userdata import Data, stimuli
from ...results.record import Request


def of_file(data: Data, left_out: dict[str, str]) -> list[Pair]:
    if data.trees:
        return minimal_pairs.from_trees(data.trees, quoted(data.name))
    return stimuli.pairs(data, left_out)


def built_in(request: Request) -> list[Pair]:
    return minimal_pairs.read(request.dataset, languages.get(request.lang), request.protocol)


def as_typed(pair: Pair) -> str:
    return str(pair.slot) if pair.slot else f"whole sentences: {pair.good} / {pair.bad}"


def preview(data: Data, _language: languages.Language) -> pd.DataFrame:
    left_out: dict[str, str] = {}
    pairs = of_file(data, left_out)
    rows = [{"item": p.id, **p.notes, "read as": as_typed(p), **p.groups} for p in pairs]
    skipped = [{"item": id_, "read as": f"(skipped: {why})"} for id_, why in left_out.items()]
    return pd.DataFrame([*rows, *skipped])
