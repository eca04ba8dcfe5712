"""Scores and likeliest fillers at every layer, with each distinct input run once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from . import memory
from .masking import Cloze, Term
from .network import Network
from .readouts import Readout, raw

_MOST_HEAD_ROWS = 2048
_FEW_CLOZES = 5

# Clozes with their states [cloze, reading, hidden]. A reading is a layer, or a patched pass.
Read = Iterable[tuple[Sequence[Cloze], Tensor]]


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
    network: Network,
    scores: Sequence[Sequence[Term]],
    blanks: Sequence[Cloze] = (),
    top: int = 0,
    readout: Readout = raw,
) -> Reading:
    """The log-probability of each list of terms, and the `top` fillers of each blank."""
    sums = Sums([Counter(terms) for terms in scores], blanks, top)
    return sums.add_up(network, cloze_states(network, sums.clozes, readout))


def margins(
    network: Network, pairs: Sequence[Sequence[Sequence[Term]]], readout: Readout = raw
) -> NDArray[np.float64]:
    """The first score minus the second: [pair, layer]."""
    sums = Sums([difference(*pair) for pair in pairs])
    return sums.add_up(network, cloze_states(network, sums.clozes, readout)).scores


def difference(first: Sequence[Term], second: Sequence[Term]) -> Counter[Term]:
    """Cheaper than two scores: shared terms cancel, and so does the normaliser of a shared input,
    which spares the head its pass over the vocabulary.
    """
    weights = Counter(first)
    weights.subtract(second)
    return weights


def cloze_states(network: Network, clozes: Sequence[Cloze], readout: Readout = raw) -> Read:
    for batch in network.batches([cloze.ids for cloze in clozes]):
        chosen = [clozes[index] for index in batch]
        starts = accumulate((len(cloze.ids) for cloze in chosen), initial=0)
        rows = [start + cloze.position for start, cloze in zip(starts, chosen, strict=False)]
        states = network.states([c.ids for c in chosen], torch.tensor(rows, device=network.device))
        yield chosen, readout(states).transpose(0, 1)


class Sums:
    """Weighted sums of terms, and what each cloze has to give to them."""

    def __init__(
        self, sums: Sequence[Mapping[Term, int]], blanks: Sequence[Cloze] = (), top: int = 0
    ) -> None:
        self._count, self._blanks, self._top = len(sums), blanks, top
        # Who needs each logit and each normaliser: (index of the sum, its weight there).
        self._logit_uses: dict[Cloze, list[tuple[int, int, int]]] = defaultdict(list)
        self._normaliser_uses: dict[Cloze, list[tuple[int, int]]] = {c: [] for c in blanks}
        for index, terms in enumerate(sums):
            net: Counter[Cloze] = Counter()
            for (cloze, piece), weight in terms.items():
                if weight:
                    self._logit_uses[cloze].append((index, weight, piece))
                    net[cloze] += weight
            for cloze, weight in net.items():
                if weight:
                    self._normaliser_uses.setdefault(cloze, []).append((index, weight))
        self.clozes = list(dict.fromkeys([*self._logit_uses, *blanks]))

    def add_up(self, network: Network, read: Read) -> Reading:
        # Begun with one column, which the first cloze widens to its number of readings.
        scores = np.zeros((self._count, 1))
        fillers: dict[Cloze, Fillers] = {}
        wanted = set(self._blanks)

        def with_logits_added() -> Iterator[tuple[Cloze, Tensor]]:
            nonlocal scores
            for clozes, states in read:
                if scores.shape[1] < states.shape[1]:
                    scores = scores.repeat(states.shape[1], axis=1)
                self._add_logits(network, clozes, states, scores)
                both = zip(clozes, states, strict=True)
                yield from (pair for pair in both if pair[0] in self._normaliser_uses)

        for clozes, states in _gathered(with_logits_added(), network.batch_tokens // 2):
            ranked = [row for row, cloze in enumerate(clozes) if cloze in wanted]
            normalisers, best = _in_parts(network, states, ranked, self._top)
            fillers.update(zip((clozes[row] for row in ranked), best, strict=True))
            for cloze, normaliser in zip(clozes, normalisers, strict=True):
                for index, weight in self._normaliser_uses[cloze]:
                    scores[index] -= weight * normaliser
        return Reading(scores, [fillers[cloze] for cloze in self._blanks])

    def _add_logits(
        self, network: Network, clozes: Sequence[Cloze], states: Tensor, to: NDArray[np.float64]
    ) -> None:
        uses = [(row, *use) for row, c in enumerate(clozes) for use in self._logit_uses.get(c, ())]
        if uses:
            rows, indices, weights, pieces = map(list, zip(*uses, strict=True))
            entries = torch.tensor(pieces, device=network.device).repeat_interleave(states.shape[1])
            logits = network.entry_logits(states[rows].flatten(0, 1), entries).view(len(rows), -1)
            np.add.at(to, indices, np.array(weights)[:, None] * logits.cpu().numpy())


def _gathered(each: Iterable[tuple[Cloze, Tensor]], rows: int) -> Read:
    """Groups of about so many states: the whole vocabulary is read from memory once a group."""
    group: dict[Cloze, Tensor] = {}
    for cloze, states in each:
        group[cloze] = states
        if len(group) * len(states) >= min(rows, _MOST_HEAD_ROWS):
            yield list(group), torch.stack(list(group.values()))
            group = {}
    if group:
        yield list(group), torch.stack(list(group.values()))


def _in_parts(
    network: Network, states: Tensor, ranked: list[int], top: int
) -> tuple[NDArray[np.float32], list[Fillers]]:
    """`_whole_vocabulary`, for as many clozes at a time as there is memory for."""

    def in_halves() -> tuple[NDArray[np.float32], list[Fillers]]:
        cut = len(states) // 2
        first = _in_parts(network, states[:cut], [row for row in ranked if row < cut], top)
        second = _in_parts(network, states[cut:], [row - cut for row in ranked if row >= cut], top)
        return np.concatenate([first[0], second[0]]), first[1] + second[1]

    def whole() -> tuple[NDArray[np.float32], list[Fillers]]:
        return _whole_vocabulary(network, states, ranked, top)

    return memory.or_else(whole, in_halves if len(states) > 1 else None)


def _whole_vocabulary(
    network: Network, states: Tensor, ranked: list[int], top: int
) -> tuple[NDArray[np.float32], list[Fillers]]:
    """Each cloze's log-normaliser by layer, and the fillers of those in `ranked`."""
    shape = states.shape[:2]
    partial, kept = [], []
    for block in network.logits(states.flatten(0, 1)):
        if len(states) < _FEW_CLOZES:  # sums down a narrow block do not vectorise
            by_cloze = block.T.contiguous().unflatten(0, shape)  # [cloze, layer, entry]
            kept.append(by_cloze[ranked])
            partial.append(by_cloze.logsumexp(-1))
        else:
            kept.append(block.unflatten(1, shape)[:, ranked].permute(1, 2, 0))
            most = block.amax(0)
            partial.append((block.sub_(most).exp_().sum(0).log_() + most).view(shape))
    normalisers = torch.stack(partial).logsumexp(0)
    if not ranked:
        return normalisers.cpu().numpy(), []
    logits = torch.cat(kept, dim=-1)
    values, pieces = logits.topk(min(top, logits.shape[-1]))
    probabilities = (values - normalisers[ranked, :, None]).exp()
    best = zip(pieces.cpu().numpy(), probabilities.cpu().numpy(), strict=True)
    return normalisers.cpu().numpy(), [Fillers(*pair) for pair in best]
