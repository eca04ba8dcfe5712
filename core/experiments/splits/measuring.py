"""Counting a text's pieces, in a published vocabulary or in ones that are trained on the spot."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import regex

from ...base.errors import NoDataError
from ...base.progress import Meter
from ...base.sampling import draw
from ...data import vocabularies
from ...data.corpora import hebrew, sentences
from ...data.corpora.sentences import ATLAS
from ...data.treebanks import trees
from ...data.userdata import Data
from ...engine.piece_counts import CLASSES, UNKNOWN, UNSPELT, class_of, piece_counts
from ...engine.setup import Setup
from ...engine.vocabulary import Vocabulary
from ...languages import Language
from ...results.measurement import Measurement
from ...results.record import Request
from ...results.table import WORD, Scores
from ...text.words import Span, lexical_words, spaced, split_words
from ...training import wordpiece
from ...training.tagging.mentions import mentions
from .views import TRAINED

SIZES = (1000, 2000, 4000, 8000, 16000, 32000, 64000, 128000)
_TRAINING_TEXT = ("ntrex", "flores", "tatoeba", "wmt")  # none of it is a test treebank
_HELD_OUT = 0.2  # of the user's text, when vocabularies are trained on it
Words = Mapping[str, tuple[str, list[Span]]]  # by id: a sentence, and where its words stand


def measure(request: Request, setup: Setup, data: Data | None) -> Measurement:
    language = setup.language
    dataset, words = (data.dataset, _own_words(data)) if data else _test_words(request, language)
    left_out = {id_: "no words" for id_, (_, spans) in words.items() if not spans}
    words = dict([item for item in words.items() if item[0] not in left_out][: request.limit])
    result = Measurement(skipped={dataset: Counter(left_out.values())}, left_out=left_out)
    if request.model == TRAINED:
        return _by_size(result, language, dataset, words, trains_on_them=bool(data))

    checkpoint = vocabularies.locate(request.model)
    vocabulary, result.revision = vocabularies.load(checkpoint), checkpoint.revision
    counts = _piece_counts(vocabulary, words)
    result.scores = _shares(dataset, "share", counts, len(left_out), data)
    result.facts["entries"] = vocabulary.size
    spelt = [count for count in chain(*counts.values()) if count != UNSPELT]
    result.facts["pieces per word"] = round(float(np.mean(spelt or [0])), 4)
    if language.script:
        own = regex.compile(rf"\p{{{language.script}}}")
        result.facts["entries in the script"] = sum(
            bool(own.search(vocabulary.text(i))) for i in range(vocabulary.size)
        )
    if dataset == "htb" and not data:
        result.scores += _mention_shares(vocabulary, request.limit)
    result.items = [] if request.dataset else result.scores
    return result


def _test_words(request: Request, language: Language) -> tuple[str, Words]:
    if request.dataset and (corpus := sentences.read("ntrex", language)):
        # Words proper, since translators differ in their punctuation.
        return ATLAS, {s.id: (s.text, [w.span for w in lexical_words(s.text)]) for s in corpus}
    dataset = "htb" if language.code == "he" else "pud"
    pattern = "*/he_htb-ud-test.conllu" if dataset == "htb" else sentences.pud_pattern(language)
    if not (parsed := trees.read(pattern)):
        raise NoDataError(
            f"There is no treebank to count the words of {language.name} in. Give it your own "
            f"text with --data, or use Hebrew, a language of PUD, or --dataset {ATLAS}."
        )
    return dataset, {str(n): (tree.text, tree.tokens) for n, tree in enumerate(parsed)}


def _own_words(data: Data) -> Words:
    if data.trees:
        return {i: (tree.text, tree.tokens) for i, tree in zip(data.ids, data.trees, strict=True)}
    return {i: (s, [word.span for word in split_words(s)]) for i, s in data.sentences().items()}


def _shares(
    dataset: str,
    metric: str,
    counts: Mapping[str, Sequence[int]],
    skipped: int = 0,
    data: Data | None = None,
) -> list[Scores]:
    """From the piece counts in each sentence, which is the independent unit."""
    ids = [f"{sentence}{WORD}{i}" for sentence, sizes in counts.items() for i in range(len(sizes))]
    units = [sentence for sentence, sizes in counts.items() for _ in sizes]
    classes = np.array([*map(class_of, chain(*counts.values()))]).reshape(-1, 1)
    if data:
        units = [data.units[sentence] for sentence in units]
    about = Scores(dataset, "", "", metric, ids, units, np.empty(0), skipped)
    return [
        replace(about, condition=name, values=(classes == name).astype(float), first_layer=None)
        for name in CLASSES
        if ids and (name != UNKNOWN or UNKNOWN in classes)
    ]


def _piece_counts(vocabulary: Vocabulary, words: Words) -> dict[str, list[int]]:
    return {
        id_: piece_counts(vocabulary, vocabulary.encode(*sentence))
        for id_, sentence in words.items()
    }


def _mention_shares(vocabulary: Vocabulary, limit: int | None) -> list[Scores]:
    """A mention counts as the most pieces that any of its words has."""
    counts = {}
    for number, sentence in enumerate(hebrew.entities("test")[:limit]):
        tokens, labels = zip(*sentence, strict=True)
        sizes = piece_counts(vocabulary, vocabulary.encode(*spaced(tokens)))
        counts[str(number)] = [max(sizes[m.start : m.stop]) for m in mentions(labels)]
    return _shares("htb", "mention_share", counts)


def _by_size(
    result: Measurement, language: Language, dataset: str, words: Words, trains_on_them: bool
) -> Measurement:
    """Vocabularies of growing size, until the training text has no more entries to give."""
    if trains_on_them:
        held_out = {
            id_: sentence
            for id_, sentence in words.items()
            if draw("split", sentence[0]) < _HELD_OUT
        }
        texts, words = [text for id_, (text, _) in words.items() if id_ not in held_out], held_out
    else:
        corpora = (name for name in _TRAINING_TEXT if name != "ntrex" or dataset != ATLAS)
        texts = [s.text for corpus in corpora for s in sentences.read(corpus, language)]
        if language.code == "he":
            texts += [
                " ".join(form for form, _ in sentence) for sentence in hebrew.entities("train")
            ]
            texts += [comment.text for comment in hebrew.comments("train")]
    if not (texts and words):
        raise NoDataError(
            f"There is too little text in {language.name} to train vocabularies and test them. "
            "Give it a few thousand sentences with --data."
        )
    result.revision = "trained in the run"
    result.settings["training words"] = sum(len(text.split()) for text in texts)
    meter = Meter("Training vocabularies", len(SIZES))
    for size in SIZES:
        vocabulary = Vocabulary(wordpiece.train(texts, size))
        for scores in _shares(dataset, "share", _piece_counts(vocabulary, words)):
            groups = {"size": [str(vocabulary.size)] * len(scores.ids)}
            result.scores.append(replace(scores, groups=groups, overall=False))
        meter.advance(1)
        if vocabulary.size < size:
            break
    return result
