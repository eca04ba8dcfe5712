"""The one training loop of every probe. A kind of probe brings its parameters and its loss."""

from collections.abc import Callable, Iterable, Sequence

import safetensors.torch
import torch
from torch import Tensor

from ...base import host, store
from ...base.progress import Meter
from ...training import snapshots

_CHECKPOINT_STEPS = 10


def train(
    label: str,
    parameters: Sequence[Tensor],
    losses: Callable[[int], Iterable[Tensor]],
    rates: Sequence[float],
    *,
    weight_decay: float = 0,
    checkpoint: str = "",
) -> None:
    """Change the parameters in place, with a step of Adam for each of the learning `rates`.

    `losses` gives a step's loss in parts, so that only one part is in memory at a time.
    With a `checkpoint` key, training that was interrupted goes on from where it was.
    """
    meter = Meter(label, len(rates))
    optimiser = torch.optim.AdamW(
        [x.requires_grad_() for x in parameters], weight_decay=weight_decay, fused=True
    )
    first = 0
    if checkpoint and (saved := store.read(checkpoint)):
        first = snapshots.restore(safetensors.torch.load(saved), parameters, [optimiser])["steps"]
        meter.advance(first, resumed=True)
    for step in range(first, len(rates)):
        host.current.give_way()
        optimiser.param_groups[0]["lr"] = rates[step]
        optimiser.zero_grad()
        for loss in losses(step):
            loss.backward()
        optimiser.step()
        if checkpoint and (step + 1) % _CHECKPOINT_STEPS == 0:
            state = snapshots.snapshot(parameters, [optimiser], steps=step + 1)
            store.write(checkpoint, safetensors.torch.save(state))
        meter.advance(1)
    for parameter in parameters:
        parameter.requires_grad_(False)


def falling(rate: float, steps: int) -> list[float]:
    """Learning rates that fall evenly from `rate` towards 0."""
    return [rate * (1 - step / steps) for step in range(steps)]
