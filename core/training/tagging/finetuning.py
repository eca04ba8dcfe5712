"""Training the whole model on one task, as the paper did."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ...base import host, store
from ...base.progress import Meter, chunks
from ...base.sampling import SEED, shuffled
from ...data.corpora.hebrew import Token
from ...engine import memory, onednn
from ...engine.imports import import_transformers
from .. import schedule, snapshots
from . import heads
from .catalogue import Splits, Task
from .heads import Input
from .labels import Labels, Sentence

BATCH = 24
HEAD_LEARNING_RATE = 2e-3
_PIECES_AT_ONCE = 2048
_POOL = 40 * BATCH  # sentences are sorted by length within pools of this many, to spare padding


class Tagger(nn.Module):
    def __init__(
        self, folder: Path, labels: Labels, device: torch.device, dtype: torch.dtype
    ) -> None:
        import_transformers()
        from transformers import AutoModel

        super().__init__()
        torch.manual_seed(SEED)
        self.encoder: Any = AutoModel.from_pretrained(
            folder, dtype=torch.float32, trust_remote_code=False
        )
        self.head = nn.Linear(self.encoder.config.hidden_size, sum(labels.sizes))
        self.labels, self._dtype = labels, dtype
        self.pieces_at_once = _PIECES_AT_ONCE * (4 if device.type == "cuda" else 1)
        self.to(device)
        if dtype == torch.float32 and onednn.is_faster(device):
            onednn.use_in_training(self.encoder)

    def forward(self, inputs: Sequence[Input]) -> Tensor:
        """[token, label]."""
        device = self.head.weight.device
        ids = [torch.tensor(one.ids, device=device) for one in inputs]
        padded = pad_sequence(
            ids, batch_first=True, padding_value=self.encoder.config.pad_token_id or 0
        )
        mask = pad_sequence([torch.ones_like(one) for one in ids], batch_first=True)
        is_half = self._dtype == torch.bfloat16
        with torch.autocast(device.type, self._dtype) if is_half else nullcontext():
            states = self.encoder(input_ids=padded, attention_mask=mask).last_hidden_state
        starts = range(0, padded.numel(), padded.shape[1])
        return self.head(heads.token_vectors(states.flatten(0, 1).float(), inputs, starts))  # type: ignore[no-any-return]

    def at_once(self, inputs: Sequence[Input]) -> int:
        """How many such inputs to run together. Long comments would take ten gigabytes."""
        return max(self.pieces_at_once // max(len(one.ids) for one in inputs), 1)

    @torch.no_grad()
    def predict(self, sentences: Sequence[Sentence], inputs: Sequence[Input]) -> list[list[Token]]:
        self.eval()
        order = sorted(range(len(inputs)), key=lambda index: len(inputs[index].ids))
        parts = (
            part
            for batch in chunks(order, BATCH)
            for part in chunks(batch, self.at_once([inputs[batch[-1]]]))
        )
        scores = torch.cat([self([inputs[index] for index in part]).cpu() for part in parts])
        ordered = [sentences[index] for index in order]
        found = heads.predict(self.labels, ordered, scores, heads.allowed(self.labels, ordered))
        return [tokens for _, tokens in sorted(zip(order, found, strict=True))]


def train(
    task: Task, tagger: Tagger, gold: Splits, inputs: Mapping[str, Sequence[Input]], folder: Path
) -> int:
    """Leave the tagger at the epoch that did best on dev, and give that epoch, counting from 1.

    `folder` keeps a checkpoint of each epoch's end.
    """
    parameters: list[Tensor] = list(tagger.parameters())
    optimisers = optimisers_for(tagger, task.learning_rate)
    peaks = [[group["lr"] for group in optimiser.param_groups] for optimiser in optimisers]
    latest, best = folder / "latest.safetensors", folder / "best.safetensors"
    dev_scores: list[float] = []
    if latest.exists() and not store.is_fresh():
        dev_scores = snapshots.restore(snapshots.read(latest), parameters, optimisers)["merits"]
    epochs = [batches(inputs["train"], epoch) for epoch in range(task.epochs)]
    steps = task.epochs * len(epochs[0])
    meter = Meter(f"Fine-tuning for {task.name}", steps)
    meter.advance(done := len(dev_scores) * len(epochs[0]), resumed=True)
    schedules = [
        schedule.linear(*pair, steps, done) for pair in zip(optimisers, peaks, strict=True)
    ]
    for epoch in range(len(dev_scores), task.epochs):
        torch.manual_seed(SEED + epoch)  # so that dropout repeats after a restart
        tagger.train()
        for batch in epochs[epoch]:
            host.current.give_way()
            step(
                tagger,
                optimisers,
                [gold["train"][i] for i in batch],
                [inputs["train"][i] for i in batch],
            )
            for rates in schedules:
                rates.step()
            meter.advance(1)
        dev_scores.append(
            heads.main_score(task, gold["dev"], tagger.predict(gold["dev"], inputs["dev"]))
        )
        if dev_scores[-1] > max(dev_scores[:-1], default=-1):
            snapshots.write(snapshots.snapshot(parameters, []), best)
        snapshots.write(snapshots.snapshot(parameters, optimisers, merits=dev_scores), latest)
    snapshots.restore(snapshots.read(best), parameters, [])
    return dev_scores.index(max(dev_scores)) + 1


def optimisers_for(tagger: Tagger, learning_rate: float) -> list[torch.optim.Optimizer]:
    # A batch touches few of the embeddings, which are half of a multilingual model's weights.
    table = tagger.encoder.get_input_embeddings()
    table.sparse = table.weight.device.type in ("cpu", "cuda")  # Apple's GPU lacks the operations
    body = [parameter for parameter in tagger.encoder.parameters() if parameter is not table.weight]
    groups: list[dict[str, Any]] = [
        {"params": body},
        {"params": list(tagger.head.parameters()), "lr": HEAD_LEARNING_RATE},
    ]
    return [
        torch.optim.AdamW(groups, learning_rate, fused=table.sparse or None),
        (torch.optim.SparseAdam if table.sparse else torch.optim.Adam)(
            [table.weight], learning_rate
        ),
    ]


def batches(inputs: Sequence[Input], epoch: int) -> list[Sequence[int]]:
    pools = chunks(shuffled(range(len(inputs)), lambda index: (epoch, index)), _POOL)
    found = [
        b for pool in pools for b in chunks(sorted(pool, key=lambda i: len(inputs[i].ids)), BATCH)
    ]
    return shuffled(found, lambda batch: (epoch, "batch", batch[0]))


def step(
    tagger: Tagger,
    optimisers: Sequence[torch.optim.Optimizer],
    sentences: Sequence[Sentence],
    inputs: Sequence[Input],
) -> None:
    _gradients(tagger, sentences, inputs)
    nn.utils.clip_grad_norm_(optimisers[0].param_groups[0]["params"], 1.0)
    for optimiser in optimisers:
        optimiser.step()
        optimiser.zero_grad()


def _gradients(tagger: Tagger, sentences: Sequence[Sentence], inputs: Sequence[Input]) -> None:
    """The batch goes through in parts, which get smaller if the device runs out of memory."""
    labels, tokens = tagger.labels, sum(map(len, sentences))
    size = min(tagger.at_once(inputs), len(inputs))

    def in_parts() -> None:
        for part, encoded in zip(chunks(sentences, size), chunks(inputs, size), strict=True):
            scores = tagger(encoded)
            open_labels, truth = (
                x(labels, part).to(scores.device) for x in (heads.allowed, heads.targets)
            )
            (heads.loss(labels, scores, open_labels, truth) * len(truth) / tokens).backward()

    def in_smaller_parts() -> None:
        tagger.zero_grad()
        tagger.pieces_at_once = size // 2 * max(len(one.ids) for one in inputs)
        _gradients(tagger, sentences, inputs)

    memory.or_else(in_parts, in_smaller_parts if size > 1 else None)
