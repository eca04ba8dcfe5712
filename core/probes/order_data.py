"""The sentences that word-order probes train and are tested on."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..corpora import sentences
from ..corpora.sentences import Sentence
from ..errors import LayerwiseError, SentenceError
from ..languages import Language
from ..sampling import draw, shuffled
from ..text.swaps import spaced_tokens, swappable_pairs
from ..text.words import lexical_words
from .examples import Source, Splits, make_splits

if TYPE_CHECKING:
    from ..engine.vocabulary import Vocabulary

_OTHER_GENRES = ("flores", "pud")
# Tatoeba is large and repetitive. This much of it teaches a probe short sentences.
_TATOEBA = {"test": 1000, "dev": 400, "train": 4000}


def order_splits(
    language: Language,
    vocabulary: "Vocabulary",
    protocol: str = "default",
    limit: int | None = None,
) -> Splits:
    """NTREX is never trained on. A parallel sentence falls in the same split in every language."""
    require_text(language)
    parts: dict[str, list[Sentence]] = {"train": [], "dev": []}
    tests = {"ntrex": sentences.read("ntrex", language)}
    for corpus in language.probe_text:
        if corpus == "tatoeba":
            split = by_family(sentences.read(corpus, language), test=0.15, dev=0.08)
            split = {name: sample(split[name], size) for name, size in _TATOEBA.items()}
            tests[corpus] = split["test"]
        else:
            split = by_family(sentences.read(corpus, language), test=0, dev=0.07)
        for name, part in parts.items():
            part += split[name]
    for corpus in _OTHER_GENRES:
        if corpus not in language.probe_text and (found := sentences.read(corpus, language)):
            tests[corpus] = found

    def prepare(sentence: Sentence) -> Source:
        if protocol == "paper":
            tokens = spaced_tokens(sentence.text)
            text, pairs = " ".join(tokens), list(range(len(tokens) - 1))
        else:
            text = sentence.text
            pairs = swappable_pairs(text, lexical_words(text))
        return checked(Source(sentence.id, text, tuple(pairs)), vocabulary)

    if protocol == "paper":
        tests = {"ntrex": tests["ntrex"]}
    return make_splits(parts["train"], parts["dev"], tests, prepare, limit)


def require_text(language: Language) -> None:
    if not language.probe_text:
        raise LayerwiseError(
            f"There is no text to train a word-order probe on for {language.name}. "
            "Use the language en, ru, ko, he or it."
        )


def by_family(corpus: Iterable[Sentence], test: float, dev: float) -> dict[str, list[Sentence]]:
    split: dict[str, list[Sentence]] = {"test": [], "dev": [], "train": []}
    for sentence in corpus:
        lot = draw("split", sentence.family)
        split["test" if lot < test else "dev" if lot < test + dev else "train"].append(sentence)
    return split


def sample(corpus: Iterable[Sentence], size: int) -> list[Sentence]:
    return shuffled(corpus, lambda sentence: ("sample", sentence.id))[:size]


def checked(source: Source, vocabulary: "Vocabulary") -> Source:
    if not source.pairs:
        raise SentenceError(source.id, "no pair to swap")
    # A swap can change how the two words split, so the intact sentence needs room to spare.
    if len(vocabulary.encode(source.text).ids) > vocabulary.max_length - 8:
        raise SentenceError(source.id, "too long for the model")
    return source
