"""Plain sentences. Parallel corpora give a sentence the same id in every language."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from ... import languages
from ...languages import Language
from ...text.words import lexical_words, normalise
from . import files

ATLAS = "ntrex-atlas"  # the data set of NTREX sentences that all of its languages can use
EVERYDAY = "everyday"  # Tatoeba and some NTREX, in those of its languages that have no other text

_OPUS = "Helsinki-NLP/OPUS-MT-testsets/testsets"
_NTREX = "MicrosoftTranslator/NTREX"
_TATOEBA_CODES = {"arb": "ara", "fil": "tgl"}  # where they are not NTREX's
_STEM = 5  # letters that a word's forms mostly share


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
    english = _lines("tatoeba", f"{pair}.eng")
    sentences = _lines("tatoeba", f"{pair}.{language.code3}") if english else []
    return [s._replace(family=_longest_word(x)) for s, x in zip(sentences, english, strict=True)]


def _tatoeba_alone(language: Language) -> list[Sentence]:
    """Most languages' Tatoeba is pinned without its English side."""
    code = _TATOEBA_CODES.get(language.code3, language.code3)
    sentences = _lines("tatoeba", f"{_OPUS}/*/tatoeba-*.{code}")
    return [s._replace(family=_longest_word(s)[:_STEM]) for s in sentences]


def _longest_word(sentence: Sentence) -> str:
    """Tatoeba's near-duplicates ("Tom is hungry", "I'm hungry") mostly share it."""
    return max((w.text for w in lexical_words(sentence.text)), key=len, default="").lower()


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
    """What a language's lexicon and its test items come from: its PUD, or else all that it has."""
    pud = pud_pattern(language)
    return pud if files.find(pud) else f"UniversalDependencies/*/{language.code}_*.conllu"


_READERS: dict[str, Callable[[Language], list[Sentence]]] = {
    "ntrex": _ntrex,
    "tatoeba": _tatoeba,
    "tatoeba alone": _tatoeba_alone,
    "wmt": lambda language: _lines("wmt", f"{_OPUS}/eng-rus/newstest*.{language.code3}"),
    "flores": lambda language: _lines("flores", f"{_OPUS}/flores*/{language.code3}.devtest"),
    "pud": lambda language: _treebanks("pud", pud_pattern(language)),
    "ud": lambda language: _treebanks("ud", treebank_pattern(language)),
}


def atlas_languages() -> list[Language]:
    """The languages of NTREX, whose sentences are parallel."""
    known = languages.known().values()
    return [x for x in known if x.code3 and files.find(f"*/NTREX-128/*.{x.code3}.txt")]
