"""A set of probes at every layer: one for each kind of label, and one for the tree."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from ...base import store
from ...base.sampling import SEED
from ...data.treebanks.surface import Annotated
from ...engine.models import Model
from ...training.tagging.heads import Input
from . import trees, words

BATCH = 512  # words
LEARNING_RATE, DROPOUT = 3e-3, 0.2
_EPOCHS, _STEPS = (4, 15), 400  # a small training set takes more epochs, to reach these steps
_LEAST_STEPS = 100  # a few dozen sentences are one batch, and 15 steps would learn little
_LEAST_OTHERS = 10  # training words without the commonest label, for a kind of label to be learnt
_UNLABELLED = -100


class Reading(NamedTuple):
    """What the probes make of one sentence. Arrays are [layer, word]."""

    labels: dict[str, NDArray[np.str_]]  # by kind
    heads: NDArray[np.int64] | None


@dataclass(frozen=True)
class Probes:
    classes: Mapping[str, Sequence[str]]  # by kind of label
    weight: Tensor  # [layer, hidden + 1, output]: each kind's classes, and then any tree's outputs
    scale: words.Scale

    def read(self, held: Tensor, sentences: Sequence[Annotated]) -> list[Reading]:
        """`held` has the vectors of all the sentences' words."""
        layers = zip(self.scale.undone(self.weight), held, strict=True)
        every = torch.stack([words.outputs(x, vectors.to(x.device)).cpu() for x, vectors in layers])
        readings = []
        for sentence, outputs in zip(sentences, every.split(_lengths(sentences), 1), strict=True):
            *scores, points = _parts(outputs, self.classes)
            labels = {
                kind: np.array(classes)[part.argmax(-1).numpy()]
                for (kind, classes), part in zip(self.classes.items(), scores, strict=True)
            }
            heads = None
            if points.numel() and sentence.punctuation:
                heads = trees.decode(points, sentence.words, sentence.punctuation)
            readings.append(Reading(labels, heads))
        return readings

    def to_arrays(self, kind: str) -> store.Arrays:
        """One kind of label and the tree, in a byte a weight."""
        *scores, points = _parts(self.weight.cpu(), self.classes)
        kept = {x: part for x, part in zip(self.classes, scores, strict=True) if x == kind}
        weight = torch.cat([*kept.values(), points], dim=-1)
        step = weight[:, :-1].abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
        parts = {"steps": (weight[:, :-1] / step).round().to(torch.int8), "step": step}
        parts |= {"bias": weight[:, -1:], **self.scale._asdict()}
        classes = msgspec.json.encode({x: self.classes[x] for x in kept})
        arrays = {name: part.cpu().contiguous().numpy() for name, part in parts.items()}
        return arrays | {"classes": np.frombuffer(classes, np.uint8)}

    @classmethod
    def of(cls, parts: Mapping[str, Tensor]) -> "Probes":
        """Undo `to_arrays`."""
        classes = msgspec.json.decode(parts["classes"].cpu().numpy().tobytes())
        weight = torch.cat([parts["steps"] * parts["step"], parts["bias"]], dim=1)
        return cls(classes, weight, words.Scale(parts["mean"], parts["spread"]))


def vectors(model: Model, sentences: Sequence[Annotated], label: str = "") -> Tensor:
    """The mean of each word's pieces: [layer, word, hidden]."""
    inputs = []
    for sentence in sentences:
        encoded = model.vocabulary.encode(sentence.text, sentence.spans)
        last = len(encoded.ids) - 1
        # A word of which the tokenizer leaves nothing is read at its place.
        read = [x or range(at := min(x.start, last), at + 1) for x in encoded.spans]
        inputs.append(Input(encoded.ids, read, list(map(len, read))))
    return words.vectors(model.network, inputs, label)


def classes_of(sentences: Sequence[Annotated]) -> dict[str, list[str]]:
    """Of each kind of label that varies enough to be learnt."""
    kinds = dict.fromkeys(kind for sentence in sentences for kind in sentence.labels)
    counts = {kind: Counter(filter(None, _labels(sentences, kind))) for kind in kinds}
    return {
        kind: sorted(found)
        for kind, found in counts.items()
        if found.total() - max(found.values(), default=0) >= _LEAST_OTHERS
    }


def train(
    label: str,
    held: Tensor,
    sentences: Sequence[Annotated],
    classes: Mapping[str, Sequence[str]],
    device: torch.device,
    dtype: torch.dtype,
) -> Probes:
    """`held` has the vectors of all the sentences' words."""
    generator = torch.Generator().manual_seed(SEED)
    scale, truth = words.Scale.of(held, generator, device), _truth(sentences, classes)
    sizes = list(map(len, classes.values()))
    ranks = sum(trees.RANKS) if any(sentence.heads for sentence in sentences) else 0
    start = torch.zeros(held.shape[2] + 1, sum(sizes) + ranks)
    start[:-1, sum(sizes) :] = torch.randn(held.shape[2], ranks, generator=generator)
    start /= 4 * held.shape[2] ** 0.5
    if sizes:
        start[-1, : sum(sizes)] = words.log_frequencies(truth, sizes)

    firsts, groups = list(accumulate(_lengths(sentences), initial=0)), _of_like_length(sentences)
    rows = [
        torch.tensor([x for at in g for x in range(firsts[at], firsts[at + 1])]) for g in groups
    ]
    epochs = max(int(np.clip(_STEPS // len(groups), *_EPOCHS)), _LEAST_STEPS // len(groups))
    order = [
        int(x) for _ in range(epochs) for x in torch.randperm(len(groups), generator=generator)
    ]

    def loss(outputs: Tensor, step: int) -> Tensor:
        *scores, points = _parts(outputs, classes)
        losses = [
            functional.cross_entropy(part.mT, column.expand(len(part), -1), reduction="sum")
            for part, column in zip(scores, truth[rows[order[step]]].T.to(device), strict=True)
        ]
        batch = [sentences[at] for at in groups[order[step]]]
        starts = accumulate(_lengths(batch), initial=0)
        if parsed := {at: x.heads for at, x in zip(starts, batch, strict=False) if x.heads}:
            losses.append(trees.loss(points, list(parsed.values()), list(parsed)))
        return sum(losses, start=points.sum() * 0) / BATCH

    batches = [rows[at] for at in order]
    how = {"rate": LEARNING_RATE, "dropout": DROPOUT}
    return Probes(
        classes, words.train(label, held, scale, start, batches, loss, dtype=dtype, **how), scale
    )


def _parts(outputs: Tensor, classes: Mapping[str, Sequence[str]]) -> Sequence[Tensor]:
    """Each kind's outputs, and then the tree's."""
    sizes = list(map(len, classes.values()))
    return torch.split(outputs, [*sizes, outputs.shape[-1] - sum(sizes)], dim=-1)


def _lengths(sentences: Sequence[Annotated]) -> list[int]:
    return [len(sentence.spans) for sentence in sentences]


def _labels(sentences: Sequence[Annotated], kind: str) -> list[str]:
    return [label for sentence in sentences for label in sentence.labels[kind]]


def _truth(sentences: Sequence[Annotated], classes: Mapping[str, Sequence[str]]) -> Tensor:
    """[word, kind]."""
    truth = torch.empty(sum(_lengths(sentences)), len(classes), dtype=torch.long)
    for column, (kind, names) in enumerate(classes.items()):
        numbers = {name: number for number, name in enumerate(names)}
        truth[:, column] = torch.tensor(
            [numbers.get(x, _UNLABELLED) for x in _labels(sentences, kind)]
        )
    return truth


def _of_like_length(sentences: Sequence[Annotated]) -> list[list[int]]:
    """Batches of sentences, by index, that need little padding."""
    lengths, count = _lengths(sentences), BATCH
    groups: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if count >= BATCH:
            groups.append([])
            count = 0
        groups[-1].append(index)
        count += lengths[index]
    return groups
