"""Long-distance agreement (Otmakhova et al., section 4): does the right form outscore the wrong?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..corpora import minimal_pairs
from ..corpora.minimal_pairs import Pair
from ..engine import masking, scoring
from ..engine.masking import Term
from ..engine.vocabulary import Vocabulary
from ..errors import SentenceError
from ..options import Setup
from ..results.record import Request
from ..results.table import Scores
from ..resuming import resumable
from ..sampling import shuffled
from .base import Measurement


def measure(request: Request, setup: Setup) -> Measurement:
    dataset = request.dataset or "gulordava"
    pairs = minimal_pairs.read(dataset, setup.language, request.protocol)
    pairs = shuffled(pairs, lambda pair: pair.unit)[: request.limit]
    model = setup.load()
    model.require_head()

    def terms(pair: Pair) -> tuple[list[Term], list[Term]]:
        return pair_terms(model.vocabulary, pair, request.protocol, request.scoring)

    kept, lengths = [], []
    skipped: dict[str, Counter[str]] = {pair.condition: Counter() for pair in pairs}
    for pair in pairs:
        try:
            lengths.append([len(side) for side in terms(pair)])
            kept.append(pair)
        except SentenceError as error:
            skipped[pair.condition][error.reason] += 1
    if not kept:
        return Measurement(skipped={dataset: sum(skipped.values(), Counter())})

    margins = resumable(
        f"Scoring {len(kept):,} items",
        ("agreement", setup.identity(), request.protocol, request.scoring),
        kept,
        100,
        lambda chunk: scoring.margins(model, [terms(pair) for pair in chunk]),
    )
    ids, units = [pair.id for pair in kept], [pair.unit for pair in kept]
    items = Scores(dataset, "raw", "", "margin", ids, units, margins)
    metrics = _metrics(items, kept, np.array(lengths), request)
    result = Measurement(skipped={dataset: sum(skipped.values(), Counter())})
    for condition, reasons in sorted(skipped.items(), reverse=True):
        keep = [pair.condition == condition for pair in kept]
        result.items.append(replace(items.where(keep), condition=condition))
        result.scores += [
            replace(scores.where(keep), condition=condition, skipped=reasons.total())
            for scores in metrics
        ]
    return result


def pair_terms(
    vocabulary: Vocabulary, pair: Pair, protocol: str = "default", scoring: str = "form"
) -> tuple[list[Term], list[Term]]:
    """What to add up for the good sentence and for the bad."""
    if pair.slot and scoring == "form" and protocol == "paper":
        # The paper looks a form up as one vocabulary entry, so a split form becomes [UNK].
        cloze = masking.blank(vocabulary, pair.slot)
        good, bad = (
            [Term(cloze, masking.one_entry(vocabulary, pair.slot, f))] for f in pair.slot.forms
        )
        return good, bad
    if pair.good == pair.bad:
        raise SentenceError(
            f"Item {pair.id} has the same form twice.", "the two forms are the same"
        )
    if pair.slot and scoring == "form":
        good, bad = masking.listed_terms(vocabulary, pair.slot)
        return good, bad
    return masking.sentence_terms(vocabulary, pair.good), masking.sentence_terms(
        vocabulary, pair.bad
    )


def _metrics(
    items: Scores, pairs: Sequence[Pair], lengths: NDArray[np.int64], request: Request
) -> list[Scores]:
    """Accuracy with its breakdowns and, where forms differ in length, what length alone does."""
    margins = items.values
    groups = {name: [pair.groups[name] for pair in pairs] for name in pairs[0].groups}
    as_forms = [pair.slot is not None and request.scoring == "form" for pair in pairs]
    if not all(as_forms):
        groups["scoring"] = ["form" if form else "sentence" for form in as_forms]
    accuracy = replace(items, metric="accuracy", values=(margins > 0).astype(float), groups=groups)
    if request.protocol == "paper":
        return [accuracy]

    shorter = np.sign(lengths[:, 1] - lengths[:, 0])[:, None]  # 1 where the good form is shorter
    pieces = ["unequal" if sign else "equal" for sign in shorter[:, 0]]
    groups |= {"pieces": pieces, "split": ["no" if max(n) == 1 else "yes" for n in lengths]}
    if "target" in groups:
        groups["equal-pieces target"] = [
            target if label == "equal" else ""
            for target, label in zip(groups["target"], pieces, strict=True)
        ]
    unequal = {"pieces": [label if label == "unequal" else "" for label in pieces]}
    by_length = replace(items, groups=unequal, overall=False)
    return [
        accuracy,
        replace(
            by_length, metric="fewer_pieces_baseline", values=np.ones_like(margins) * (shorter > 0)
        ),
        replace(
            by_length, metric="fewer_pieces_wins", values=(margins * shorter > 0).astype(float)
        ),
    ]
