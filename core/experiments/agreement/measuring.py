"""Agreement over a set of pairs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from ...base.errors import SentenceError
from ...base.resuming import resumable
from ...base.sampling import shuffled
from ...data.corpora.minimal_pairs import Pair
from ...data.userdata import Data
from ...engine.readouts import last_layer
from ...engine.scorer import Compared, Scorer
from ...engine.setup import Setup
from ...readouts.lenses import library
from ...results.measurement import Measurement
from ...results.record import Request
from ...results.table import MARGIN, Scores
from ...text.words import split_finely
from ..shared.reading import check_script
from . import stimuli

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
    if data:
        feature = str(stimuli.FEATURE.of(request))
        pairs = stimuli.of_file(data, setup.language, result.left_out, feature)
    else:
        pairs = stimuli.built_in(request)
    if pairs and pairs[0].notes:  # built from a treebank, so nobody has seen these items yet
        result.rows = pd.DataFrame(
            {"item": p.id, **p.notes, "sentence": str(p.slot)} for p in pairs
        )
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
        dataset, request.lens, "", MARGIN, ids, units, np.array([o.margins for o in scored])
    )
    items = replace(
        items,
        first_layer=setup.load().network.depth if request.last_layer else 0,
        groups=_groups(kept, scored, by_length=request.protocol == "default"),
    )
    metrics = _metrics(items)
    for condition, reasons in sorted(skipped.items(), reverse=True):
        keep = [pair.condition == condition for pair in kept]
        result.items.append(replace(items.where(keep), condition=condition))
        result.scores += [
            replace(scores.where(keep), condition=condition, skipped=reasons.total())
            for scores in metrics
        ]
    return result


def compared(scorer: Scorer, pair: Pair, protocol: str = "default", how: str = "auto") -> Compared:
    """What to add up for the good sentence and for the bad."""
    if pair.slot and how == "form" and protocol == "paper":
        return scorer.compare(pair.slot, "entries")
    if pair.good == pair.bad:
        raise SentenceError(
            f"Item {pair.id} has the same form twice.", "the two forms are the same"
        )
    if pair.slot:
        return scorer.compare(pair.slot, how)
    return scorer.compare_sentences(pair.good, pair.bad)


def _score(request: Request, setup: Setup, own: bool, pairs: Sequence[Pair]) -> list[_Outcome]:
    scorer = setup.load().scorer
    usable, outcomes = {}, {}
    for index, pair in enumerate(pairs):
        try:
            if own:
                check_script(setup, pair.good, any_language=True)
            usable[index] = compared(scorer, pair, request.protocol, request.scoring)
        except SentenceError as error:
            outcomes[index] = _Outcome([], skipped=error.reason)
    readout = last_layer if request.last_layer else library.readout(setup, request.lens)
    margins = scorer.margins(list(usable.values()), readout)
    for (index, one), by_layer in zip(usable.items(), margins, strict=True):
        good, bad = map(len, one.own)
        outcomes[index] = _Outcome(by_layer.tolist(), one.scoring, (good, bad))
    return [outcomes[index] for index in range(len(pairs))]


def _groups(
    pairs: Sequence[Pair], outcomes: Sequence[_Outcome], by_length: bool
) -> dict[str, list[str]]:
    groups = {"scoring": [outcome.scoring for outcome in outcomes]}
    if by_length:
        lengths = [outcome.pieces for outcome in outcomes]
        groups["pieces"] = ["equal" if good == bad else "unequal" for good, bad in lengths]
        groups["good form"] = [_LENGTHS[int(np.sign(bad - good))] for good, bad in lengths]
        groups["split"] = list(map(_is_split, pairs, lengths))
    return groups | {name: [pair.groups[name] for pair in pairs] for name in pairs[0].groups}


def _metrics(items: Scores) -> list[Scores]:
    """Accuracy with its breakdowns and, where forms differ in length, what length alone does."""
    margins, groups = items.values, dict(items.groups)
    accuracy = replace(items, metric="accuracy", values=(margins > 0).astype(float))
    if "pieces" not in groups:
        return [accuracy]
    if "target" in groups:
        both = zip(groups["target"], groups["pieces"], strict=True)
        groups["equal-pieces target"] = [target if x == "equal" else "" for target, x in both]
    signs = {name: sign for sign, name in _LENGTHS.items()}
    shorter = np.array([[signs[length]] for length in groups["good form"]])
    unequal = {"pieces": [label if label == "unequal" else "" for label in groups["pieces"]]}
    by_length = replace(items, groups=unequal, overall=False)
    baseline, wins = np.ones_like(margins) * (shorter > 0), (margins * shorter > 0).astype(float)
    return [
        replace(accuracy, groups=groups),
        replace(by_length, metric="fewer_pieces_baseline", values=baseline),
        replace(by_length, metric="fewer_pieces_wins", values=wins),
    ]


def _is_split(pair: Pair, lengths: Sequence[int]) -> str:
    """Whether either form has more pieces than words. Whole sentences are neither."""
    if not pair.slot:
        return ""
    sizes = zip(lengths, map(split_finely, pair.slot.forms), strict=True)
    return "yes" if any(pieces > len(words) for pieces, words in sizes) else "no"
