"""A forward pass for the BERT and RoBERTa families, tuned for inference.

Tokens are packed with no padding, attention runs on groups of equal length, Q, K and V are one
product, and the last block computes only the rows that are asked for.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PretrainedConfig

from ..base import host
from .network import Ids, Network, equal_runs
from .onednn import Linear

_FAMILIES = {"bert", "roberta", "xlm-roberta", "camembert"}
_HEAD_BLOCK = 512  # logits at a time for each token of a batch, so that they stay in the cache
_LEVEL_ENTRIES = 2048


def supports(config: PretrainedConfig) -> bool:
    absolute = getattr(config, "position_embedding_type", "absolute") == "absolute"
    return config.model_type in _FAMILIES and config.hidden_act == "gelu" and absolute


def _joined(*layers: nn.Linear) -> Linear:
    return Linear(torch.cat([x.weight for x in layers]), torch.cat([x.bias for x in layers]))


class Block:
    """One transformer block, with its own copy of the weights."""

    def __init__(self, layer: Any, heads: int) -> None:
        attention = layer.attention
        self.heads = heads
        self.qkv = _joined(attention.self.query, attention.self.key, attention.self.value)
        self.merge = _joined(attention.output.dense)
        self.first_norm = deepcopy(attention.output.LayerNorm)
        self.widen = _joined(layer.intermediate.dense)
        self.narrow = _joined(layer.output.dense)
        self.second_norm = deepcopy(layer.output.LayerNorm)

    def __call__(self, x: Tensor, shapes: list[tuple[int, int]], rows: Tensor | None) -> Tensor:
        """x is [token, hidden]; `shapes` gives each run's (sentences, length)."""
        x = x.to(self.first_norm.weight.dtype)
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
        return self.second_norm(self.narrow(self.widen(x, gelu=True)).add_(x))  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Packed:
    """The weights that are copied out of the model, in the dtype that they are multiplied in."""

    blocks: list[Block]
    decoder: Tensor | None  # only where that is not float32


def pack(model: Any, device: torch.device, dtype: torch.dtype) -> Packed:
    heads = model.config.num_attention_heads
    blocks = [Block(layer.to(device, dtype), heads) for layer in model.base_model.encoder.layer]
    decoder = model.get_output_embeddings().weight
    return Packed(blocks, None if dtype == decoder.dtype else decoder.to(device, dtype))


class TunedNetwork(Network):
    def __init__(self, model: Any, packed: Packed, device: torch.device) -> None:
        """The model gives the embeddings and the head. Its own blocks are left unread."""
        del model.base_model.encoder
        super().__init__(model.to(device), device)
        self._blocks = packed.blocks
        self._embed = model.base_model.embeddings
        # RoBERTa counts positions from just after its padding id.
        self._first_position = getattr(self._embed, "padding_idx", -1) + 1
        if model.config.model_type == "bert":
            head = model.cls.predictions
            dense, self._head_norm = head.transform.dense, head.transform.LayerNorm
        else:
            head = model.lm_head
            dense, self._head_norm = head.dense, head.layer_norm
        self._head_dense = _joined(dense)
        self._decoder, self._decoder_bias = head.decoder.weight, head.decoder.bias
        self._fast_decoder = packed.decoder

    def _states(self, inputs: Sequence[Ids], rows: Tensor | None, depth: int | None) -> Tensor:
        ids = torch.tensor(list(chain.from_iterable(inputs)), device=self.device)
        positions = torch.tensor([p for x in inputs for p in range(len(x))], device=self.device)
        shapes = [(len(run), len(run[0])) for run in equal_runs(inputs)]
        blocks = self._blocks[:depth]
        x = self._embed.LayerNorm(
            self.embeddings[ids]
            + self._embed.token_type_embeddings.weight[0]
            + self._embed.position_embeddings.weight[positions + self._first_position]
        )
        states = x.new_empty(len(blocks) + 1, len(x if rows is None else rows), x.shape[1])
        for layer, block in enumerate(blocks):
            states[layer] = x if rows is None else x[rows]
            with host.current.step():
                x = block(x, shapes, rows if block is blocks[-1] else None)
        states[-1] = x if blocks or rows is None else x[rows]
        return states  # type: ignore[no-any-return]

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
        return products.sum(-1) + self._decoder_bias[entries]  # type: ignore[no-any-return]

    def _features(self, states: Tensor) -> Tensor:
        return self._head_norm(self._head_dense(states.contiguous(), gelu=True))  # type: ignore[no-any-return]
