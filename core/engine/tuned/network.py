"""The embeddings, the blocks and the head, put together."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property

import torch
from torch import Tensor

from ...base import host
from ..network import Ids, Network
from ..precision import Arithmetic
from .block import Block
from .fast_head import FastHead
from .head import Head
from .layout import Layout, lay_out
from .parts import Weights

_HEAD_BLOCK = 512  # logits at a time for each token of a batch, so that they stay in the cache
_SAMPLE = 48


class TunedNetwork(Network):
    def __init__(self, weights: Weights, arithmetic: Arithmetic) -> None:
        architecture, words = weights.architecture, weights.words()
        parts, depth = architecture.around_layers, len(architecture.layers)
        super().__init__(words, depth, words.shape[1], architecture.is_causal)
        if weights.has_head:
            self._head, self._has_fast_head = Head(weights, words), arithmetic.has_fast_head
        self._embedding_norm = weights.norm(parts, "embedding_norm")
        self._final_norm = weights.norm(parts, "final_norm")
        self._positions = positions = weights.weight(parts, "positions")
        if positions is not None:
            self._positions = positions[architecture.first_position :]
            if (types := weights.weight(parts, "token_types")) is not None:
                self._positions += types[0]
        self.max_length = architecture.max_length or len(self._positions)  # type: ignore[arg-type]
        self._blocks = [Block(weights, layer, arithmetic.dtype) for layer in architecture.layers]
        self._for_scores: Network | None = None
        if architecture.scores_need_float32 and arithmetic.dtype != torch.float32:
            self._for_scores = finer = copy(self)
            finer._blocks = [Block(weights, layer, torch.float32) for layer in architecture.layers]

    def for_scores(self) -> Network:
        return self._for_scores or self

    def _batch_order(self, ids: Ids) -> Ids:
        return ids if self.is_causal else [len(ids)]  # so that those that begin alike meet

    def _states(self, inputs: Sequence[Ids], rows: Tensor | None, depth: int | None) -> Tensor:
        pieces, layout = lay_out(inputs, self.is_causal, self.device)
        x, wanted, blocks = self._embed(pieces, layout), layout.nodes_of(rows), self._blocks[:depth]
        states = x.new_empty(len(blocks) + 1, *x[wanted].shape)
        for layer, block in enumerate(blocks):
            states[layer] = self._final_norm(x[wanted])
            with host.current.step():
                if block is blocks[-1] and rows is not None:
                    x, wanted = block(x, layout, wanted), slice(None)
                else:
                    x = block(x, layout)
        states[-1] = self._final_norm(x[wanted])
        return states

    def patched(self, source: Ids, target: Ids, tokens: Tensor, position: int) -> Tensor:
        pieces, both = lay_out([source, target], False, self.device)
        entering, length = self._embed(pieces, both), tokens.shape[1]
        x = entering[:0]
        for block in self._blocks:
            # Each layer's patches join the batch at that layer.
            x = torch.cat([x, entering[tokens.flatten()]])
            places = torch.arange(len(x), device=self.device)
            layout = Layout([(len(x) // length, length)], places % length)
            with host.current.step():
                if block is self._blocks[-1]:
                    x = block(x, layout, places[position::length])
                else:
                    x, entering = block(x, layout), block(entering, both)
        return self._final_norm(x).view(self.depth, len(tokens), -1)

    def logits(self, states: Tensor) -> Iterator[Tensor]:
        size = max(_HEAD_BLOCK * self.batch_tokens // len(states), 1024)
        return self._decoder.logits(self._head.features(states), size)

    def entry_logits(self, states: Tensor, entries: Tensor) -> Tensor:
        return self._decoder.entry_logits(self._head.features(states), entries)

    @cached_property
    def _decoder(self) -> Head | FastHead:
        """It is made at its first use, since probes need none."""
        if not self._has_fast_head:
            return self._head
        # Any pieces will do to see how large the features are. The first ones are seldom words.
        count = min(_SAMPLE, self.max_length)
        pieces = torch.arange(300, 300 + 7 * count, 7) % len(self.embeddings)
        sample = self.states([pieces.tolist()]).flatten(0, 1)
        return FastHead(self._head, self._head.features(sample))

    def _embed(self, pieces: Tensor, layout: Layout) -> Tensor:
        x = self.embeddings[pieces]
        if self._positions is not None:
            x += self._positions[layout.positions]
        return self._embedding_norm(x)
