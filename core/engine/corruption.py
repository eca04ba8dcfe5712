"""BERT's training objective: which pieces are hidden, and how."""

import numpy as np
from numpy.typing import NDArray

HIDDEN_SHARE = 0.15


def corrupt(
    ids: NDArray[np.int64],
    places: NDArray[np.int64],
    mask: int,
    words: range,
    random: np.random.Generator,
) -> NDArray[np.int64]:
    """Hide some of the `places` in `ids`, and give the labels: -100 where nothing is asked."""
    asked = random.choice(places, max(1, round(HIDDEN_SHARE * len(places))), replace=False)
    labels = np.full(len(ids), -100)
    labels[asked] = ids[asked]
    # As in BERT: eight in ten are masked, one is replaced at random, and one stays.
    lots = random.random(len(asked))
    others = random.integers(words.start, words.stop, len(asked))
    ids[asked] = np.select([lots < 0.8, lots < 0.9], [mask, others], ids[asked])
    return labels
