"""Scores and likeliest fillers at every layer, with each distinct input run once."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from . import distributions
from .distributions import Fillers
from .network import Network
from .readouts import Readout, raw
from .terms import Cloze, Term

# Clozes with their states [cloze, reading, hidden]. A reading is a layer, or a patched pass.
Read = Iterable[tuple[Sequence[Cloze], Tensor]]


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
    by_input = _by_input(clozes, network.is_causal)
    inputs = list(by_input)
    for batch in network.batches(inputs):
        chosen = [inputs[index] for index in batch]
        starts = zip(accumulate(map(len, chosen), initial=0), chosen, strict=False)
        rows = {cloze: start + cloze.position for start, ids in starts for cloze in by_input[ids]}
        states = network.states(chosen, torch.tensor(list(rows.values()), device=network.device))
        yield list(rows), readout(states).transpose(0, 1)


def _by_input(clozes: Iterable[Cloze], is_causal: bool) -> dict[tuple[int, ...], deque[Cloze]]:
    """The inputs to run. A causal model reads a cloze in any input that begins with it."""
    inputs: dict[tuple[int, ...], deque[Cloze]] = defaultdict(deque)
    ids: tuple[int, ...] = ()
    for cloze in sorted(clozes, reverse=True):
        if not is_causal or ids[: len(cloze.ids)] != cloze.ids:
            ids = cloze.ids
        inputs[ids].appendleft(cloze)
    return inputs


def log_shares(
    network: Network, clozes: Sequence[Cloze], entries: Sequence[int], readout: Readout = raw
) -> dict[Cloze, NDArray[np.float32]]:
    """The log-probability that each cloze gives to some entries together, by layer."""
    among = torch.tensor(entries, device=network.device)
    each = (x for part in cloze_states(network, clozes, readout) for x in zip(*part, strict=True))
    shares: dict[Cloze, NDArray[np.float32]] = {}
    for group, states in _gathered(each, network.head_rows):
        shares.update(zip(group, distributions.log_share(network, states, among), strict=True))
    return shares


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

        for clozes, states in _gathered(with_logits_added(), network.head_rows):
            ranked = [row for row, cloze in enumerate(clozes) if cloze in wanted]
            normalisers, best = distributions.summarise(network, states, ranked, self._top)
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
        if len(group) * len(states) >= rows:
            yield list(group), torch.stack(list(group.values()))
            group = {}
    if group:
        yield list(group), torch.stack(list(group.values()))
