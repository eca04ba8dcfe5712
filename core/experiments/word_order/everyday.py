"""One probe for typed sentences in the atlas's languages. It learns short sentences too."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from ...base.sampling import by_family, sample
from ...data.corpora import sentences
from ...data.corpora.sentences import ATLAS, Sentence, atlas_languages
from ...languages import Language
from ...readouts.probes.swaps.examples import Splits, Swap, make_splits, traceless
from .corpus import any_pair, atlas_sentences

if TYPE_CHECKING:
    from ...engine.vocabulary import Vocabulary

# Sentences of each language. A language alone takes this many times more.
_SHORT, _NEWS = {"train": 1400, "dev": 80, "test": 300}, {"train": 120, "dev": 15, "test": 60}
_ALONE = 3


def its_languages() -> list[Language]:
    return [language for language in atlas_languages() if not language.probe_text]


def splits(languages: Sequence[Language], vocabulary: "Vocabulary", limit: int | None) -> Splits:
    times = _ALONE if len(languages) == 1 else 1
    short: dict[str, list[Sentence]] = {name: [] for name in _SHORT}
    news: dict[str, list[Sentence]] = {name: [] for name in _NEWS}
    for language in languages:
        tatoeba = by_family(sentences.read("tatoeba alone", language), test=0.25, dev=0.1)
        atlas = atlas_sentences(language)
        for name in _SHORT:
            short[name] += sample(_named(language, tatoeba[name]), times * _SHORT[name])
            news[name] += sample(_named(language, atlas[name]), times * _NEWS[name])
    train, dev = (short[name] + news[name] for name in ("train", "dev"))
    tests = {"tatoeba": short["test"], ATLAS: news["test"]}
    return make_splits(train, dev, tests, partial(any_pair, vocabulary, "default"), limit)


def language_of(id_: str) -> str:
    return id_.partition(":")[0]


def swap_for(languages: Sequence[Language], parts: Splits) -> Swap:
    """Each sentence is swapped by the rules of its own language."""
    by_text: dict[str, Swap] = {}
    for language in languages:
        texts = [x.text for x in parts.sources if language_of(x.id) == language.code]
        by_text |= dict.fromkeys(texts, traceless(language, texts))
    return lambda text, pair: by_text[text](text, pair)


def _named(language: Language, corpus: Sequence[Sentence]) -> list[Sentence]:
    return [sentence._replace(id=f"{language.code}:{sentence.id}") for sentence in corpus]
