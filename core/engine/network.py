"""What every architecture offers: hidden states at all layers, and its head on any state."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor

Ids = Sequence[int]


class Network(ABC):
    def __init__(self, model: Any, device: torch.device) -> None:
        self.device = device
        self.depth: int = model.config.num_hidden_layers
        self.batch_tokens = 1024 if device.type == "cpu" else 16384
        self.embeddings: Tensor = model.get_input_embeddings().weight.detach().to(device)
        # Threads take turns by the batch: two passes at once only fight over the cores.
        self.lock = threading.Lock()

    def batches(self, inputs: Sequence[Ids]) -> Iterator[list[int]]:
        """Indices of the inputs, sorted by length and cut into batches of about equal work."""
        batch: list[int] = []
        tokens = 0
        for index in sorted(range(len(inputs)), key=lambda i: len(inputs[i])):
            if batch and tokens + len(inputs[index]) > self.batch_tokens:
                yield batch
                batch, tokens = [], 0
            batch.append(index)
            tokens += len(inputs[index])
        if batch:
            yield batch

    @abstractmethod
    def states(
        self, inputs: Sequence[Ids], rows: Tensor | None = None, depth: int | None = None
    ) -> Tensor:
        """Hidden states at layers 0 to `depth`: [layer, row, hidden], in float32.

        The inputs' tokens are laid end to end with no padding, and `rows` picks among them.
        """

    @abstractmethod
    def logits(self, states: Tensor) -> Iterator[Tensor]:
        """The head on states [row, hidden], in successive blocks [vocabulary entry, row]."""

    def entry_logits(self, states: Tensor, entries: Tensor) -> Tensor:
        """The logit of one vocabulary entry for each state: [row, hidden], [row] -> [row]."""
        return torch.cat(
            [
                torch.cat(list(self.logits(part))).gather(0, chosen[None])[0]
                for part, chosen in zip(states.split(256), entries.split(256), strict=True)
            ]
        )


def equal_runs(inputs: Sequence[Ids]) -> list[list[Ids]]:
    """Neighbouring inputs of one length, which stack without padding."""
    return [list(run) for _, run in groupby(inputs, key=len)]
