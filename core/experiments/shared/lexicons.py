"""A language's morphology: its own analyser, or a lexicon from the treebanks that are to hand."""

from dataclasses import replace

from cachetools import LRUCache

from ...base import store
from ...base.errors import CorpusError
from ...data import userdata
from ...data.corpora import files
from ...data.corpora.sentences import treebank_pattern
from ...data.treebanks import lexicon, trees
from ...data.userdata import Data
from ...languages import Language, Morphology
from ...languages.morphology import Lexicon
from ...results import storage
from ...results.result import Result

_held: LRUCache[str, Lexicon] = LRUCache(8)


def morphology(language: Language, data: Data | None = None) -> Morphology:
    """From `data` and the pinned treebanks or, where there are none, those of the user's runs."""
    if language.morphology.inflects:
        return language.morphology
    pinned = files.find(treebank_pattern(language))
    runs = _runs(language)
    given = {data.checksum: data} if data and data.trees else {}
    key = store.key("lexicon", [files.manifest()[name] for name in pinned], sorted({*runs, *given}))

    def build() -> Lexicon:
        kept = {sum_: userdata.read(run.request.data or "", run.data) for sum_, run in runs.items()}
        own = [tree for _, file in sorted((kept | given).items()) for tree in file.trees]
        return lexicon.build(trees.read(treebank_pattern(language)) + own)

    found = _held.get(key) or _held.setdefault(key, store.remember(key, Lexicon, build))
    files.record(pinned)
    return replace(language.morphology, lexicon=found)


def morphology_to_hand(language: Language) -> Morphology:
    """For what can do without a treebank that does not download."""
    try:
        return morphology(language)
    except CorpusError:
        return language.morphology


def own_treebanks(language: Language) -> list[str]:
    """The checksums of the user's, which an answer that uses the morphology depends on."""
    return sorted(_runs(language))


def has_words(language: Language) -> bool:
    """Whether there is anything to tell gendered words by."""
    sources = files.find(treebank_pattern(language)) or own_treebanks(language)
    return language.morphology.inflects or bool(sources)


def _runs(language: Language) -> dict[str, Result]:
    if language.morphology.inflects or files.find(treebank_pattern(language)):
        return {}
    return {
        run.record.checksums[run.request.data]: run
        for run in storage.own()
        if run.request.data
        and run.request.lang == language.code
        and str(run.record.settings.get("data read as")).startswith(userdata.TREEBANK)
    }
