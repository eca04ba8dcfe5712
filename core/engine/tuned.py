"""A forward pass for the BERT and RoBERTa families, tuned for inference.

Tokens are packed with no padding, attention runs on groups of equal length, Q, K and V are one
product, and the last block computes only the rows that are asked for.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import torch
from torch import Tensor
from torch.nn import functional

from ..base import host
from .bert_weights import Weights
from .network import Ids, Network, equal_runs
from .onednn import Linear

_HEAD_BLOCK = 512  # logits at a time for each token of a batch, so that they stay in the cache
_LEVEL_ENTRIES = 2048


class Block:
    """One transformer block, with its own copy of the weights."""

    def __init__(self, weights: Weights, number: int) -> None:
        layer = weights.under(f"encoder.layer.{number}.")
        self.heads, self.dtype = weights.config.num_attention_heads, weights.dtype
        self.qkv = layer.linear(*(f"attention.self.{x}" for x in ("query", "key", "value")))
        self.merge = layer.linear("attention.output.dense")
        self.first_norm = layer.norm("attention.output.LayerNorm")
        self.widen = layer.linear("intermediate.dense")
        self.narrow = layer.linear("output.dense")
        self.second_norm = layer.norm("output.LayerNorm")

    def __call__(self, x: Tensor, shapes: list[tuple[int, int]], rows: Tensor | None) -> Tensor:
        """x is [token, hidden]; `shapes` gives each run's (sentences, length)."""
        x = x.to(self.dtype)
        attended = torch.empty_like(x)
        sizes = [count * length for count, length in shapes]
        for qkv, out, shape in zip(
            self.qkv(x).split(sizes), attended.split(sizes), shapes, strict=True
        ):
            query, key, value = qkv.view(*shape, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
            context = functional.scaled_dot_product_attention(query, key, value)
            out.view(*shape, self.heads, -1).copy_(context.transpose(1, 2))
        if rows is not None:
            x, attended = x[rows], attended[rows]
        x = self.first_norm(self.merge(attended).add_(x))
        return self.second_norm(self.narrow(self.widen(x, gelu=True)).add_(x))


class TunedNetwork(Network):
    def __init__(self, weights: Weights, blocks: list[Block], dtype: torch.dtype) -> None:
        """`weights` gives the embeddings and any head. `dtype` is for the decoder alone."""
        words = weights.tensor("embeddings.word_embeddings.weight")
        super().__init__(words, len(blocks), words.shape[1])
        self._blocks, self._embedding_norm = blocks, weights.norm("embeddings.LayerNorm")
        self._token_type = weights.tensor("embeddings.token_type_embeddings.weight")[0]
        self._positions = weights.tensor("embeddings.position_embeddings.weight")[
            weights.config.first_position :
        ]
        self.max_length = len(self._positions)
        if weights.has_head:
            self._head_dense, self._head_norm = (
                weights.linear("head.dense"),
                weights.norm("head.norm"),
            )
            self._decoder = words if weights.is_tied else weights.tensor("head.decoder.weight")
            self._decoder_bias = weights.tensor("head.bias")
            self._fast_decoder = None if dtype == torch.float32 else self._decoder.to(dtype)

    def _states(self, inputs: Sequence[Ids], rows: Tensor | None, depth: int | None) -> Tensor:
        ids = torch.tensor(list(chain.from_iterable(inputs)), device=self.device)
        positions = torch.tensor([p for x in inputs for p in range(len(x))], device=self.device)
        shapes = [(len(run), len(run[0])) for run in equal_runs(inputs)]
        blocks = self._blocks[:depth]
        x = self._embedding_norm(
            self.embeddings[ids] + self._token_type + self._positions[positions]
        )
        states = x.new_empty(len(blocks) + 1, len(x if rows is None else rows), x.shape[1])
        for layer, block in enumerate(blocks):
            states[layer] = x if rows is None else x[rows]
            with host.current.step():
                x = block(x, shapes, rows if block is blocks[-1] else None)
        states[-1] = x if blocks or rows is None else x[rows]
        return states

    def patched(self, source: Ids, target: Ids, tokens: Tensor, position: int) -> Tensor:
        states, length = self.states([source, target], depth=self.depth - 1), tokens.shape[1]
        x = states.new_empty(0, self.width)
        for layer, block in enumerate(self._blocks):
            # Each layer's patches join the batch at that layer.
            x = torch.cat([x, states[layer, tokens.flatten()]])
            read = torch.arange(position, len(x), length, device=self.device)
            with host.current.step():
                last = block is self._blocks[-1]
                x = block(x, [(len(read), length)], read if last else None)
        return x.float().view(self.depth, len(tokens), -1)

    def logits(self, states: Tensor) -> Iterator[Tensor]:
        features = self._features(states)
        # The states take the weight's role: packing them is cheap, while a packed copy of the
        # decoder would double XLM-R's 770 MB of embeddings.
        if (decoder := self._fast_decoder) is None:
            decoder, level, by_states = self._decoder, None, Linear(features)
        else:
            # bfloat16 would round a logit of 60 to a quarter. So each is taken relative to the
            # best of the vocabulary's first entries, which leaves the large ones near 0.
            features = features.to(decoder.dtype)
            level = (decoder[:_LEVEL_ENTRIES] @ features.T).amax(0)
            by_states = Linear(features, -level)
        size = max(_HEAD_BLOCK * self.batch_tokens // len(states), 1024)
        for entries, bias in zip(decoder.split(size), self._decoder_bias.split(size), strict=True):
            with host.current.step():
                block = by_states(entries).float().add_(bias[:, None])
            yield block if level is None else block.add_(level.float())

    def entry_logits(self, states: Tensor, entries: Tensor) -> Tensor:
        products = self._features(states) * self._decoder[entries]
        return products.sum(-1) + self._decoder_bias[entries]

    def _features(self, states: Tensor) -> Tensor:
        return self._head_norm(self._head_dense(states.contiguous(), gelu=True))
