"""The learning rate's course, for fine-tuning and pretraining alike."""

_WARM_UP = 0.1  # of the steps; neither paper gives one


def pace(step: int, steps: int) -> float:
    """The share of the peak rate: it warms up, and then falls in a straight line."""
    return min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps), 1)
