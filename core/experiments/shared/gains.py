"""The layer at which a curve makes its gain."""

import numpy as np

from ...base.stats import Floats


def layers_before_the_gain(curves: Floats, chance: float) -> Floats:
    """For each curve [curve, layer]: each layer counts for the share of the gain that it lacks.

    A step at layer 7 gives 7. Unlike the first layer over a threshold, this hardly moves with
    noise: no layer between the ends can shift it by more than one.
    """
    start = np.maximum(curves[:, :1], chance)
    gained = (curves - start) / np.maximum(curves[:, -1:] - start, 1e-9)
    return (1 - gained[:, :-1].clip(0, 1)).sum(1)  # type: ignore[no-any-return]
