"""What each readout sees of a batch of sentences.

All readouts have one form: a sentence offers candidates for "the swap is here", and a candidate
is a window of vectors. `pair` offers a candidate for each word pair; the others offer just one.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ..engine.models import Model
from ..text.swaps import swappable_pairs
from ..text.words import lexical_words

PAIR_WINDOW = 4  # the word before, the pair, and the word after


@dataclass(frozen=True)
class View:
    vectors: Tensor  # [layer, row, hidden]
    windows: Tensor  # [sentence, candidate, place]: rows of `vectors`
    offered: Tensor  # [sentence, candidate]: false for padding


def views(
    model: Model, texts: Sequence[str], readouts: Collection[str], depth: int | None = None
) -> dict[str, View]:
    """Any of "cls", "mean", "pair" and "bag": the mean of the pieces' embeddings, blind to order.

    The candidates of "pair" are numbered as word pairs are.
    """
    network, device = model.network, model.network.device
    words = [lexical_words(text) for text in texts]
    encoded = [
        model.vocabulary.encode(text, [(0, len(text)), *(word.span for word in its)])
        for text, its in zip(texts, words, strict=True)
    ]
    inputs = [one.ids for one in encoded]
    order = sorted(range(len(inputs)), key=lambda index: len(inputs[index]))
    states = network.states([inputs[index] for index in order], depth=depth)
    start = dict(zip(order, accumulate((len(inputs[i]) for i in order), initial=0), strict=False))

    def pooled(source: Tensor, spans: list[tuple[int, range]]) -> Tensor:
        """The mean over each (sentence, positions): [layer, span, hidden]."""
        rows = torch.tensor([start[i] + p for i, span in spans for p in span], device=device)
        offsets = torch.tensor([0, *accumulate(len(span) for _, span in spans)][:-1], device=device)
        return torch.stack([torch.nn.functional.embedding_bag(rows, x, offsets) for x in source])

    def one_each(vectors: Tensor) -> View:
        rows = torch.arange(len(texts), device=device)
        return View(vectors, rows[:, None, None], rows[:, None] >= 0)

    whole = [(index, one.spans[0]) for index, one in enumerate(encoded)]
    found = {}
    if "cls" in readouts:
        found["cls"] = one_each(states[:, [start[index] for index in range(len(texts))]])
    if "mean" in readouts:
        found["mean"] = one_each(pooled(states, whole))
    if "bag" in readouts:
        ids = torch.tensor([piece for index in order for piece in inputs[index]], device=device)
        found["bag"] = one_each(pooled(network.embeddings[ids][None], whole))
    if "pair" in readouts:
        spans: list[tuple[int, range]] = []
        windows, offered = [], []
        for index, one in enumerate(encoded):
            pairs = torch.arange(len(words[index]) - 1)
            windows.append(len(spans) + pairs[:, None] + torch.arange(PAIR_WINDOW))
            offered.append(torch.isin(pairs, torch.tensor(swappable_pairs(texts[index], words[index]))))
            # The first and last tokens stand in for the neighbours that edge words lack.
            edges = range(1), range(len(one.ids) - 1, len(one.ids))
            spans += [(index, span) for span in (edges[0], *one.spans[1:], edges[1])]
        padded = (pad_sequence(part, batch_first=True).to(device) for part in (windows, offered))
        found["pair"] = View(pooled(states, spans), *padded)
    return found
