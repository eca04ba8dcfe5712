"""What `fast` changes. A decision is one item at one layer."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from layerwise.core.base.choices import PRECISIONS
from layerwise.core.base.model_names import BERT, GPT2, XLM_R, label
from layerwise.core.engine.setup import Setup
from layerwise.core.experiments.agreement.measuring import compared

from .bench import some_pairs
from .measuring import Row

_WORK = ((BERT, "en", 60), (XLM_R, "ru", 60), (GPT2, "en", 300))


def measure(scale: float) -> Iterator[Row]:
    for model, lang, count in _WORK:
        setup = Setup.of(model, lang)
        pairs = some_pairs(setup, round(count * scale))
        scorers = (replace(setup, precision=precision).load().scorer for precision in PRECISIONS)
        exact, fast = (x.margins([compared(x, p, how="sentence") for p in pairs]) for x in scorers)
        yield {
            "Whole sentences in `fast`": label(model),
            "Decisions": f"{exact.size:,}",
            "Changed": f"{np.mean((exact > 0) != (fast > 0)):.2%}",
            "A margin's mean change": f"{np.abs(exact - fast).mean():.3f}",
        }
