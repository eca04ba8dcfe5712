"""The treebanks that syntax probes train and are tested on."""

from collections.abc import Iterable
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from ...base.commands import PROGRAM
from ...base.errors import NoDataError
from ...base.sampling import shuffled
from ...data.corpora import files
from ...data.treebanks import trees
from ...data.treebanks.surface import Annotated, annotated
from ...languages import Language

PUD, EVERY_TREEBANK = "pud-atlas", "all"  # the data sets besides a language's own
_OF_PUD = {"test": 300, "dev": 100, "train": 600}  # sentences
_MOST_OF_ONE = 1000  # sentences of a treebank among all, so that their vectors fit in memory
_DEV_SHARE = 0.08


class Splits(NamedTuple):
    dataset: str  # the test set's name
    train: list[Annotated]
    dev: list[Annotated]
    test: list[Annotated]


@cache
def treebanks() -> dict[str, dict[str, list[str]]]:
    """By language, and then by treebank: its pinned files."""
    found: dict[str, dict[str, list[str]]] = {}
    for name in files.find("UniversalDependencies/*.conllu"):
        lang, _, treebank = PurePosixPath(name).name.partition("-")[0].partition("_")
        found.setdefault(lang, {}).setdefault(treebank, []).append(name)
    return found


def data_sets(language: Language) -> list[str]:
    has_pud = "pud" in treebanks().get(language.code, ())
    return [PUD, EVERY_TREEBANK] if has_pud else [EVERY_TREEBANK]


def splits(language: Language, dataset: str | None, limit: int | None = None) -> Splits:
    """`limit` is for each treebank's part of each split."""
    own = treebanks().get(language.code, {})
    if dataset == EVERY_TREEBANK:
        return _every_treebank(limit)
    if not own or (dataset == PUD and "pud" not in own):
        raise NoDataError(
            f"There is no {'PUD ' if own else ''}treebank in {language.name} here. Give one, on "
            f"the page Your data or with: {PROGRAM} run syntax --lang {language.code} --data FILE"
        )
    if dataset == PUD or list(own) == ["pud"]:
        return _joined(PUD, [_of_pud(language.code)], limit)
    tested = _tested(language.code)
    parts = [_to_train(_read(language.code, name)) for name in own if name != tested]
    return _joined(tested, [*parts, Splits("", [], [], _read(language.code, tested))], limit)


def _every_treebank(limit: int | None) -> Splits:
    """No language trains on a translation of another's test sentences."""
    parts = []
    for lang, own in treebanks().items():
        for name in own:
            if name == "pud":
                parts.append(_of_pud(lang))
            else:
                held_out = _OF_PUD["test"] if name == _tested(lang) else 0
                sentences = _read(lang, name)[:_MOST_OF_ONE]
                parts.append(_to_train(sentences[held_out:])._replace(test=sentences[:held_out]))
    return _joined(EVERY_TREEBANK, parts, limit)


def _tested(lang: str) -> str:
    """The treebank that tests a language."""
    return "pud" if "pud" in treebanks()[lang] else min(treebanks()[lang])


def _read(lang: str, treebank: str) -> list[Annotated]:
    """In a fixed random order. PUD's ids and order are the same in every language."""
    parsed = (tree for name in treebanks()[lang][treebank] for tree in trees.read(name))
    named = {f"{treebank}:{tree.id}": tree for tree in parsed}
    return [annotated(named[id_], id_, id_, lang) for id_ in shuffled(named, str)]


def _of_pud(lang: str) -> Splits:
    sentences, dev = _read(lang, "pud"), _OF_PUD["test"]
    train = dev + _OF_PUD["dev"]
    return Splits("", sentences[train:], sentences[dev:train], sentences[:dev])


def _to_train(sentences: list[Annotated]) -> Splits:
    dev = round(_DEV_SHARE * len(sentences))
    return Splits("", sentences[dev:], sentences[:dev], [])


def _joined(dataset: str, parts: Iterable[Splits], limit: int | None) -> Splits:
    whole = Splits(dataset, [], [], [])
    for part in parts:
        for sentences, more in zip(whole[1:], part[1:], strict=True):
            sentences += more[:limit]
    return whole
