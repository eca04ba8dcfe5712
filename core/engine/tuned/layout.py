"""How a batch's tokens lie: end to end, and with a shared beginning computed once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from ..network import Ids, equal_runs


@dataclass(frozen=True)
class Layout:
    """A *node* is what the pass computes: a token, or the same token of several inputs."""

    shapes: Sequence[tuple[int, int]]  # of each run of equally long inputs: (inputs, length)
    positions: Tensor  # of each node
    nodes: Tensor | slice = field(default_factory=lambda: slice(None))  # of each token
    tokens: Tensor | slice = field(default_factory=lambda: slice(None))  # one of each node
    _turns: dict[tuple[float, int], tuple[Tensor, Tensor]] = field(default_factory=dict)

    def nodes_of(self, rows: Tensor | None) -> Tensor | slice:
        """Of some tokens, or of all."""
        if rows is None:
            return self.nodes
        return rows if isinstance(self.nodes, slice) else self.nodes[rows]

    def rotate(self, x: Tensor, base: float) -> None:
        """Give [node, head, feature] its rotary positions, in place."""
        size = x.shape[-1]
        if (base, size) not in self._turns:
            speeds = 1.0 / base ** (torch.arange(0, size, 2, device=x.device) / size)
            angles = self.positions[:, None, None] * speeds
            self._turns[base, size] = angles.cos(), angles.sin()
        (cos, sin), (first, second) = self._turns[base, size], x.chunk(2, dim=-1)
        turned = (first * cos).addcmul_(second, sin, value=-1)
        second.copy_((second * cos).addcmul_(first, sin))
        first.copy_(turned)


def lay_out(inputs: Sequence[Ids], share: bool, device: torch.device) -> tuple[Tensor, Layout]:
    """Each node's piece, and the layout. Only a causal model's inputs can `share`."""
    pieces = torch.tensor(list(chain.from_iterable(inputs)), device=device)
    positions = torch.tensor([at for ids in inputs for at in range(len(ids))], device=device)
    shapes = [(len(run), len(run[0])) for run in equal_runs(inputs)]
    if not share or len(inputs) == 1:
        return pieces, Layout(shapes, positions)
    tree: dict[tuple[int, int], int] = {}  # a node, by its parent and its piece
    nodes = []
    for ids in inputs:
        node = -1
        for piece in ids:
            nodes.append(node := tree.setdefault((node, piece), len(tree)))
    tokens = torch.from_numpy(np.unique(nodes, return_index=True)[1]).to(device)
    layout = Layout(shapes, positions[tokens], torch.tensor(nodes, device=device), tokens)
    return pieces[tokens], layout
