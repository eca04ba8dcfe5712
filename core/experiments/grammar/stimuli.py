"""The items of a grammar run: a built-in suite's, or the user's."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from ... import languages
from ...base.errors import NoDataError, quoted
from ...base.sampling import shuffled
from ...data import userdata
from ...data.corpora import suites
from ...data.corpora.suites import SUITES, Item
from ...data.userdata import Data, stimuli
from ...data.userdata.pairing import as_pairs
from ...data.userdata.rows import Row
from ...results.record import Request
from ...results.result import Result
from ...text.findings import listed

PHENOMENON, PARADIGM, CONTROL = "phenomenon", "paradigm", "control"
# What a user's file may call them. The later names are BLiMP's and RuBLiMP's.
_COLUMNS = {
    PHENOMENON: (PHENOMENON, "linguistics_term"),
    PARADIGM: (PARADIGM, "uid", "pid", "construction", "condition"),
}


def available(language: languages.Language) -> list[str]:
    return [name for name, suite in SUITES.items() if suite.lang == language.code]


def built_in(request: Request) -> list[Item]:
    language = languages.get(request.lang)
    if not request.dataset:
        others = listed(list(dict.fromkeys(suite.lang for suite in SUITES.values())), "or")
        raise NoDataError(
            f"There is no grammar suite for {language.name}. Use --lang {others}, or give your own "
            "pairs with --data."
        )
    if request.dataset not in available(language):
        raise NoDataError(
            f"The suite {quoted(request.dataset)} is not in {language.name}. "
            f"Use --lang {SUITES[request.dataset].lang}."
        )
    return suites.read(request.dataset)


def sample(items: Sequence[Item], limit: int | None) -> list[Item]:
    """Of each paradigm. A smaller sample is part of a larger one."""
    paradigms: dict[str, list[Item]] = {}
    for item in shuffled(items, lambda item: item.unit):
        paradigms.setdefault(item.paradigm, []).append(item)
    return [item for own in paradigms.values() for item in own[:limit]]


def reshape(data: Data) -> Data:
    """Into a row for each pair, or for each item of a suite with predictions."""
    if not (data.suite and data.suite.predictions):
        return as_pairs(data)
    items = suites.with_predictions(data.suite, data.dataset, data.dataset)
    rows = [
        Row(place, {"item": item.id.removeprefix(f"{data.dataset}."), "sentence": item.good})
        for place, item in enumerate(items, 1)
    ]
    several = ["Only its first prediction is tested."] if data.suite.predictions[1:] else []
    return replace(data, rows=rows, region_column=None, remarks=several)


def of_file(data: Data, left_out: dict[str, str]) -> list[Item]:
    """A file that names no phenomena is one, and so is a paradigm that has none."""
    if data.suite and data.suite.predictions:
        items = suites.with_predictions(data.suite, data.dataset, data.dataset)
        return [replace(x, id=id_, unit=id_) for id_, x in zip(data.ids, items, strict=False)]
    places = {id_: index for index, id_ in enumerate(data.ids)}
    found = []
    for pair in stimuli.pairs(data, left_out):
        cells = {**data.rows[places[pair.id]].cells, **data.labels(places[pair.id])}
        phenomenon, paradigm = (
            next(filter(None, map(cells.get, names)), "") for names in _COLUMNS.values()
        )
        names = phenomenon or paradigm or data.dataset, paradigm or phenomenon or data.dataset
        found.append(Item(pair.id, pair.unit, *names, pair.good, pair.bad))
    return _with_distinct_paradigms(found)


def _with_distinct_paradigms(items: Sequence[Item]) -> list[Item]:
    """A name such as "short" may be used under several phenomena, for different paradigms."""
    under: dict[str, set[str]] = {}
    for item in items:
        under.setdefault(item.paradigm, set()).add(item.phenomenon)
    return [
        replace(x, paradigm=f"{x.phenomenon}: {x.paradigm}") if len(under[x.paradigm]) > 1 else x
        for x in items
    ]


def of_run(run: Result, paradigms: Sequence[str]) -> dict[str, Item]:
    """By id. A run keeps no sentence of a built-in suite, so they are read from the suite."""
    request = run.request
    if request.data:
        data = userdata.read(request.data, run.data, request.lang, request.sheet, request.layout)
        return {item.id: item for item in of_file(reshape(data), {})}
    return {item.id: item for item in suites.read(request.dataset or "", paradigms)}


def preview(data: Data, _language: languages.Language) -> pd.DataFrame:
    left_out: dict[str, str] = {}
    read = {item.id: f"{item.good} / {item.bad}" for item in of_file(data, left_out)}
    read |= {id_: f"(skipped: {why})" for id_, why in left_out.items()}
    return pd.DataFrame(read.items(), columns=["item", "read as"])
