"""Scores and likeliest fillers at every layer, with each distinct input run once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .masking import Cloze, Term
from .models import Model
from .network import Network

_HEAD_CLOZES = 40  # read through the head together, each at every layer


@dataclass(frozen=True)
class Fillers:
    """The likeliest pieces for one cloze, best first."""

    pieces: NDArray[np.int64]  # [layer, rank]
    probabilities: NDArray[np.float32]  # [layer, rank]


@dataclass(frozen=True)
class Reading:
    scores: NDArray[np.float64]  # [score, layer]
    fillers: list[Fillers]


def read(
    model: Model, scores: Sequence[Sequence[Term]], blanks: Sequence[Cloze] = (), top: int = 0
) -> Reading:
    """The log-probability of each list of terms, and the `top` fillers of each blank."""
    return _read(model, [Counter(terms) for terms in scores], blanks, top)


def margins(
    model: Model, pairs: Sequence[tuple[Sequence[Term], Sequence[Term]]]
) -> NDArray[np.float64]:
    """The first score minus the second: [pair, layer].

    Cheaper than two scores: shared terms cancel, and so does the normaliser of a shared input,
    which spares the head its pass over the vocabulary.
    """
    differences = [Counter(first) for first, _ in pairs]
    for difference, (_, second) in zip(differences, pairs, strict=True):
        difference.subtract(second)
    return _read(model, differences, (), 0).scores


def _read(
    model: Model, sums: Sequence[Mapping[Term, int]], blanks: Sequence[Cloze], top: int
) -> Reading:
    model.require_head()
    network = model.network
    # Who needs each logit and each normaliser: (index of the sum, its weight there).
    logit_uses: dict[Cloze, list[tuple[int, int, int]]] = defaultdict(list)
    normaliser_uses: dict[Cloze, list[tuple[int, int]]] = {cloze: [] for cloze in blanks}
    for index, terms in enumerate(sums):
        net: Counter[Cloze] = Counter()
        for (cloze, piece), weight in terms.items():
            if weight:
                logit_uses[cloze].append((index, weight, piece))
                net[cloze] += weight
        for cloze, weight in net.items():
            if weight:
                normaliser_uses.setdefault(cloze, []).append((index, weight))

    scores = np.zeros((len(sums), network.depth + 1))
    fillers: dict[Cloze, Fillers] = {}
    wanted = set(blanks)
    for clozes, states in _cloze_states(network, list(dict.fromkeys([*logit_uses, *blanks]))):
        if uses := [(row, *use) for row, c in enumerate(clozes) for use in logit_uses.get(c, ())]:
            rows, indices, weights, pieces = map(list, zip(*uses, strict=True))
            entries = torch.tensor(pieces, device=network.device).repeat_interleave(states.shape[1])
            logits = network.entry_logits(states[rows].flatten(0, 1), entries).view(len(rows), -1)
            np.add.at(scores, indices, np.array(weights)[:, None] * logits.cpu().numpy())
        if full := [row for row, cloze in enumerate(clozes) if cloze in normaliser_uses]:
            ranked = [i for i, row in enumerate(full) if clozes[row] in wanted]
            normalisers, best = _whole_vocabulary(network, states[full], ranked, top)
            fillers.update(zip((clozes[full[i]] for i in ranked), best, strict=True))
            for row, normaliser in zip(full, normalisers, strict=True):
                for index, weight in normaliser_uses[clozes[row]]:
                    scores[index] -= weight * normaliser
    return Reading(scores, [fillers[cloze] for cloze in blanks])


def _cloze_states(network: Network, clozes: list[Cloze]) -> Iterator[tuple[list[Cloze], Tensor]]:
    """Groups of clozes with their states [cloze, layer, hidden]."""
    for batch in network.batches([cloze.ids for cloze in clozes]):
        chosen = [clozes[index] for index in batch]
        starts = accumulate((len(cloze.ids) for cloze in chosen), initial=0)
        rows = [start + cloze.position for start, cloze in zip(starts, chosen, strict=False)]
        states = network.states([c.ids for c in chosen], torch.tensor(rows, device=network.device))
        for start in range(0, len(chosen), _HEAD_CLOZES):
            part = slice(start, start + _HEAD_CLOZES)
            yield chosen[part], states[:, part].transpose(0, 1)


def _whole_vocabulary(
    network: Network, states: Tensor, ranked: list[int], top: int
) -> tuple[NDArray[np.float32], list[Fillers]]:
    """Each cloze's log-normaliser by layer, and the fillers of those in `ranked`."""
    shape = states.shape[:2]
    partial, kept = [], []
    for block in network.logits(states.flatten(0, 1)):
        by_cloze = block.T.contiguous().unflatten(0, shape)  # [cloze, layer, entry]
        partial.append(by_cloze.logsumexp(-1))
        kept.append(by_cloze[ranked])
    normalisers = torch.stack(partial).logsumexp(0)
    logits = torch.cat(kept, dim=-1)
    values, pieces = logits.topk(min(top, logits.shape[-1]))
    probabilities = (values - normalisers[ranked, :, None]).exp()
    best = zip(pieces.cpu().numpy(), probabilities.cpu().numpy(), strict=True)
    return normalisers.cpu().numpy(), [Fillers(*pair) for pair in best]
