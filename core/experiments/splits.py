"""Splits (Gueta et al., section 4): how many of a language's words does a vocabulary cut up?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import regex

from ..corpora import files, hebrew, sentences, treebanks
from ..engine.vocabulary import Vocabulary
from ..errors import LayerwiseError
from ..languages import Language
from ..options import Setup
from ..progress import Meter
from ..results.record import TRAINED_VOCABULARIES, Request
from ..results.table import Scores
from ..subwords import published, wordpiece
from ..tasks.mentions import mentions
from ..text.words import Span, spaced
from .base import Measurement

SIZES = (1000, 2000, 4000, 8000, 16000, 32000, 64000, 128000)
_TRAINING_TEXT = ("ntrex", "flores", "tatoeba", "wmt")  # none of it is a test treebank
Words = Sequence[tuple[str, list[Span]]]


def measure(request: Request, setup: Setup) -> Measurement:
    language = setup.language
    dataset, words = _test_words(language)
    words = words[: request.limit]
    if request.model == TRAINED_VOCABULARIES:
        return _by_size(language, dataset, words)

    checkpoint = published.locate(request.model)
    vocabulary = published.load(checkpoint)
    result = Measurement(_word_shares(vocabulary, dataset, words), revision=checkpoint.revision)
    result.facts["entries"] = vocabulary.size
    if language.script:
        own = regex.compile(rf"\p{{{language.script}}}")
        result.facts["entries in the script"] = sum(
            bool(own.search(vocabulary.text(i))) for i in range(vocabulary.size)
        )
    if language.code == "he":
        result.scores += _mention_shares(vocabulary, request.limit)
    result.items = result.scores
    return result


def _test_words(language: Language) -> tuple[str, Words]:
    dataset = "htb" if language.code == "he" else "pud"
    pattern = "*/he_htb-ud-test.conllu" if dataset == "htb" else sentences.pud_pattern(language)
    if not (names := files.find(pattern)):
        raise LayerwiseError(
            f"There is no treebank to count the words of {language.name} in. "
            "Use Hebrew, or a language of PUD such as en, ru, ko, de or tr."
        )
    return dataset, treebanks.surface_tokens(names[0])


def _shares(dataset: str, metric: str, counts: Sequence[Sequence[int]]) -> list[Scores]:
    """From the piece counts in each sentence, which is the independent unit."""
    ids = [f"{sentence}.{i}" for sentence, its in enumerate(counts) for i in range(len(its))]
    units = [id_.partition(".")[0] for id_ in ids]
    flat = np.array([count for its in counts for count in its]).reshape(-1, 1).clip(1, 3)
    return [
        Scores(
            dataset,
            "",
            condition,
            metric,
            ids,
            units,
            (flat == count).astype(float),
            first_layer=None,
        )
        for count, condition in enumerate(("1", "2", "3+"), 1)
    ]


def _word_shares(vocabulary: Vocabulary, dataset: str, words: Words) -> list[Scores]:
    counts = [[len(span) for span in vocabulary.encode(*sentence).spans] for sentence in words]
    return _shares(dataset, "share", counts)


def _mention_shares(vocabulary: Vocabulary, limit: int | None) -> list[Scores]:
    """A mention counts as the most pieces that any of its words has."""
    counts = []
    for sentence in hebrew.entities("test")[:limit]:
        tokens, labels = zip(*sentence, strict=True)
        spans = vocabulary.encode(*spaced(tokens)).spans
        counts.append([max(map(len, spans[m.start : m.stop])) for m in mentions(labels)])
    return _shares("htb", "mention_share", counts)


def _by_size(language: Language, dataset: str, words: Words) -> Measurement:
    """Vocabularies of growing size, until the training text has no more entries to give."""
    texts = [s.text for corpus in _TRAINING_TEXT for s in sentences.read(corpus, language)]
    if language.code == "he":
        texts += [" ".join(form for form, _ in sentence) for sentence in hebrew.entities("train")]
        texts += [comment.text for comment in hebrew.comments("train")]
    if not texts:
        raise LayerwiseError(
            f"There is no text to train vocabularies on for {language.name}. Use en, ru, ko, he "
            "or it."
        )
    result = Measurement(revision="trained in the run")
    result.settings["training words"] = sum(len(text.split()) for text in texts)
    meter = Meter("Training vocabularies", len(SIZES))
    for size in SIZES:
        vocabulary = Vocabulary(wordpiece.train(texts, size))
        for scores in _word_shares(vocabulary, dataset, words):
            groups = {"size": [str(vocabulary.size)] * len(scores.ids)}
            result.scores.append(replace(scores, groups=groups, overall=False))
        meter.advance(1)
        if vocabulary.size < 0.9 * size:
            break
    return result
