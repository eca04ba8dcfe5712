"""A checkpoint's tensors, as the parts of the pass."""

from collections.abc import Callable
from functools import cache, partial

import torch
from torch import Tensor
from torch.nn import functional

from .. import weights
from ..checkpoints import Checkpoint
from ..onednn import Linear, is_faster
from .architecture import Architecture, Part, Parts, tensor_names

Norm = Callable[[Tensor], Tensor]
_SLICES = 8  # in which a large table is converted


class Weights:
    """What was read of a mapped file stays in memory as long as the mapping does. So the files
    are mapped anew for each block, and only one block is ever held twice.
    """

    def __init__(
        self, checkpoint: Checkpoint, architecture: Architecture, device: torch.device
    ) -> None:
        self.architecture, self.device = architecture, device
        self._read = weights.reader(checkpoint)
        self._tensors: weights.Tensors = {}
        self._scratch = cache(torch.empty)
        self.map_anew()
        self._words = architecture.around_layers["words"].tensors("weight")[0]
        needed = tensor_names(architecture.around_layers, *(x.parts for x in architecture.layers))
        folders = {name.partition(".")[0] for name in needed}
        found = {name for name in self._tensors if name.partition(".")[0] in folders}
        if architecture.is_tied and architecture.decoder in self._tensors.keys() - found:
            # A file may keep a tied table under either of its names.
            self._words = self._words if self._words in found else architecture.decoder
            found |= set(architecture.around_layers["words"].tensors("weight"))
        weights.check_encoder(checkpoint, needed - found, found - needed)

    def map_anew(self) -> None:
        prefix = self.architecture.prefix
        self._tensors = {name.removeprefix(prefix): x for name, x in self._read().items()}

    @property
    def has_head(self) -> bool:
        architecture, names = self.architecture, self._tensors.keys()
        return (
            tensor_names(architecture.before_decoder) <= names
            and (architecture.is_tied or architecture.decoder in names)
            and (not architecture.decoder_bias or not names.isdisjoint(architecture.decoder_bias))
        )

    def words(self) -> Tensor:
        return self._table(self._words)

    def decoder(self, words: Tensor) -> tuple[Tensor, Tensor | None]:
        """Its weight and its bias. A file may hold the table of words twice."""
        name, tensors = self.architecture.decoder, self._tensors
        is_tied = self.architecture.is_tied and (
            name not in tensors or torch.equal(tensors[name]()[:256], tensors[self._words]()[:256])
        )
        biases = (self._copy(tensors[x]()) for x in self.architecture.decoder_bias if x in tensors)
        bias = next(biases, None)
        return words if is_tied else self._table(name), bias

    def weight(self, parts: Parts, role: str) -> Tensor | None:
        return self._joined(parts[role], "weight") if role in parts else None

    def linear(self, part: Part, dtype: torch.dtype = torch.float32) -> Linear:
        rows = self._arranged(part, "weight")
        sizes = list(map(len, rows))
        # oneDNN makes its own copy. Freeing ours each time would leave holes in the heap.
        empty = self._scratch if is_faster(self.device, sum(sizes)) else torch.empty
        weight = empty(sum(sizes), rows[0].shape[1], dtype=dtype, device=self.device)
        for place, tensor in zip(weight.split(sizes), rows, strict=True):
            place.copy_(tensor)
        return Linear(weight, self._joined(part, "bias", dtype))

    def norm(self, parts: Parts, role: str) -> Norm:
        """One that the model does not have leaves its input as it is."""
        if (weight := self.weight(parts, role)) is None:
            return lambda x: x
        options = {"normalized_shape": weight.shape, "weight": weight, "eps": self.architecture.eps}
        if self.architecture.rms_norm:
            return partial(functional.rms_norm, **options)  # type: ignore[arg-type]
        return partial(functional.layer_norm, bias=self._joined(parts[role], "bias"), **options)  # type: ignore[arg-type]

    def _joined(self, part: Part, kind: str, dtype: torch.dtype = torch.float32) -> Tensor | None:
        tensors = self._arranged(part, kind)
        return torch.cat(tensors).to(self.device, dtype) if tensors else None

    def _arranged(self, part: Part, kind: str) -> list[Tensor]:
        return [part.arrange(self._tensors[name]()) for name in part.tensors(kind)]

    def _copy(self, tensor: Tensor) -> Tensor:
        return tensor.to(self.device, torch.float32, copy=True)

    def _table(self, name: str) -> Tensor:
        """Where it can be used as it is, it stays mapped, and only the rows in use are read."""
        table = self._tensors[name]()
        if (table.device, table.dtype) != (self.device, torch.float32):
            table = torch.empty(table.shape, device=self.device)
            for number, rows in enumerate(table.chunk(_SLICES)):
                self.map_anew()
                rows.copy_(self._tensors[name]().chunk(_SLICES)[number])
        return table
