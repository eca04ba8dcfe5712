"""One transformer block, of any family."""

import torch
from torch import Tensor
from torch.nn import functional

from .architecture import Layer
from .layout import Layout
from .parts import Weights


class Block:
    """Its products are in `dtype`. The sums and norms between them are always in float32."""

    def __init__(self, weights: Weights, layer: Layer, dtype: torch.dtype) -> None:
        weights.map_anew()
        parts = layer.parts
        self._architecture, self._layer, self._dtype = weights.architecture, layer, dtype
        self._qkv, self._merge, self._widen, self._narrow = (
            weights.linear(parts[role], dtype) for role in ("qkv", "merge", "widen", "narrow")
        )
        self._gate = weights.linear(parts["gate"], dtype) if "gate" in parts else None
        self._first_norm, self._second_norm, self._query_norm, self._key_norm = (
            weights.norm(parts, f"{role}_norm") for role in ("first", "second", "query", "key")
        )
        heads, width = self._architecture.heads, self._merge.inputs
        if width % heads:
            raise ValueError(f"{heads} heads do not divide its width, {width}")
        self._head_size = width // heads
        key_heads = (self._qkv.outputs - width) // 2 // self._head_size
        self._heads = [heads, key_heads, key_heads]  # of the queries, the keys and the values

    def __call__(self, x: Tensor, layout: Layout, wanted: Tensor | slice = slice(None)) -> Tensor:
        """From [node, hidden] to the same, for the `wanted` nodes."""
        if not self._architecture.norm_first:
            x = self._first_norm(self._attend(x, layout, wanted).add_(x[wanted]))
            return self._second_norm(self._feed(x).add_(x))
        attended = self._attend(self._first_norm(x), layout, wanted).add_(x := x[wanted])
        fed = self._feed(self._second_norm(x if self._architecture.side_by_side else attended))
        return fed.add_(attended)

    def _feed(self, x: Tensor) -> Tensor:
        x = x.to(self._dtype)
        wide = self._widen(x, self._architecture.activation)
        return self._narrow(wide.mul_(self._gate(x)) if self._gate else wide).float()

    def _attend(self, x: Tensor, layout: Layout, wanted: Tensor | slice) -> Tensor:
        qkv = self._queries_keys_values(x, layout)[layout.nodes]
        attended = qkv.new_empty(len(qkv), self._heads[0], self._head_size)
        sizes = [count * length for count, length in layout.shapes]
        runs = zip(qkv.split(sizes), attended.split(sizes), layout.shapes, strict=True)
        for run, out, shape in runs:
            query, key, value = run.unflatten(0, shape).transpose(1, 2).split(self._heads, dim=1)
            context = functional.scaled_dot_product_attention(
                query,
                key,
                value,
                self._within_reach(shape[1], x.device),
                is_causal=self._architecture.is_causal,
                enable_gqa=self._heads[0] != self._heads[1],
            )
            out.unflatten(0, shape).copy_(context.transpose(1, 2))
        return self._merge(attended[layout.tokens][wanted].flatten(1)).float()

    def _queries_keys_values(self, x: Tensor, layout: Layout) -> Tensor:
        """[node, head, feature]."""
        qkv = self._qkv(x.to(self._dtype)).view(len(x), -1, self._head_size)
        if "query_norm" in self._layer.parts:
            query, key, _ = qkv.split(self._heads, dim=1)
            query.copy_(self._query_norm(query.float()))
            key.copy_(self._key_norm(key.float()))
        if base := self._layer.rotation:
            size = int(self._head_size * self._architecture.rotated_share)
            layout.rotate(qkv[:, : -self._heads[2], :size], base)
        return qkv

    def _within_reach(self, length: int, device: torch.device) -> Tensor | None:
        if (reach := self._layer.reach) is None or length <= reach + 1:
            return None
        positions = torch.arange(length, device=device)
        return (positions[:, None] - positions).abs() <= reach
