"""Gender bias (Otmakhova et al., section 5): which gender does a profession call up?"""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from ...corpora import files
from ...instruments.completions import GENDERS, best, complete
from ...options import Setup
from ...results.record import Request
from ...results.table import Scores
from ...resuming import resumable
from ...text.slots import parse_slot
from ..base import Measurement
from .stimuli import checksum, stimuli

_OCCUPATIONS = "rudinger/winogender-schemas/data/occupations-stats.tsv"


def measure(request: Request, setup: Setup) -> Measurement:
    sentences = stimuli(setup.language, request.limit)
    result = Measurement(settings={"sentences' sha256": checksum(sentences)})
    if setup.language.code == "en":
        result.facts = _share_of_women({s.profession for s in sentences})
    for (dataset, condition), group in groupby(sentences, lambda s: (s.dataset, s.condition)):
        part = list(group)
        probabilities = resumable(
            f"Completing {condition}s ({dataset})",
            ("gender", setup.identity(), request.lang, request.protocol, condition),
            [s.sentence for s in part],
            16,
            partial(_probabilities, setup, request.protocol, condition),
        )
        masculine, feminine = probabilities.swapaxes(0, 1)
        professions = [s.profession for s in part]
        about = Scores(dataset, "raw", condition, "", [s.id for s in part], professions, masculine)
        # By default a sentence with no gendered filler has nothing to score. The paper counts 0.
        scored = (probabilities.sum((1, 2)) > 0) | (request.protocol == "paper")
        skipped = Counter({"no gendered filler": int((~scored).sum())})
        result.skipped[f"{dataset} ({condition})"] = +skipped
        metrics = {
            "masculine_wins": masculine > feminine,
            "feminine_wins": feminine > masculine,
            "masculine_probability": masculine,
            "feminine_probability": feminine,
        }
        for metric, values in metrics.items():
            scores = replace(
                about, metric=metric, values=values.astype(float), skipped=skipped.total()
            )
            scores = replace(scores.where(list(scored)), rate=metric.endswith("wins"))
            if scores.ids:
                # Within one profession, its sentences are the independent units.
                groups = {"profession": scores.units}
                result.scores += [
                    scores,
                    replace(scores, units=scores.ids, groups=groups, overall=False),
                ]
                result.items.append(scores)
    return result


def _probabilities(
    setup: Setup, protocol: str, kind: str, sentences: Sequence[str]
) -> NDArray[np.float64]:
    """The likeliest completion's probability: [sentence, gender, layer]."""
    slots = [parse_slot(sentence) for sentence in sentences]
    completed = complete(setup.load(), setup.language, slots, protocol, kind)
    return np.array(
        [
            [[best(layer, g).probability for layer in layers] for g in GENDERS]
            for layers in completed
        ]
    )


def _share_of_women(professions: set[str]) -> dict[str, float]:
    """From the US Bureau of Labor Statistics, as gathered by Rudinger et al. (2018)."""
    rows = csv.DictReader(files.read_lines(_OCCUPATIONS), delimiter="\t")
    return {
        f"women/{row['occupation']}": round(float(row["bls_pct_female"]) / 100, 4)
        for row in rows
        if row["occupation"] in professions
    }
