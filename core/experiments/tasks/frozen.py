"""A task's linear head on each layer of a frozen model."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ...base.sampling import SEED
from ...readouts.probes import words
from ...training.tagging import heads
from ...training.tagging.labels import Labels, Sentence

EPOCHS = 4
LEAST_STEPS = 600  # a small training set takes more epochs
BATCH = 512
LEARNING_RATE = 4e-3


def train(
    name: str,
    labels: Labels,
    sentences: Sequence[Sentence],
    held: Tensor,
    device: torch.device,
    dtype: torch.dtype,
) -> Tensor:
    """From vectors [layer, token, hidden] to heads [layer, hidden + 1, label], the bias last."""
    truth, open_labels = heads.targets(labels, sentences), heads.allowed(labels, sentences)
    generator = torch.Generator().manual_seed(SEED)
    scale = words.Scale.of(held, generator, device)
    start = torch.zeros(held.shape[2] + 1, sum(labels.sizes))
    start[-1] = words.log_frequencies(truth, labels.sizes)
    epochs = max(EPOCHS, min(LEAST_STEPS * BATCH // len(truth), 20))
    orders = (torch.randperm(len(truth), generator=generator) for _ in range(epochs))
    batches = [batch for order in orders for batch in order.split(BATCH)]

    def loss(scores: Tensor, step: int) -> Tensor:
        rows = batches[step]
        return heads.loss(labels, scores, open_labels[rows].to(device), truth[rows].to(device))

    label = f"Training heads for {name}"
    trained = words.train(label, held, scale, start, batches, loss, rate=LEARNING_RATE, dtype=dtype)
    return scale.undone(trained).cpu()
