"""The pairs of an agreement run: a built-in set's, a treebank's, or the user's."""

import pandas as pd

from ... import languages
from ...base.errors import LayerwiseError, quoted
from ...data.corpora import minimal_pairs
from ...data.corpora.minimal_pairs import ALL, Pair
from ...data.userdata import Data, stimuli
from ...results.declaration import Option
from ...results.record import Request

FEATURE = Option(
    "feature",
    "Feature",
    "keeps a treebank's items of one feature.",
    {
        ALL: "All features",
        "number": "Number",
        "gender": "Gender",
        "person": "Person",
        "case": "Case",
    },
    ALL,
)


def of_file(
    data: Data, language: languages.Language, left_out: dict[str, str], feature: str = ALL
) -> list[Pair]:
    if data.trees:
        return minimal_pairs.from_trees(data.trees, language, quoted(data.name), feature)
    _refuse_feature(feature, data.name, "give a CoNLL-U file")
    return stimuli.pairs(data, left_out)


def built_in(request: Request) -> list[Pair]:
    language, feature = languages.get(request.lang), str(FEATURE.of(request))
    if request.dataset and request.dataset != "ud":
        _refuse_feature(feature, request.dataset, "use --dataset ud")
    return minimal_pairs.read(request.dataset, language, request.protocol, feature)


def _refuse_feature(feature: str, source: str, remedy: str) -> None:
    if feature != ALL:
        raise LayerwiseError(
            f"--feature {feature} picks among a treebank's items, and {quoted(source)} is not a "
            f"treebank. Leave it out, or {remedy}."
        )


def as_typed(pair: Pair) -> str:
    return str(pair.slot) if pair.slot else f"whole sentences: {pair.good} / {pair.bad}"


def preview(data: Data, language: languages.Language) -> pd.DataFrame:
    left_out: dict[str, str] = {}
    pairs = of_file(data, language, left_out)
    rows = [{"item": p.id, **p.notes, "read as": as_typed(p), **p.groups} for p in pairs]
    skipped = [{"item": id_, "read as": f"(skipped: {why})"} for id_, why in left_out.items()]
    return pd.DataFrame([*rows, *skipped])
