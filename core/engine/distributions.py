"""What is kept of a distribution over the vocabulary, which is only ever held a block at a time."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from . import memory
from .network import Network

_FEW_ROWS = 64


@dataclass(frozen=True)
class Fillers:
    """The likeliest pieces for one cloze, best first."""

    pieces: NDArray[np.int64]  # [layer, rank]
    probabilities: NDArray[np.float32]  # [layer, rank]


Summary = tuple[NDArray[np.float32], list[Fillers]]


def summarise(network: Network, states: Tensor, ranked: list[int], top: int) -> Summary:
    """For states [cloze, layer, hidden]: the log-normalisers, and the fillers of some clozes.

    It takes as many clozes at a time as there is memory for.
    """

    def in_halves() -> Summary:
        cut = len(states) // 2
        first = summarise(network, states[:cut], [row for row in ranked if row < cut], top)
        second = summarise(network, states[cut:], [row - cut for row in ranked if row >= cut], top)
        return np.concatenate([first[0], second[0]]), first[1] + second[1]

    def whole() -> Summary:
        return _summarise(network, states, ranked, top)

    return memory.or_else(whole, in_halves if len(states) > 1 else None)


def log_share(network: Network, states: Tensor, among: Tensor) -> NDArray[np.float32]:
    """The log-probability of some entries together: [cloze, layer]."""
    parts, wholes, start = [], [], 0
    for block in network.logits(states.flatten(0, 1)):
        if len(inside := among[(among >= start) & (among < start + len(block))]):
            parts.append(_log_sum(block[inside - start]))
        wholes.append(_log_sum(block))
        start += len(block)
    share = torch.stack(parts).logsumexp(0) - torch.stack(wholes).logsumexp(0)
    return share.view(states.shape[:2]).cpu().numpy()


def _summarise(network: Network, states: Tensor, ranked: list[int], top: int) -> Summary:
    distinct, row_of = _distinct(states)
    rows, place = row_of[ranked].unique(return_inverse=True)
    best = states.new_full((len(rows), top), -torch.inf)
    pieces = torch.zeros_like(best, dtype=torch.long)
    normalisers, start = states.new_full([len(distinct)], -torch.inf), 0
    for block in network.logits(distinct):
        if block.shape[1] < _FEW_ROWS:  # sums down a narrow block do not vectorise
            block = block.T.contiguous().T
        most = block.amax(0)
        # Frequent words come first, so few later blocks have anything for a row.
        if best.numel() and len(open_ := (most[rows] > best[:, -1]).nonzero()[:, 0]):
            values, found = block.T[rows[open_]].topk(min(top, len(block)))
            best[open_], order = torch.cat([best[open_], values], dim=1).topk(top)
            pieces[open_] = torch.cat([pieces[open_], found + start], dim=1).gather(1, order)
        normalisers = normalisers.logaddexp(_log_sum(block, most))
        start += len(block)
    probabilities = (best - normalisers[rows, None]).exp()
    parts = (x[place][..., :start].cpu().numpy() for x in (pieces, probabilities))
    return normalisers[row_of].cpu().numpy(), list(map(Fillers, *parts))


def _distinct(states: Tensor) -> tuple[Tensor, Tensor]:
    """Rows [row, hidden], and each state's row. At layer 0, many clozes have the same state."""
    flat = states.flatten(0, 1)
    first: dict[bytes, int] = {}
    same = [first.setdefault(x.tobytes(), at) for at, x in enumerate(flat.cpu().numpy())]
    kept, row_of = torch.tensor(same, device=states.device).unique(return_inverse=True)
    return flat[kept], row_of.view(states.shape[:2])


def _log_sum(block: Tensor, most: Tensor | None = None) -> Tensor:
    """logsumexp down a block [entry, row], which it overwrites."""
    most = block.amax(0) if most is None else most
    # Far below that, exp gives numbers so small that the processor slows down.
    return block.sub_(most).clamp_(min=-80).exp_().sum(0).log_() + most
