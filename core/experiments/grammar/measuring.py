"""A suite's items at every layer: pairs as whole sentences, and predictions over regions."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice

import numpy as np

from ...base.errors import NoDataError, SentenceError
from ...base.model_names import label
from ...base.resuming import resumable
from ...base.stats import Floats
from ...data.corpora.suites import Item
from ...data.userdata import Data
from ...engine.readouts import Readout, last_layer, raw
from ...engine.scorer import Scorer, Term
from ...engine.setup import Setup
from ...readouts.lenses import library
from ...results.measurement import Measurement
from ...results.record import CHANCE, Request
from ...results.table import MARGIN, Scores
from ...text import predictions
from ...text.joining import join
from ..shared.reading import check_script
from . import stimuli
from .stimuli import CONTROL, PARADIGM, PHENOMENON

_MASKED_CHUNK, _CAUSAL_CHUNK = 100, 500  # items between checkpoints
_SHORTER_WINS = {"shorter": 1.0, "equal": 0.5, "longer": 0.0}  # by the good sentence's length


@dataclass(frozen=True)
class _Outcome:
    margins: list[float]  # by layer, for each readout in turn
    length: str = ""  # of a pair's good sentence, beside its bad one
    skipped: str = ""


def measure(request: Request, setup: Setup, data: Data | None) -> Measurement:
    result = Measurement()
    dataset = data.dataset if data else request.dataset or ""
    every = stimuli.of_file(data, result.left_out) if data else stimuli.built_in(request)
    # In this order, sentences that begin alike are computed together.
    items = sorted(stimuli.sample(every, request.limit), key=lambda item: (item.good, item.id))
    network = setup.load().network
    if any(item.formula for item in items) and not network.is_causal:
        raise NoDataError(
            "SyntaxGym's predictions are about reading from left to right, and "
            f"{label(setup.model)} reads both sides. Use a causal model, such as --model gpt2."
        )
    result.settings |= (lens := library.settings(setup, request.lens))
    outcomes = resumable(
        f"Scoring {len(items):,} items",
        (replace(request, limit=None, data=None), setup.identity(), lens, bool(data)),
        items,
        _CAUSAL_CHUNK if network.is_causal else _MASKED_CHUNK,
        _Outcome,
        partial(_score, request, setup, bool(data)),
    )
    done = sorted(zip(items, outcomes, strict=True), key=lambda both: both[0].id)
    result.left_out |= {item.id: outcome.skipped for item, outcome in done if outcome.skipped}
    result.skipped[dataset] = Counter(result.left_out.values())
    controls = {item.id for item in items if item.is_control}
    for condition, is_control in (("all", False), (CONTROL, True)):
        if kept := [x for x in done if x[0].is_control == is_control and not x[1].skipped]:
            skipped = sum((id_ in controls) == is_control for id_ in result.left_out)
            for margins in _margins(request, dataset, condition, network.depth, kept):
                result.items.append(margins)
                result.scores += _metrics(replace(margins, skipped=skipped))
    chances = {x.paradigm: predictions.parse(x.formula).chance for x in items if x.formula}
    if chances:
        result.facts = {f"{CHANCE} in {name}": chance for name, chance in sorted(chances.items())}
        result.facts[CHANCE] = round(float(np.mean(list(chances.values()))), 3)
    return result


def _readouts(request: Request) -> list[str]:
    is_both = request.lens == "fitted" and not request.last_layer
    return ["fitted", "raw"] if is_both else [request.lens]


def _score(request: Request, setup: Setup, own: bool, items: Sequence[Item]) -> list[_Outcome]:
    scorer = setup.load().scorer
    scorer = scorer.without_start_token() if request.protocol == "paper" else scorer
    readout: Readout = last_layer if request.last_layer else raw
    readout = library.beside_raw(setup) if len(_readouts(request)) > 1 else readout
    pairs, regions, outcomes = {}, {}, {}
    for item in items:
        try:
            if own:
                check_script(setup, item.good, any_language=True)
            if item.formula:
                regions[item.id] = _regions(scorer, item)
            elif item.good == item.bad:
                raise SentenceError("", "the two sentences are the same")
            else:
                pairs[item.id] = scorer.compare_sentences(item.good, item.bad)
        except SentenceError as error:
            outcomes[item.id] = _Outcome([], skipped=error.reason)
    margins = scorer.margins(list(pairs.values()), readout)
    for (id_, pair), by_layer in zip(pairs.items(), margins, strict=True):
        good, bad = map(len, pair.terms)
        length = "equal" if good == bad else "shorter" if good < bad else "longer"
        outcomes[id_] = _Outcome(by_layer.tolist(), length)
    bits = iter(scorer.sums(list(chain(*regions.values())), readout) / -math.log(2))
    for item in (item for item in items if item.id in regions):
        surprisals = np.array(list(islice(bits, len(regions[item.id]))))
        margin = predictions.parse(item.formula).margin(surprisals) * math.log(2)
        outcomes[item.id] = _Outcome(margin.tolist())
    return [outcomes[item.id] for item in items]


def _regions(scorer: Scorer, item: Item) -> list[list[Term]]:
    """The terms of each place that its prediction names."""
    terms = {}
    for condition, texts in item.conditions.items():
        parts = scorer.parts(*join(texts.values()))
        terms[condition] = dict(zip(texts, parts, strict=True))
        terms[condition][predictions.EVERY_REGION] = list(chain(*parts))
    found = [terms[x.condition][x.region] for x in predictions.parse(item.formula).places]
    if not any(found):
        raise SentenceError("", "the regions of its prediction are empty")
    return found


def _margins(
    request: Request, dataset: str, condition: str, depth: int, kept: list[tuple[Item, _Outcome]]
) -> Iterator[Scores]:
    """For each readout. Every paradigm has the same weight, whatever its number of items."""
    items, outcomes = zip(*kept, strict=True)
    groups = {
        PHENOMENON: [item.phenomenon for item in items],
        PARADIGM: [item.paradigm for item in items],
    }
    if not items[0].formula:
        lengths = [outcome.length for outcome in outcomes]
        groups["pieces"] = [x if x == "equal" else "unequal" for x in lengths]
        groups["good sentence"] = lengths
    sizes, readouts = Counter(groups[PARADIGM]), _readouts(request)
    weights = np.array([[1 / sizes[item.paradigm]] for item in items])
    ids, units = [item.id for item in items], [item.unit for item in items]
    every: Floats = np.array([outcome.margins for outcome in outcomes])
    for readout, values in zip(readouts, np.hsplit(every, len(readouts)), strict=True):
        yield replace(
            Scores(dataset, readout, condition, MARGIN, ids, units, values),
            groups=groups,
            weights=weights * np.ones_like(values),
            first_layer=depth if request.last_layer else 0,
        )


def _metrics(margins: Scores) -> Iterator[Scores]:
    """Accuracy and, for pairs, what choosing the shorter sentence gets. A tie is half right."""
    yield replace(margins, metric="accuracy", values=(margins.values > 0).astype(float))
    if lengths := margins.groups.get("good sentence"):
        wins = np.array([[_SHORTER_WINS[x]] for x in lengths]) * np.ones_like(margins.values)
        groups = {name: margins.groups[name] for name in (PHENOMENON, PARADIGM)}
        yield replace(margins, metric="fewer_pieces_baseline", values=wins, groups=groups)
