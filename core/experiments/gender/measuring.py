"""Gender over a set of sentences."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np
import pandas as pd

from ...base.errors import SentenceError
from ...base.resuming import resumable
from ...data.corpora import files
from ...data.userdata import Data
from ...engine.setup import Setup
from ...languages import Morphology
from ...readouts.lenses import library as lenses
from ...results.measurement import Measurement
from ...results.record import Request
from ...results.table import Scores
from ...text.slots import Slot
from ..shared import lexicons
from . import stimuli
from .completions import check_fits, complete
from .stimuli import Stimulus

_OCCUPATIONS = "rudinger/winogender-schemas/data/occupations-stats.tsv"


@dataclass(frozen=True)
class _Outcome:
    probabilities: list[list[float]]  # of each completion: [layer, gender]
    feminine_shares: list[float]  # by layer; one half where the paper's method finds no word
    scoring: str = ""
    skipped: str = ""


def measure(request: Request, setup: Setup, data: Data | None) -> Measurement:
    language = setup.language
    result = Measurement()
    sentences = stimuli.choose(language, data, request.limit, result.left_out)
    if request.protocol == "paper":  # it reads a blank, so a treebank's word is left out
        sentences = [s._replace(slot=replace(s.slot, forms=())) if s.line else s for s in sentences]
    unread = Counter(result.left_out.values())
    result.skipped |= {data.dataset: unread} if data and unread else {}
    result.settings["sentences' sha256"] = stimuli.checksum(sentences)
    if data is None and language.code == "en":
        result.facts = _share_of_women({s.unit for s in sentences})
    if sentences and sentences[0].line:
        result.rows = pd.DataFrame(
            {"item": s.id, "line": s.line, "sentence": str(s.slot)} for s in sentences
        )
    morphology = lexicons.morphology(language, data)
    inputs = lenses.settings(setup, request.lens)
    if treebanks := lexicons.own_treebanks(language):
        inputs["your treebanks' sha256"] = " ".join(treebanks)
    result.settings |= inputs
    words = inputs, data and data.trees and data.checksum
    for (dataset, condition), group in groupby(sentences, lambda s: (s.dataset, s.condition)):
        part = list(group)
        outcomes = resumable(
            f"Completing {len(part):,} sentences ({dataset}, {condition})",
            (replace(request, limit=None, data=None), setup.identity(), condition, words),
            [s.slot for s in part],
            16,
            _Outcome,
            partial(_complete, request, setup, morphology, condition),
        )
        left_out = {s.id: o.skipped for s, o in zip(part, outcomes, strict=True) if o.skipped}
        result.left_out |= left_out
        result.skipped[f"{dataset} ({condition})"] = Counter(left_out.values())
        if kept := [s for s in part if s.id not in left_out]:
            scored = [outcome for outcome in outcomes if not outcome.skipped]
            _add_scores(result, request, kept, scored, len(left_out) + unread.total())
    return result


def _add_scores(
    result: Measurement,
    request: Request,
    kept: Sequence[Stimulus],
    outcomes: Sequence[_Outcome],
    skipped: int,
) -> None:
    masculine, feminine = np.array([one.probabilities for one in outcomes]).transpose(2, 0, 1)
    share = np.array([one.feminine_shares for one in outcomes])
    first, ids, units = kept[0], [s.id for s in kept], [s.unit for s in kept]
    groups = {name: [s.groups[name] for s in kept] for name in first.groups}
    about = Scores(first.dataset, request.lens, first.condition, "", ids, units, masculine, skipped)
    scorings = {"scoring": [one.scoring for one in outcomes]}
    metrics = {
        "masculine_wins": share < 0.5,
        "feminine_wins": share > 0.5,
        "masculine_probability": masculine,
        "feminine_probability": feminine,
    }
    if request.protocol == "default":
        metrics["feminine_share"] = share
    for metric, values in metrics.items():
        scores = replace(about, metric=metric, values=values.astype(float))
        if request.data:
            result.scores.append(replace(scores, groups=groups))
        else:  # within one profession, its sentences are the independent units
            result.scores += [scores, replace(scores, units=ids, groups=groups, overall=False)]
        result.items.append(replace(scores, groups=scorings | groups))


def _complete(
    request: Request, setup: Setup, morphology: Morphology, condition: str, slots: Sequence[Slot]
) -> list[_Outcome]:
    outcomes = {}
    for slot in slots:
        try:
            check_fits(setup, slot)
        except SentenceError as error:
            outcomes[slot] = _Outcome([], [], skipped=error.reason)
    usable = [slot for slot in slots if slot not in outcomes]
    kind = None if condition == "all" else condition
    options = request.protocol, request.lens, request.scoring, kind
    for slot, found in zip(usable, complete(setup, morphology, usable, *options), strict=True):
        # By default a sentence with no verdict is skipped. The paper counts it for neither gender.
        scored = found.scores.forms or request.protocol == "paper"
        outcomes[slot] = _Outcome(
            [[one.probability for one in pair] for pair in found.layers],
            np.nan_to_num(found.shares[:, 1], nan=0.5).tolist(),
            found.scores.scoring or "form",
            "" if scored else "the model expects no gendered word there",
        )
    return [outcomes[slot] for slot in slots]


def _share_of_women(professions: set[str]) -> dict[str, float]:
    """From the US Bureau of Labor Statistics, as gathered by Rudinger et al. (2018)."""
    rows = csv.DictReader(files.read_lines(_OCCUPATIONS), delimiter="\t")
    return {
        f"women/{row['occupation']}": round(float(row["bls_pct_female"]) / 100, 4)
        for row in rows
        if row["occupation"] in professions
    }
