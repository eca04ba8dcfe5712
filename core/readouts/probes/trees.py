"""The structural probe (Hewitt & Manning 2019): a word is a point, and its head is near it.

Its outputs are a word's point, and then a second one whose squared length is the word's depth.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ...data.treebanks.surface import ROOT

RANKS = (96, 16)  # of the distances, and of the depths
_FLOOR = 1e-6  # under every arc's weight, so that the sum over trees is never 0


def loss(outputs: Tensor, trees: Sequence[Sequence[int]], starts: Sequence[int]) -> Tensor:
    """Summed over layers and trees. Each tree's words begin at its start in [layer, word, output].

    The distances learn to make the true tree the likeliest of all trees, and so the shortest.
    Fitting them to path lengths instead spends most of the probe on far pairs, which are no arcs.
    """
    device = outputs.device
    heads, depths = (
        pad_sequence([torch.tensor(x) for x in part], batch_first=True, padding_value=ROOT).to(
            device
        )
        for part in (trees, list(map(_depths, trees)))
    )
    present, places = depths >= 0, torch.arange(heads.shape[1], device=device)
    rows = (torch.tensor(starts, device=device)[:, None] + places) * present
    points, downwards = (
        outputs.index_select(1, rows.flatten()).unflatten(1, rows.shape).split(RANKS, -1)
    )

    distances = _squared_distances(points)  # [layer, tree, word, word]
    pairs = present[:, None] & present[..., None] & (places[:, None] != places)
    weights = (((-distances).exp() + _FLOOR) * pairs).cpu().double()  # MPS has no float64
    # Kirchhoff's theorem: a minor of the Laplacian sums the weights of all spanning trees.
    laplacian = torch.diag_embed(weights.sum(-1) + ~present.cpu()) - weights
    every_tree = laplacian[..., 1:, 1:].logdet().sum().float().to(device)
    true_tree = (distances * (heads[..., None] == places)).sum()

    guessed = downwards.square().sum(-1)
    is_root = (-guessed).masked_fill(~present, -torch.inf).log_softmax(-1)[:, depths == 0]
    off = (guessed - depths).abs() * present / (1 + depths.clamp(min=0))
    return torch.stack([true_tree, every_tree, off.sum() / 4, -is_root.sum()]).sum()


def decode(
    outputs: Tensor, words: Sequence[str], is_punctuation: Sequence[bool]
) -> NDArray[np.int64]:
    """One sentence's heads [layer, word]: the minimum spanning tree, from its shallowest word.

    Punctuation hangs from its nearest word, and is never a head. A word is not joined to a repeat
    of itself, unless they are neighbours: two of "the" are near each other only by their spelling.
    """
    points, downwards = outputs.split(RANKS, -1)
    marks = np.array(is_punctuation) & (not all(is_punctuation))
    distances = _squared_distances(points).numpy()
    spellings = np.array([word.casefold() for word in words])
    repeats = np.triu(spellings[:, None] == spellings, 2)
    distances[:, repeats | repeats.T] += distances.max() + 1
    distances[:, marks] += 2 * distances.max() + 1
    layers = np.arange(len(outputs))
    newest = np.where(marks, np.inf, downwards.square().sum(-1).numpy()).argmin(1)
    # Prim's algorithm, in all layers at once.
    heads, nearest = np.full(distances.shape[:2], ROOT), np.full(distances.shape[:2], np.inf)
    outside = np.ones(heads.shape, dtype=bool)
    for _ in marks[1:]:
        outside[layers, newest] = False
        nearer = outside & (distances[layers, newest] < nearest)
        heads = np.where(nearer, newest[:, None], heads)
        nearest = np.where(nearer, distances[layers, newest], nearest)
        open_ = outside & ~marks if (outside & ~marks).any() else outside
        newest = np.where(open_, nearest, np.inf).argmin(1)
    return heads


def _squared_distances(points: Tensor) -> Tensor:
    products = points @ points.mT
    own = products.diagonal(0, -2, -1)
    return own[..., None] + own[..., None, :] - 2 * products


def _depths(heads: Sequence[int]) -> list[int]:
    def depth(word: int) -> int:
        return 0 if heads[word] == ROOT else 1 + depth(heads[word])

    return list(map(depth, range(len(heads))))
