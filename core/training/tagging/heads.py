"""What frozen and fine-tuned training share: the inputs, the loss, and reading off predictions."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...data.corpora.hebrew import Token
from ...engine.piece_counts import piece_counts
from ...engine.vocabulary import Vocabulary
from ...text.words import lexical_words, spaced
from . import metrics
from .catalogue import Task
from .labels import IGNORED, Labels, Sentence


class Input(NamedTuple):
    ids: tuple[int, ...]
    read: list[range]  # for each token, the positions whose mean is its vector
    pieces: list[int]  # each token's number of pieces


def encode(vocabulary: Vocabulary, sentence: Sentence, comment: bool = False) -> Input:
    """A comment is read from all of its pieces, and a word from its first.

    A causal model has read a whole word only at its last piece, so that one is taken.
    """
    encoded = vocabulary.encode(*spaced([token.text for token in sentence]))
    places = (x.stop - 1 if vocabulary.is_causal else x.start for x in encoded.spans)
    read = [
        span if comment and span else range(at, at + 1)
        for span, at in zip(encoded.spans, places, strict=True)
    ]
    # The space that sets punctuation apart can be a piece, but that is no split word.
    pieces = [
        count if lexical_words(token.text) else 1
        for token, count in zip(sentence, piece_counts(vocabulary, encoded), strict=True)
    ]
    return Input(encoded.ids, read, pieces)


def token_vectors(states: Tensor, inputs: Sequence[Input], starts: Sequence[int]) -> Tensor:
    """From [piece, hidden], in which each input begins at its start, to [token, hidden]."""
    spans = [(start, span) for one, start in zip(inputs, starts, strict=True) for span in one.read]
    rows = torch.tensor([start + p for start, span in spans for p in span], device=states.device)
    offsets = torch.tensor(
        [0, *accumulate(len(span) for _, span in spans)][:-1], device=states.device
    )
    return functional.embedding_bag(rows, states, offsets, mode="mean")


def targets(labels: Labels, sentences: Sequence[Sentence]) -> Tensor:
    """[token, softmax]."""
    return torch.tensor([labels.targets(token) for sentence in sentences for token in sentence])


def allowed(labels: Labels, sentences: Sequence[Sentence]) -> Tensor:
    """[token, label]."""
    texts = [token.text for sentence in sentences for token in sentence]
    masks = {text: labels.allowed(text) for text in set(texts)}
    return torch.from_numpy(np.stack([masks[text] for text in texts]))


def loss(labels: Labels, scores: Tensor, open_labels: Tensor, truth: Tensor) -> Tensor:
    """The mean over tokens, summed over the softmaxes and any leading dimension of `scores`."""
    parts = scores.float().masked_fill(~open_labels, -torch.inf).split(labels.sizes, dim=-1)
    losses = [
        functional.cross_entropy(
            part.flatten(0, -2),
            column.expand(part.shape[:-1]).flatten(),
            ignore_index=IGNORED,
            reduction="sum",
        )
        for part, column in zip(parts, truth.T, strict=True)
    ]
    return torch.stack(losses).sum() / len(truth)


def predict(
    labels: Labels, sentences: Sequence[Sentence], scores: Tensor, open_labels: Tensor
) -> list[list[Token]]:
    """From scores [token, label] over all the sentences."""
    masked = scores.float().cpu().masked_fill(~open_labels, -torch.inf).numpy()
    bounds = pairwise(accumulate(map(len, sentences), initial=0))
    return [
        labels.decode([token.text for token in sentence], masked[start:stop])
        for sentence, (start, stop) in zip(sentences, bounds, strict=True)
    ]


def main_score(task: Task, gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> float:
    """The figure by which a layer or an epoch is chosen."""
    metric = list(task.metrics.values())[-1]
    return metrics.score(t for pair in zip(gold, predicted, strict=True) for t in metric(*pair))
