"""The first paper's probe: the first token, a plain linear layer, and Adam at 2e-5."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ....base.resuming import resumable
from ....base.sampling import SEED, draw
from ....engine.models import Model
from .. import trainer
from .examples import INTACT, Example, Source, Swap, versions
from .features import views
from .scoring import Probe
from .training import SEEDS

LEARNING_RATE = 2e-5
BATCH = 32  # the paper gives none


def train(
    model: Model, sources: Sequence[Source], swap: Swap, examples_seen: int, *, identity: object
) -> Probe:
    """Corrupt half of the sentences, and repeat them until `examples_seen` have gone by."""
    sources = sources[:examples_seen]
    examples = [
        both[draw("corrupt", source.id) < 0.5]
        for source, both in zip(sources, versions(sources, swap), strict=True)
    ]

    def first_tokens(chunk: Sequence[Example]) -> list[bytes]:
        vectors = views(model, [example.text for example in chunk], ["cls"])["cls"].vectors
        return [vector.tobytes() for vector in vectors.transpose(0, 1).half().cpu().numpy()]

    device = model.network.device
    read = resumable("Reading sentences", ("cls", identity), examples, 64, bytes, first_tokens)
    vectors = torch.frombuffer(bytearray().join(read), dtype=torch.half)
    vectors = vectors.view(len(examples), model.network.depth + 1, -1).to(
        device
    )  # [example, layer, hidden]
    swapped = torch.tensor([float(example.pair != INTACT) for example in examples], device=device)

    generator = torch.Generator().manual_seed(SEED)
    layers, hidden = vectors.shape[1:]
    # Two outputs with torch's default start, as a classification head has.
    start = (2 * torch.rand(SEEDS, layers, hidden + 1, 2, generator=generator) - 1) / hidden**0.5
    head = start.to(device)
    epochs = -(-examples_seen // len(examples))
    order = torch.rand(SEEDS, epochs, len(examples), generator=generator).argsort(-1)
    batches = order.flatten(1)[:, :examples_seen].to(device).split(BATCH, dim=1)

    def losses(step: int) -> Iterator[Tensor]:
        batch = batches[step]  # [seed, example]
        margin = head[..., 1] - head[..., 0]
        logits = (vectors[batch].float() * margin[:, None, :, :-1]).sum(-1) + margin[:, None, :, -1]
        truth = swapped[batch][..., None].expand_as(logits)
        each = functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
        yield each.mean(1).sum()

    trainer.train("Training the paper's probes", [head], losses, [LEARNING_RATE] * len(batches))
    margin = (head[..., 1] - head[..., 0]).permute(1, 2, 0)  # [layer, hidden + 1, seed]
    return Probe(margin[:, :-1, :, None].contiguous(), margin[:, -1].contiguous())
