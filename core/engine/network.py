"""What every architecture offers: hidden states at all layers, and its head on any state."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

import torch
from torch import Tensor

from . import memory

Ids = Sequence[int]

_CPU_TOKENS = 1024  # more would fall out of the processor's cache
_MOST_TOKENS, _MOST_HEAD_ROWS = 65536, 2048


class Network(ABC):
    def __init__(self, embeddings: Tensor, depth: int, width: int, is_causal: bool) -> None:
        self.device, self.embeddings = embeddings.device, embeddings
        self.depth, self.width, self.is_causal = depth, width, is_causal
        self.batch_tokens = self._tokens_that_fit()

    def batches(self, inputs: Sequence[Ids]) -> Iterator[list[int]]:
        """Indices of the inputs, in batches of about equal work, each sorted by length."""
        batches: list[list[int]] = []
        tokens = 0
        for index in sorted(range(len(inputs)), key=lambda i: tuple(self._batch_order(inputs[i]))):
            if not batches or tokens + len(inputs[index]) > self.batch_tokens:
                batches.append([])
                tokens = 0
            batches[-1].append(index)
            tokens += len(inputs[index])
        return (sorted(batch, key=lambda index: len(inputs[index])) for batch in batches)

    @property
    def head_rows(self) -> int:
        """How many states to give the head at once: it reads the vocabulary once for them all."""
        return min(self.batch_tokens // 2, _MOST_HEAD_ROWS)

    def for_scores(self) -> "Network":
        """The one whose states the head should read. Probes can bear more rounding than it can."""
        return self

    def _batch_order(self, ids: Ids) -> Ids:
        return [len(ids)]

    def states(
        self, inputs: Sequence[Ids], rows: Tensor | None = None, depth: int | None = None
    ) -> Tensor:
        """Hidden states at layers 0 to `depth`: [layer, row, hidden], in float32.

        In a model with a final norm, each layer is put through it.
        The inputs' tokens are laid end to end with no padding, and `rows` picks among them, in
        rising order. A batch that the device has no room for is halved, and so are later ones.
        """

        def in_halves() -> Tensor:
            first, second = inputs[: len(inputs) // 2], inputs[len(inputs) // 2 :]
            cut = sum(map(len, first))
            self.batch_tokens = min(self.batch_tokens, cut)
            parts = (None, None) if rows is None else (rows[rows < cut], rows[rows >= cut] - cut)
            halves = zip((first, second), parts, strict=True)
            return torch.cat([self.states(half, part, depth) for half, part in halves], dim=1)

        whole = partial(self._states, inputs, rows, depth)
        return memory.or_else(whole, in_halves if len(inputs) > 1 else None)

    @abstractmethod
    def _states(self, inputs: Sequence[Ids], rows: Tensor | None, depth: int | None) -> Tensor: ...

    @abstractmethod
    def patched(self, source: Ids, target: Ids, tokens: Tensor, position: int) -> Tensor:
        """The last state at `position` of sequences that mix two inputs' states.

        `tokens` [patch, token] picks each sequence from the source's tokens and then the target's.
        The result has each patch made at each layer below the last: [layer, patch, hidden].
        """

    @abstractmethod
    def logits(self, states: Tensor) -> Iterator[Tensor]:
        """The head on states [row, hidden], in successive blocks [vocabulary entry, row]."""

    def entry_logits(self, states: Tensor, entries: Tensor) -> Tensor:
        """The logit of one vocabulary entry for each state: [row, hidden], [row] -> [row]."""
        parts = zip(states.split(self.head_rows), entries.split(self.head_rows), strict=True)
        return torch.cat(
            [torch.cat(list(self.logits(x))).gather(0, at[None])[0] for x, at in parts]
        )

    def _tokens_that_fit(self) -> int:
        if self.device.type != "cuda":
            return _CPU_TOKENS if self.device.type == "cpu" else 8 * _CPU_TOKENS
        # Each token's states and working space, in a quarter of what is free.
        each = 4 * self.width * (self.depth + 16)
        free = torch.cuda.mem_get_info(self.device)[0]
        return int(min(max(free // 4 // each, _CPU_TOKENS), _MOST_TOKENS))


def equal_runs(inputs: Sequence[Ids]) -> list[list[Ids]]:
    """Neighbouring inputs of one length, which stack without padding."""
    return [list(run) for _, run in groupby(inputs, key=len)]
