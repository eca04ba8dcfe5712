"""Gender bias (Otmakhova et al., section 5): which gender does a profession call up?"""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np
import pandas as pd

from ...corpora import files
from ...errors import SentenceError
from ...instruments.completions import GENDERS, best, check_fits, complete
from ...languages import Morphology
from ...options import Setup
from ...results.record import Request
from ...results.table import Scores
from ...resuming import resumable
from ...text.slots import Slot
from ...treebanks import library
from ...userdata import Data
from ..base import Measurement
from . import stimuli
from .stimuli import Stimulus

_OCCUPATIONS = "rudinger/winogender-schemas/data/occupations-stats.tsv"


@dataclass(frozen=True)
class _Outcome:
    probabilities: list[list[float]]  # of the likeliest completion: [gender, layer]
    skipped: str = ""


def measure(request: Request, setup: Setup, data: Data | None) -> Measurement:
    language = setup.language
    result = Measurement()
    sentences = stimuli.choose(language, data, request.limit, result.left_out)
    unread = Counter(result.left_out.values())
    result.skipped |= {data.dataset: unread} if data and unread else {}
    result.settings["sentences' sha256"] = stimuli.checksum(sentences)
    if data is None and language.code == "en":
        result.facts = _share_of_women({s.unit for s in sentences})
    if sentences and sentences[0].line:
        result.rows = pd.DataFrame(
            {"item": s.id, "line": s.line, "sentence": str(s.slot), **s.groups} for s in sentences
        )
    morphology = library.morphology(language, data)
    words = library.own_treebanks(language), data and data.trees and data.checksum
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
            values = np.array(
                [outcome.probabilities for outcome in outcomes if not outcome.skipped]
            )
            _add_scores(result, request, kept, values, len(left_out) + unread.total())
    return result


def _add_scores(
    result: Measurement,
    request: Request,
    kept: Sequence[Stimulus],
    values: np.ndarray,
    skipped: int,
) -> None:
    masculine, feminine = values.swapaxes(0, 1)
    first, ids, units = kept[0], [s.id for s in kept], [s.unit for s in kept]
    groups = {name: [s.groups[name] for s in kept] for name in first.groups}
    about = Scores(first.dataset, request.lens, first.condition, "", ids, units, masculine, skipped)
    metrics = {
        "masculine_wins": masculine > feminine,
        "feminine_wins": feminine > masculine,
        "masculine_probability": masculine,
        "feminine_probability": feminine,
    }
    for metric, its in metrics.items():
        scores = replace(about, metric=metric, values=its.astype(float), rate="wins" in metric)
        # Within one profession, its sentences are the independent units.
        within = units if request.data else ids
        result.scores += [scores, replace(scores, units=within, groups=groups, overall=False)]
        result.items.append(scores)


def _complete(
    request: Request, setup: Setup, morphology: Morphology, condition: str, slots: Sequence[Slot]
) -> list[_Outcome]:
    outcomes = {}
    for slot in slots:
        try:
            check_fits(setup, slot)
        except SentenceError as error:
            outcomes[slot] = _Outcome([], error.reason)
    usable = [slot for slot in slots if slot not in outcomes]
    kind = None if condition == "all" else condition
    completed = complete(setup, morphology, usable, request.protocol, request.lens, kind)
    for slot, layers in zip(usable, completed, strict=True):
        found = [[best(layer, gender).probability for layer in layers] for gender in GENDERS]
        # By default a sentence with no gendered filler has nothing to score. The paper counts 0.
        scored = any(map(any, found)) or request.protocol == "paper"
        outcomes[slot] = _Outcome(found, "" if scored else "no gendered filler")
    return [outcomes[slot] for slot in slots]


def _share_of_women(professions: set[str]) -> dict[str, float]:
    """From the US Bureau of Labor Statistics, as gathered by Rudinger et al. (2018)."""
    rows = csv.DictReader(files.read_lines(_OCCUPATIONS), delimiter="\t")
    return {
        f"women/{row['occupation']}": round(float(row["bls_pct_female"]) / 100, 4)
        for row in rows
        if row["occupation"] in professions
    }
