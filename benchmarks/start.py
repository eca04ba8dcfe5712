"""A new sentence from the command line, beside the time that importing torch takes."""

import statistics
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from .measuring import SENTENCES, Row, timed

_ROUNDS = 7


def measure(_scale: float) -> Iterator[Row]:
    layerwise = "-m", "layerwise.core.cli"
    commands = {
        'python -c "import torch"': ("-c", "import torch"),
        "agreement, BERT cased": (*layerwise, "agreement", SENTENCES["en"] + " {}"),
        "order, BERT cased": (*layerwise, "order", "The letters were never opened {}"),
        "agreement, XLM-R": (*layerwise, "agreement", SENTENCES["ru"] + " {}", "--lang", "ru"),
        "pieces, BERT cased": (*layerwise, "pieces", "The letters were never opened {}"),
    }
    times: dict[str, list[float]] = {name: [] for name in commands}
    for number in range(_ROUNDS):  # in turn, so that a slow minute falls on them all
        for name, words in commands.items():
            line = [sys.executable, *(word.format(number) for word in words)]
            times[name].append(
                timed(partial(subprocess.run, line, capture_output=True, check=True), 1)[0]
            )
    medians = {name: statistics.median(seconds) for name, seconds in times.items()}
    torch = next(iter(medians.values()))
    for name, seconds in medians.items():
        yield {
            "From nothing": f"`{name}`",
            "Time": f"{seconds:.1f} s",
            "Against torch": f"{seconds / torch:.2f}×",
        }
