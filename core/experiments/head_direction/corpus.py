"""The sentences that head-direction probes train and are tested on."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ...base import store
from ...base.errors import SentenceError
from ...base.progress import Meter
from ...base.sampling import by_family, sample
from ...data.corpora import sentences
from ...data.corpora.sentences import Sentence
from ...data.treebanks import order, trees
from ...languages import Language, Morpheme
from ...readouts.probes.swaps.examples import Source, Splits, make_splits
from ...text.swaps import swappable_pairs
from ...text.words import lexical_words
from ..word_order.corpus import checked
from ..word_order.detectors import Detector
from . import phrases

if TYPE_CHECKING:
    from ...engine.vocabulary import Vocabulary

HELD_OUT = "held-out"
_CORPORA = ("ntrex", "flores", "tatoeba")
_MOST = 2400  # of any corpus: all that Korean has of Tatoeba, so that the languages compare
# The analyser of the built-in text, where it is not the protocol's. The shipped Russian probes were
# trained on first parses, which differ from the default analyser's in 0.6% of their sentences.
_CORPUS_ANALYSERS = {"ru": "paper"}
TruePairs = Mapping[str, Sequence[int]]  # by sentence id: a treebank's verbs beside their objects


def detector(condition: str) -> Detector:
    def splits(language: Language, vocabulary: "Vocabulary", limit: int) -> Splits:
        return phrase_splits(language, vocabulary, condition, limit=limit)

    return Detector("head-direction", condition, splits)


def phrase_splits(
    language: Language,
    vocabulary: "Vocabulary",
    condition: str,
    protocol: str = "default",
    limit: int | None = None,
) -> Splits:
    """Train and held-out pairs are the analyser's. PUD's are true verbs and objects."""
    corpus = [s for name in _CORPORA for s in sample(sentences.read(name, language), _MOST)]
    split = by_family(corpus, test=0.18, dev=0.08)
    tests = {HELD_OUT: split["test"], "pud": sentences.read("pud", language)}
    meter = Meter("Analysing sentences", 0 if limit else len(corpus) + len(tests["pud"]))
    analyser = _CORPUS_ANALYSERS.get(language.code, protocol)
    source = partial(verb_pairs, language, vocabulary, condition, analyser, _in_pud(language))

    def prepare(sentence: Sentence) -> Source:
        meter.advance(1)
        return source(sentence)

    return make_splits(split["train"], split["dev"], tests, prepare, limit)


def verb_pairs(
    language: Language,
    vocabulary: "Vocabulary",
    condition: str,
    protocol: str,
    true_pairs: TruePairs,
    sentence: Sentence,
) -> Source:
    text = sentence.text
    if sentence.id in true_pairs:
        possible = swappable_pairs(text, lexical_words(text))
        pairs = [pair for pair in true_pairs[sentence.id] if pair in possible]
    else:
        pairs = phrases.verb_noun_pairs(language, text, _analyse(language, protocol, text))
    if not pairs:
        wanted = "its object" if sentence.id in true_pairs else "a noun"
        raise SentenceError(sentence.id, f"no verb beside {wanted}")
    if condition == "morphemes":
        text, pairs = phrases.in_morphemes(_analyse(language, protocol, text), pairs)
    return checked(Source(sentence.id, text, tuple(pairs)), vocabulary)


def _in_pud(language: Language) -> TruePairs:
    parsed = trees.read(sentences.pud_pattern(language))
    usual = language.verb_phrase or order.usual_verb_phrase(parsed)
    return {f"pud:{tree.id}": list(order.verb_object_pairs(tree, usual)) for tree in parsed}


def object_share(language: Language) -> float:
    """Of the verb-noun pairs that the default analyser finds in PUD, the share with an object."""
    true_pairs = _in_pud(language)
    found = [
        pair in true_pairs[s.id]
        for s in sentences.read("pud", language)
        for pair in phrases.verb_noun_pairs(language, s.text, _analyse(language, "default", s.text))
    ]
    return sum(found) / len(found)


def _analyse(language: Language, protocol: str, text: str) -> list[Morpheme]:
    analyser = language.analysers[protocol]
    if analyser is language.analysers["default"]:
        return analyser(text)
    # The paper's Korean analyser is a hundred times slower, which makes its answers worth keeping.
    key = store.key("morphemes", language.code, protocol, text)
    return store.remember(key, list[Morpheme], lambda: analyser(text))
