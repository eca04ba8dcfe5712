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

from ....engine.models import Model
from ....engine.vocabulary import Encoded
from ....text.swaps import swappable_pairs
from ....text.words import lexical_words


@dataclass(frozen=True)
class View:
    vectors: Tensor  # [layer, row, hidden]
    windows: Tensor  # [sentence, candidate, place]: rows of `vectors`
    offered: Tensor  # [sentence, candidate]: false for padding


def views(
    model: Model, texts: Sequence[str], readouts: Collection[str], depth: int | None = None
) -> dict[str, View]:
    """Any of "cls", "mean", "pair", "bag" (the mean of the pieces' embeddings) and "lower bag".

    The candidates of "pair" are numbered as word pairs are.
    """
    network, device = model.network, model.network.device
    words = [lexical_words(text) for text in texts]
    encoded = [
        model.vocabulary.encode(text, [(0, len(text)), *(word.span for word in sentence)])
        for text, sentence in zip(texts, words, strict=True)
    ]
    inputs = [one.ids for one in encoded]
    order = sorted(range(len(inputs)), key=lambda index: len(inputs[index]))
    states = network.states([inputs[index] for index in order], depth=depth)
    start = dict(zip(order, accumulate((len(inputs[i]) for i in order), initial=0), strict=False))

    def averaged(tokens: Tensor) -> Tensor:
        """Each sentence's mean piece: [layer, token, hidden] -> [layer, sentence, hidden]."""
        spans = [(start[index], one.spans[0]) for index, one in enumerate(encoded)]
        return torch.stack(
            [tokens[:, at + span.start : at + span.stop].mean(1) for at, span in spans], 1
        )

    def one_each(vectors: Tensor) -> View:
        rows = torch.arange(len(texts), device=device)
        return View(vectors, rows[:, None, None], rows[:, None] >= 0)

    found = {}
    if "cls" in readouts:
        # A causal model's first token has read nothing, and only its last has read it all.
        places = [len(ids) - 1 if network.is_causal else 0 for ids in inputs]
        found["cls"] = one_each(states[:, [start[i] + at for i, at in enumerate(places)]])
    if "mean" in readouts:
        found["mean"] = one_each(averaged(states))
    if "bag" in readouts:
        ids = torch.tensor([piece for index in order for piece in inputs[index]], device=device)
        found["bag"] = one_each(averaged(network.embeddings[ids][None]))
    if "lower bag" in readouts:
        found["lower bag"] = views(model, [text.lower() for text in texts], ["bag"], 0)["bag"]
    if "pair" in readouts:
        windows = [start[index] + _windows(one) for index, one in enumerate(encoded)]
        offered = [
            torch.isin(
                torch.arange(len(sentence) - 1), torch.tensor(swappable_pairs(text, sentence))
            )
            for text, sentence in zip(texts, words, strict=True)
        ]
        padded = (pad_sequence(part, batch_first=True).to(device) for part in (windows, offered))
        found["pair"] = View(states, *padded)
    return found


def _windows(encoded: Encoded) -> Tensor:
    """For each pair: the first and last piece of the word before, its two words and the next.

    The input's first and last tokens stand in for the neighbours that edge words lack.
    """
    last = len(encoded.ids) - 1
    edges = [(0, 0), *((span.start, span.stop - 1) for span in encoded.spans[1:]), (last, last)]
    return torch.tensor(edges).clamp(0, last).unfold(0, 4, 1).flatten(1)
