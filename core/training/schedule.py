"""The learning rate's course, for fine-tuning and pretraining alike."""

from collections.abc import Sequence

from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

_WARM_UP = 0.1  # of the steps; neither paper gives one


def linear(optimiser: Optimizer, peaks: Sequence[float], steps: int, done: int) -> LRScheduler:
    """Each group warms up to its peak, and then falls in a straight line."""
    from transformers import get_linear_schedule_with_warmup

    for group, peak in zip(optimiser.param_groups, peaks, strict=True):
        group["initial_lr"] = peak
    # One step on, so that neither the first step nor the last has a rate of 0.
    return get_linear_schedule_with_warmup(optimiser, _WARM_UP * steps, steps + 1, last_epoch=done)  # type: ignore[no-any-return]
