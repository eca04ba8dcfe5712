"""The sentences that word-order probes train and are tested on."""

from functools import partial
from typing import TYPE_CHECKING

from ...base import store
from ...base.commands import PROGRAM
from ...base.errors import NoDataError, SentenceError
from ...base.sampling import by_family, sample
from ...data.corpora import files, sentences
from ...data.corpora.sentences import ATLAS, Sentence, atlas_languages
from ...languages import Language
from ...readouts.probes.swaps.examples import (
    MAX_WORDS,
    Source,
    Splits,
    Swap,
    make_splits,
    traceless,
)
from ...text.swaps import spaced_tokens, swappable_pairs
from ...text.words import lexical_words

if TYPE_CHECKING:
    from ...engine.vocabulary import Vocabulary

_OTHER_GENRES = ("flores", "pud")
# Tatoeba is large and repetitive. This much of it teaches a probe short sentences.
_TATOEBA = {"test": 1000, "dev": 400, "train": 4000}
_ATLAS = {"test": 450, "dev": 150, "train": 700}


def order_splits(
    language: Language,
    vocabulary: "Vocabulary",
    protocol: str = "default",
    limit: int | None = None,
) -> Splits:
    """A language's own text, in which NTREX is never trained on, or else the atlas's."""
    if not language.probe_text:
        return atlas_splits(language, vocabulary, protocol, limit)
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

    if protocol == "paper":
        tests = {"ntrex": tests["ntrex"]}
    prepare = partial(any_pair, vocabulary, protocol)
    return make_splits(parts["train"], parts["dev"], tests, prepare, limit)


def atlas_splits(
    language: Language, vocabulary: "Vocabulary", protocol: str, limit: int | None
) -> Splits:
    split, prepare = atlas_sentences(language), partial(any_pair, vocabulary, protocol)
    return make_splits(split["train"], split["dev"], {ATLAS: split["test"]}, prepare, limit)


def atlas_sentences(language: Language) -> dict[str, list[Sentence]]:
    """By split: some of the NTREX sentences that every language can use, the same in each."""
    require_text(language)
    usable = store.remember(
        store.key("atlas sentences", len(atlas_languages())), set[str], _parallel
    )
    shared = [sentence for sentence in sentences.read("ntrex", language) if sentence.id in usable]
    split = by_family(shared, test=0.35, dev=0.12)
    return {name: sample(split[name], size) for name, size in _ATLAS.items()}


def swap_for(language: Language, splits: Splits) -> Swap:
    """Where the morphology was not written for a language's text, that text tells its names."""
    own = language.probe_text and ATLAS not in splits.tests
    return traceless(language, () if own else splits.texts)


def any_pair(vocabulary: "Vocabulary", protocol: str, sentence: Sentence) -> Source:
    if protocol == "paper":
        tokens = spaced_tokens(sentence.text)
        text, pairs = " ".join(tokens), list(range(len(tokens) - 1))
    else:
        text = sentence.text
        pairs = swappable_pairs(text, lexical_words(text))
    return checked(Source(sentence.id, text, tuple(pairs)), vocabulary)


def require_text(language: Language) -> None:
    if not language.code3:
        raise NoDataError(
            f"There is no text to train a word-order probe on for {language.name}. Give it a few "
            "hundred sentences or more, on the page Your data or with: "
            f"{PROGRAM} run word-order --lang {language.code} --data FILE"
        )


def _parallel() -> set[str]:
    def usable(corpus: list[Sentence]) -> set[str]:
        first = {s.text.casefold(): s for s in reversed(corpus)}.values()  # of any repeats
        short = (s for s in first if len(s.text.split()) <= MAX_WORDS)
        return {s.id for s in short if swappable_pairs(s.text, lexical_words(s.text))}

    with files.recording():  # out of a run's record, which must not depend on the cache
        return set.intersection(*(usable(sentences.read("ntrex", x)) for x in atlas_languages()))


def checked(source: Source, vocabulary: "Vocabulary") -> Source:
    if not source.pairs:
        raise SentenceError(source.id, "no pair to swap")
    # A swap can change how the two words split, so the intact sentence needs room to spare.
    if len(vocabulary.encode(source.text).ids) > vocabulary.max_length - 8:
        raise SentenceError(source.id, "too long for the model")
    return source
