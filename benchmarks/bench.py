"""One model's side-by-side timings: ours in both precisions, and its peers'."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from layerwise.core import run
from layerwise.core.base import store
from layerwise.core.base.choices import PRECISIONS
from layerwise.core.base.errors import SentenceError
from layerwise.core.base.model_names import label
from layerwise.core.base.sampling import shuffled
from layerwise.core.base.stats import Floats
from layerwise.core.data.corpora import minimal_pairs
from layerwise.core.data.corpora.minimal_pairs import Pair
from layerwise.core.engine.setup import Setup
from layerwise.core.experiments.agreement.measuring import compared

from .measuring import REPEATS, Row, duration, timed
from .peers.baseline import Baseline


@dataclass(frozen=True)
class Bench:
    setup: Setup
    baseline: Baseline
    runtimes: Mapping[str, Baseline]
    scale: float

    def row(
        self, workload: str, ours: Sequence[float], baseline: float, peers: Mapping[str, float] = {}
    ) -> Row:
        """`ours` is by precision."""
        return {
            "Workload": workload,
            "Model": label(self.setup.model),
            "`exact`": duration(ours[0]),
            "Baseline": f"{baseline / ours[0]:.1f}×",
            "`fast` over baseline": f"{baseline / ours[1]:.1f}×",
            "Other peers": ", ".join(f"{x} {time / ours[0]:.1f}×" for x, time in peers.items()),
        }

    def both(
        self, work: Callable[..., Any], repeats: int = REPEATS
    ) -> tuple[list[float], list[Any]]:
        """Our seconds and our answers, by precision."""
        with store.fresh():
            done = [timed(partial(work, precision=precision), repeats) for precision in PRECISIONS]
        return [seconds for seconds, _ in done], [answer for _, answer in done]

    def corpus_run(
        self, pairs: Sequence[Pair], scoring: str, **options: Any
    ) -> tuple[list[float], Floats]:
        """From the file to the saved result with its intervals. Margins are [pair, layer]."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "pairs.csv")
            pd.DataFrame({"good": p.good, "bad": p.bad} for p in pairs).to_csv(file, index=False)
            options |= {"model": self.setup.model, "lang": self.setup.language.code}
            ask = partial(run, "agreement", data=file, scoring=scoring, fresh=True, **options)
            seconds, (exact, _) = self.both(ask)
        wide = exact.by_item.pivot(index="line", columns="layer", values="value")
        return seconds, wide.to_numpy(float)

    def peer(self, peer: Baseline, pairs: Sequence[Pair], expected: Floats, scoring: str) -> float:
        scorer = self.setup.load().scorer
        seconds, margins = timed(
            lambda: peer.margins([compared(scorer, p, how=scoring).terms for p in pairs]),
            repeats=15 if len(pairs) == 1 else REPEATS,
        )
        agree(margins, expected, 1e-3 if scoring == "form" else 1e-2)
        return seconds

    def peers(
        self, pairs: Sequence[Pair], expected: Floats, scoring: str
    ) -> tuple[float, dict[str, float]]:
        """The baseline's seconds, and each runtime's."""
        time = partial(self.peer, pairs=pairs, expected=expected, scoring=scoring)
        return time(self.baseline), {name: time(peer) for name, peer in self.runtimes.items()}

    def pairs(self, count: int, split: bool | None = None) -> list[Pair]:
        return some_pairs(self.setup, max(round(count * self.scale), 2), split)


def some_pairs(setup: Setup, count: int, split: bool | None = None) -> list[Pair]:
    """From BLiMP or RuBLiMP: any, or those whose forms are `split` or not."""
    dataset, scorer = minimal_pairs.available(setup.language)[1], setup.load().scorer
    found: list[Pair] = []
    for pair in shuffled(minimal_pairs.read(dataset, setup.language), lambda pair: pair.id):
        try:
            if pair.slot and " " not in "".join(pair.slot.forms):
                is_split = max(map(len, compared(scorer, pair).own)) > 1
                found += [pair] if split in (None, is_split) else []
        except SentenceError:
            continue
        if len(found) == count:
            break
    return found


def agree(theirs: Any, ours: Any, within: float) -> None:
    np.testing.assert_allclose(theirs, ours, atol=within, rtol=0, err_msg="The answers differ.")
