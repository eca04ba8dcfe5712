"""Plain sentences. Parallel corpora give a sentence the same id in every language."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from ... import languages
from ...languages import Language
from ...text.words import lexical_words, normalise
from . import files

ATLAS = "ntrex-atlas"  # the data set of NTREX sentences that all of its languages can use

_OPUS = "Helsinki-NLP/OPUS-MT-testsets/testsets"
_NTREX = "MicrosoftTranslator/NTREX"


class Sentence(NamedTuple):
    id: str
    text: str
    # Sentences that must stay on one side of a split: a document, or near-duplicates.
    family: str


def read(corpus: str, language: Language) -> list[Sentence]:
    """A corpus in one language, or nothing if it does not have that language."""
    return _READERS[corpus](language) if language.code3 else []


def _lines(corpus: str, pattern: str) -> list[Sentence]:
    texts = [line for name in files.find(pattern) for line in files.read_lines(name)]
    return [Sentence(f"{corpus}:{n}", normalise(t), f"{corpus}:{n}") for n, t in enumerate(texts)]


def _ntrex(language: Language) -> list[Sentence]:
    sentences = _lines("ntrex", f"{_NTREX}/NTREX-128/*.{language.code3}.txt")
    documents = files.read_lines(f"{_NTREX}/DOCUMENT_IDS.tsv")
    return [s._replace(family=d) for s, d in zip(sentences, documents, strict=False)]


def _tatoeba(language: Language) -> list[Sentence]:
    # English is the other side of every Tatoeba set. It takes Russian's, to be parallel with it.
    pair = f"{_OPUS}/eng-{'rus' if language.code == 'en' else language.code3}/tatoeba-*"
    sentences = _lines("tatoeba", f"{pair}.{language.code3}")
    english = _lines("tatoeba", f"{pair}.eng")
    # Tatoeba's near-duplicates ("Tom is hungry", "I'm hungry") mostly share their longest word.
    longest = (max((w.text for w in lexical_words(s.text)), key=len, default="") for s in english)
    return [s._replace(family=word.lower()) for s, word in zip(sentences, longest, strict=True)]


def _treebanks(corpus: str, pattern: str) -> list[Sentence]:
    sentences = []
    for name in files.find(pattern):
        stem = "" if corpus == "pud" else PurePosixPath(name).stem + ":"
        for line in files.read_lines(name):
            if line.startswith("# sent_id = "):
                id_ = f"{corpus}:{stem}{line.partition(' = ')[2]}"
            elif line.startswith("# text = "):
                sentences.append(Sentence(id_, normalise(line.partition(" = ")[2]), id_))
    return sentences


def pud_pattern(language: Language) -> str:
    return f"UniversalDependencies/*-PUD/{language.code}_*.conllu"


def treebank_pattern(language: Language) -> str:
    return f"UniversalDependencies/*/{language.code}_*.conllu"


_READERS: dict[str, Callable[[Language], list[Sentence]]] = {
    "ntrex": _ntrex,
    "tatoeba": _tatoeba,
    "wmt": lambda language: _lines("wmt", f"{_OPUS}/eng-rus/newstest*.{language.code3}"),
    "flores": lambda language: _lines("flores", f"{_OPUS}/flores*/{language.code3}.devtest"),
    "pud": lambda language: _treebanks("pud", pud_pattern(language)),
    "ud": lambda language: _treebanks("ud", treebank_pattern(language)),
}


def atlas_languages() -> list[Language]:
    """The languages of NTREX, whose sentences are parallel."""
    known = languages.known().values()
    return [x for x in known if x.code3 and files.find(f"*/NTREX-128/*.{x.code3}.txt")]
