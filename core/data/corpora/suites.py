"""The test suites of grammar. A suite has phenomena, and each of those has paradigms."""

import csv
import io
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple

import regex

from ...base.errors import DataError, quoted
from ...text import predictions
from ...text.joining import join
from ...text.words import normalise
from .. import syntaxgym
from . import files

_NOT_IN_THE_PUBLISHED_MEAN = ("fgd-embed3", "fgd-embed4", "nn-nv-rpl")
_SYNTAXGYM_PHENOMENA = {  # by a paradigm's first word
    "center": "center_embedding",
    "cleft": "clefts",
    "fgd": "filler_gap_dependency",
    "mvrr": "garden_paths",
    "npi": "npi_licensing",
    "npz": "garden_paths",
    "number": "subject_verb_agreement",
    "reflexive": "anaphor_agreement",
    "subordination": "subordination",
}


@dataclass(frozen=True)
class Item:
    """A good sentence and a bad one, or a prediction over the regions of several."""

    id: str
    unit: str
    phenomenon: str
    paradigm: str
    good: str  # of a prediction, these two are the sentences that it compares first
    bad: str
    is_control: bool = False  # whether it tests no grammar, and stays out of the means
    formula: str = ""
    conditions: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # regions' texts


class Suite(NamedTuple):
    title: str
    lang: str
    files: str  # a pattern, with one for each paradigm
    read: Callable[[str], Iterator[Item]]  # a file


def read(name: str, paradigms: Sequence[str] = ("*",)) -> list[Item]:
    """Only the files of the paradigms that match a pattern are fetched."""
    suite = SUITES[name]
    return [
        item
        for file in files.find(suite.files)
        if any(fnmatchcase(_paradigm(file), pattern) for pattern in paradigms)
        for item in suite.read(file)
    ]


def with_predictions(suite: syntaxgym.Suite, phenomenon: str, paradigm: str) -> Iterator[Item]:
    prediction = predictions.parse(formula := suite.formula(paradigm))
    for item in suite.items:
        texts, id_ = item.texts(), f"{paradigm}.{item.item_number}"
        for region, condition in prediction.places:
            if condition not in texts or region not in (
                *texts[condition],
                predictions.EVERY_REGION,
            ):
                raise DataError(
                    f"Item {quoted(item.item_number)} of {quoted(paradigm)} has no region {region} "
                    f"in a condition {quoted(condition)}, which its prediction names. Add it."
                )
        good, bad = (join(texts[condition].values())[0] for condition in prediction.contrast)
        yield Item(id_, id_, phenomenon, paradigm, good, bad, formula=formula, conditions=texts)


def _paradigm(file: str) -> str:
    return PurePosixPath(file).stem.removeprefix("augmented_")


def _pair(file: str, number: object, phenomenon: str, good: str, bad: str) -> Item:
    paradigm = _paradigm(file)
    id_, is_control = f"{paradigm}.{number}", paradigm.startswith("baseline_")
    return Item(id_, id_, phenomenon, paradigm, normalise(good), normalise(bad), is_control)


def _table(file: str, separator: str) -> Iterator[tuple[int, dict[str, str]]]:
    return enumerate(csv.DictReader(io.StringIO(files.read_text(file)), delimiter=separator))


def _as_name(title: str) -> str:
    """Classifier-Noun and WhFronting give classifier_noun and wh_fronting."""
    return "_".join(regex.findall(r"[A-Z]?[a-z]+", title)).lower()


def _blimp(file: str) -> Iterator[Item]:
    for row in map(json.loads, files.read_lines(file)):
        # Its paper counts these two paradigms with argument structure.
        phenomenon = row["linguistics_term"].replace("s-selection", "argument_structure")
        yield _pair(file, row["pairID"], phenomenon, row["sentence_good"], row["sentence_bad"])


def _rublimp(file: str) -> Iterator[Item]:
    for number, row in _table(file, ","):
        sentences = row["source_sentence"], row["target_sentence"]
        yield _pair(file, number, _as_name(row["phenomenon"]), *sentences)


def _turblimp(file: str) -> Iterator[Item]:
    phenomenon = regex.sub("_(di)?transitive", "", _paradigm(file))
    for number, row in _table(file, ";"):
        yield _pair(file, number, phenomenon, row["good_sentence"], row["bad_sentence"])


def _sling(file: str) -> Iterator[Item]:
    folder = _as_name(PurePosixPath(file).parent.name)
    phenomenon = {"anaphor": "anaphor_gender", "plural": "anaphor_number"}.get(folder, folder)
    for number, row in enumerate(map(json.loads, files.read_lines(file))):
        yield _pair(file, number, phenomenon, row["sentence_good"], row["sentence_bad"])


def _syntaxgym(file: str) -> Iterator[Item]:
    if (paradigm := _paradigm(file)) not in _NOT_IN_THE_PUBLISHED_MEAN:
        suite = syntaxgym.as_suite(json.loads(files.read_text(file)), file)
        yield from with_predictions(suite, _SYNTAXGYM_PHENOMENA[paradigm.split("_")[0]], paradigm)


SUITES = {
    "blimp": Suite("BLiMP", "en", "alexwarstadt/blimp/data/*.jsonl", _blimp),
    "rublimp": Suite("RuBLiMP", "ru", "RussianNLP/RuBLiMP/datasets/*.csv", _rublimp),
    "turblimp": Suite("TurBLiMP", "tr", "ezgibasar/TurBLiMP/data/base/*.csv", _turblimp),
    "sling": Suite("SLING", "zh", "Yixiao-Song/SLING_Data_Code/*.jsonl", _sling),
    "syntaxgym": Suite("SyntaxGym", "en", "cpllab/syntactic-generalization/*.json", _syntaxgym),
}
