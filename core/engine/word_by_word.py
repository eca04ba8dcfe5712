"""Each word of a text: its log-probability, and the likeliest piece in its place, by layer."""

from collections.abc import Sequence
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.progress import Meter, chunks
from ..text.words import Word, is_unspaced
from . import scoring
from .network import Network
from .readouts import Readout
from .terms import Cloze, Term, Terms
from .windows import windows

# Words between reports of progress. A causal model reads a text's beginning again for each part.
_MASKED_PART, _CAUSAL_PART = 48, 512


class WordScores(NamedTuple):
    word: Word
    pieces: list[int]  # without one that it shares with the word before
    logprobs: NDArray[np.float64]  # by layer
    likeliest: list[int]  # a piece for each layer, if they were asked for


class _Word(NamedTuple):
    word: Word
    terms: list[Term]
    gap: Cloze


def read(
    network: Network,
    terms: Terms,
    texts: Sequence[str],
    readout: Readout,
    boundaries: bool,
    likeliest: bool,
) -> list[list[WordScores]]:
    """A sentence's words add up to its score, unless their `boundaries` are corrected.

    A text that is longer than the model takes is read in windows.
    """
    sentences = [_words(terms, text) for text in texts]
    words = list(chain.from_iterable(sentences))
    parts = chunks(words, _CAUSAL_PART if network.is_causal else _MASKED_PART)
    meter = Meter("Reading word by word", len(words) if len(parts) > 1 else 0)
    scores = []
    for part in parts:
        gaps = [word.gap for word in part if likeliest]
        found = scoring.read(network, [word.terms for word in part], gaps, 1, readout)
        for word, logprobs, fillers in zip_longest(part, found.scores, found.fillers):
            best = fillers.pieces[:, 0].tolist() if fillers else []
            scores.append(
                WordScores(word.word, [term.piece for term in word.terms], logprobs, best)
            )
        meter.advance(len(part))
    each = iter(scores)
    read_sentences = [[next(each) for _ in sentence] for sentence in sentences]
    if boundaries and network.is_causal:
        for sentence, scored in zip(sentences, read_sentences, strict=True):
            _correct_boundaries(network, terms, sentence, scored, readout)
    return read_sentences


def _words(terms: Terms, text: str) -> list[_Word]:
    words, whole = terms.vocabulary.encode_words(text, any_length=True)
    parts = list(windows(terms.vocabulary, whole))
    gaps = (terms.gap(part.ids, span) for part in parts for span in part.spans)
    return list(map(_Word, words, chain.from_iterable(map(terms.by_word, parts)), gaps))


def _correct_boundaries(
    network: Network,
    terms: Terms,
    words: Sequence[_Word],
    scores: Sequence[WordScores],
    readout: Readout,
) -> None:
    """Pimentel & Meister (2024), in place. A piece carries the space before it, so the chance
    that a word has ended is paid by the next word. This moves it to the word that ends.
    """
    vocabulary = terms.vocabulary
    spelt = [(word, own) for word, own in zip(words, scores, strict=True) if word.terms]
    starts = [vocabulary.starts_word(word.terms[0].piece) for word, _ in spelt]
    (first, opening), (last, closing) = spelt[0], spelt[-1]
    whole = (*last.terms[-1].cloze.ids, last.terms[-1].piece)
    end, ends = Cloze(whole, len(whole) - 1), [] if vocabulary.end is None else [vocabulary.end]
    gaps = [word.gap for (word, _), is_start in zip(spelt, starts, strict=True) if is_start]
    ended = scoring.log_shares(network, [*gaps, end], [*vocabulary.word_starts, *ends], readout)
    for ((_, before), (word, own)), is_start in zip(pairwise(spelt), starts[1:], strict=True):
        if is_start:
            before.logprobs[:] += ended[word.gap]
            own.logprobs[:] -= ended[word.gap]
    if not is_unspaced(last.word.text):
        closing.logprobs[:] += ended[end]
    if not starts[0]:  # as in GPT-2, whose first word has no space before it
        others = sorted(set(range(vocabulary.size)) - set(vocabulary.word_starts))
        ended |= scoring.log_shares(network, [first.gap], others, readout)
    opening.logprobs[:] -= ended[first.gap]
