"""Long-distance agreement (Otmakhova et al., section 4): does the right form outscore the wrong?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..corpora import minimal_pairs
from ..corpora.minimal_pairs import Pair
from ..engine import masking, scoring
from ..engine.masking import Compared, Term
from ..engine.vocabulary import Vocabulary
from ..errors import SentenceError, quoted
from ..instruments.reading import check_script
from ..lenses import library
from ..options import Setup
from ..results.record import Request
from ..results.table import Scores, joined
from ..resuming import resumable
from ..sampling import shuffled
from ..text.words import split_finely
from ..userdata import Data, stimuli
from .base import Measurement

_CHUNK = 50, 250  # pairs between checkpoints: more fill the batches, and fewer show progress
_LENGTHS = {-1: "longer", 0: "equal", 1: "shorter"}


@dataclass(frozen=True)
class _Outcome:
    margins: list[float]  # by layer
    scoring: str = ""
    pieces: tuple[int, int] = (0, 0)  # of the good form and the bad, or of two whole sentences
    skipped: str = ""


def measure(request: Request, setup: Setup, data: Data | None) -> Measurement:
    result = Measurement()
    dataset = data.dataset if data else request.dataset or ""
    pairs = _pairs(request, setup, data, result)
    pairs = shuffled(pairs, lambda pair: pair.unit)[: request.limit]
    skipped = {pair.condition: Counter(result.left_out.values()) for pair in pairs}
    result.settings |= (lens := library.settings(setup, request.lens))
    outcomes = resumable(
        f"Scoring {len(pairs):,} items",
        (replace(request, limit=None, data=None), setup.identity(), lens, bool(data)),
        pairs,
        int(np.clip(len(pairs) // 6, *_CHUNK)),
        _Outcome,
        partial(_score, request, setup, bool(data)),
    )
    kept = []
    for pair, outcome in zip(pairs, outcomes, strict=True):
        if outcome.skipped:
            skipped[pair.condition][outcome.skipped] += 1
            result.left_out[pair.id] = outcome.skipped
        else:
            kept.append(pair)
    result.skipped[dataset] = Counter(result.left_out.values())
    if not kept:
        return result

    scored = [outcome for outcome in outcomes if not outcome.skipped]
    ids, units = [pair.id for pair in kept], [pair.unit for pair in kept]
    items = Scores(
        dataset, request.lens, "", "margin", ids, units, np.array([o.margins for o in scored])
    )
    items = replace(
        items,
        first_layer=setup.load().network.depth if request.last_layer else 0,
        columns={"scoring": [outcome.scoring for outcome in scored]},
    )
    metrics = _metrics(items, kept, np.array([o.pieces for o in scored]), request)
    for condition, reasons in sorted(skipped.items(), reverse=True):
        keep = [pair.condition == condition for pair in kept]
        result.items.append(replace(items.where(keep), condition=condition))
        result.scores += [
            replace(scores.where(keep), condition=condition, skipped=reasons.total())
            for scores in metrics
        ]
    return result


def compared(
    vocabulary: Vocabulary, pair: Pair, protocol: str = "default", scoring: str = "auto"
) -> Compared:
    """What to add up for the good sentence and for the bad."""
    if pair.slot and scoring == "form" and protocol == "paper":
        # The paper looks a form up as one vocabulary entry, so a split form becomes [UNK].
        cloze = masking.blank(vocabulary, pair.slot)
        own = [[Term(cloze, masking.one_entry(vocabulary, pair.slot, f))] for f in pair.slot.forms]
        return Compared("form", own, own)
    if pair.good == pair.bad:
        raise SentenceError(
            f"Item {pair.id} has the same form twice.", "the two forms are the same"
        )
    if pair.slot:
        return masking.compared(vocabulary, pair.slot, scoring)
    return masking.compared_sentences(vocabulary, pair.good, pair.bad)


def _pairs(request: Request, setup: Setup, data: Data | None, result: Measurement) -> list[Pair]:
    if data and not data.trees:
        return stimuli.pairs(data, result.left_out)
    if data:
        pairs = minimal_pairs.from_trees(data.trees, quoted(data.name))
    else:
        pairs = minimal_pairs.read(request.dataset, setup.language, request.protocol)
    if pairs[0].notes:  # built from a treebank, so nobody has seen these items yet
        result.rows = pd.DataFrame(
            {"item": p.id, **p.notes, "sentence": str(p.slot), **p.groups} for p in pairs
        )
    return pairs


def _score(request: Request, setup: Setup, own: bool, pairs: Sequence[Pair]) -> list[_Outcome]:
    model = setup.load()
    model.require_head()
    usable, outcomes = {}, {}
    for index, pair in enumerate(pairs):
        try:
            if own:
                check_script(setup, pair.good, any_language=True)
            usable[index] = compared(model.vocabulary, pair, request.protocol, request.scoring)
        except SentenceError as error:
            outcomes[index] = _Outcome([], skipped=error.reason)
    readout = scoring.last_layer if request.last_layer else library.readout(setup, request.lens)
    margins = scoring.margins(model, [one.terms for one in usable.values()], readout)
    for (index, one), by_layer in zip(usable.items(), margins, strict=True):
        good, bad = map(len, one.own)
        outcomes[index] = _Outcome(by_layer.tolist(), one.scoring, (good, bad))
    return [outcomes[index] for index in range(len(pairs))]


def _metrics(
    items: Scores, pairs: Sequence[Pair], lengths: NDArray[np.int64], request: Request
) -> list[Scores]:
    """Accuracy with its breakdowns and, where forms differ in length, what length alone does."""
    margins = items.values
    given = {name: [pair.groups[name] for pair in pairs] for name in pairs[0].groups}
    groups = dict(items.columns)
    accuracy = replace(items, metric="accuracy", values=(margins > 0).astype(float))
    if request.protocol == "paper":
        return [replace(accuracy, groups=joined(groups, given))]

    shorter = np.sign(lengths[:, 1] - lengths[:, 0])[:, None]  # 1 where the good form is shorter
    pieces = ["unequal" if sign else "equal" for sign in shorter[:, 0]]
    groups |= {
        "pieces": pieces,
        "good form": [_LENGTHS[sign] for sign in shorter[:, 0]],
        "split": list(map(_is_split, pairs, lengths.tolist())),
    }
    if "target" in given:
        groups["equal-pieces target"] = [
            target if label == "equal" else ""
            for target, label in zip(given["target"], pieces, strict=True)
        ]
    unequal = {"pieces": [label if label == "unequal" else "" for label in pieces]}
    by_length = replace(items, groups=unequal, overall=False)
    return [
        replace(accuracy, groups=joined(groups, given)),
        replace(
            by_length, metric="fewer_pieces_baseline", values=np.ones_like(margins) * (shorter > 0)
        ),
        replace(
            by_length, metric="fewer_pieces_wins", values=(margins * shorter > 0).astype(float)
        ),
    ]


def _is_split(pair: Pair, lengths: Sequence[int]) -> str:
    """Whether either form has more pieces than words. Whole sentences are neither."""
    if not pair.slot:
        return ""
    sizes = zip(lengths, map(split_finely, pair.slot.forms), strict=True)
    return "yes" if any(pieces > len(words) for pieces, words in sizes) else "no"
