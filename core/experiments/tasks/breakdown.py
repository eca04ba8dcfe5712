"""A task's predictions as scores: overall, by pieces per word, and within frequency bands."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...engine.piece_counts import UNSPELT, class_of
from ...results.table import WORD, Scores
from ...training.tagging import metrics
from ...training.tagging.catalogue import Splits, Task
from ...training.tagging.labels import Sentence
from .views import FREQUENT


def task_scores(
    task: Task,
    gold: Splits,
    pieces: Sequence[Sequence[int]],
    predicted: Sequence[Sequence[Sentence]],
    about: Scores,
) -> Iterator[Scores]:
    """`about` has the test sentences' ids. From their piece counts [sentence, token],
    and the predictions [layer, sentence].
    """
    seen = Counter(token.text for sentence in gold["train"] for token in sentence)
    for name, metric in task.metrics.items():
        # (sentence, pieces, band) -> [(matched, total, gold), layer]
        cells: dict[tuple[int, str, str], np.typing.NDArray[np.float64]] = defaultdict(
            lambda: np.zeros((3, len(predicted)))
        )
        for layer, sentences in enumerate(predicted):
            for index, (truth, guess) in enumerate(zip(gold["test"], sentences, strict=True)):
                for tally in metric(truth, guess):
                    most = max(pieces[index][token] for token in tally.tokens)
                    rarest = min(seen[truth[token].text] for token in tally.tokens)
                    cells[index, _condition(metric, most), _band(rarest)][:, layer] += tally[1:]
        if not cells:  # a few sentences may hold no mention
            continue
        matched, total, sizes = np.stack(list(cells.values()), axis=1)
        units, conditions, bands = (list(map(str, part)) for part in zip(*cells, strict=True))
        whole = replace(
            about,
            condition="all",
            metric=name,
            ids=[f"{about.ids[index]}{WORD}{condition}.{band}" for index, condition, band in cells],
            units=[about.ids[int(index)] for index in units],
            values=matched / total.clip(min=1),
            weights=total,
            sizes=sizes[:, 0],
            groups={} if metric is metrics.accuracy else {"frequency": bands},
        )
        yield whole
        for condition in sorted(set(conditions) - {""}):
            yield replace(whole.where([c == condition for c in conditions]), condition=condition)


def by_sentence(scores: Scores, units: list[str]) -> Scores:
    """The same figure with one item for each sentence, so that two models' items pair up.

    One with no mention weighs nothing, but is there to meet a false mention of the other model's.
    """
    assert scores.weights is not None
    matched, total = (
        pd.DataFrame(part)
        .groupby(pd.Index(scores.units))
        .sum()
        .reindex(units, fill_value=0)
        .to_numpy()
        for part in (scores.values * scores.weights, scores.weights)
    )
    values = matched / total.clip(min=1)
    return replace(
        scores, ids=units, units=units, values=values, weights=total, sizes=None, groups={}
    )


def _condition(metric: metrics.Metric, pieces: int) -> str:
    if metric is metrics.accuracy:
        return ""
    if metric is metrics.nemo and pieces != UNSPELT:
        return "split" if pieces > 1 else "whole"
    return class_of(pieces)


def _band(count: int) -> str:
    return "unseen" if count == 0 else "rare" if count < FREQUENT else "frequent"
