"""Head direction over a corpus."""

from functools import partial

from ...data.treebanks import order
from ...data.userdata import Data
from ...engine.setup import Setup
from ...readouts.probes.swaps.examples import Splits, traceless
from ...results.measurement import Measurement
from ...results.record import Request
from ...text.swaps import swap_words
from ..word_order import probing
from ..word_order.own_data import own_splits
from ..word_order.ready_made import pair_probe
from . import phrases
from .corpus import detector, object_share, phrase_splits, verb_pairs

PAPER_EXAMPLES = 299_769  # the paper's training set, Table 3


def measure(request: Request, setup: Setup, data: Data | None) -> Measurement:
    language = setup.language
    result = Measurement()
    for condition in ("words",) if data and data.trees else phrases.conditions(language):
        splits = _splits(request, setup, data, condition)
        result.skipped |= {f"{name} ({condition})": n for name, n in splits.skipped.items()}
        result.left_out |= splits.reasons
        swap = traceless(language, splits.texts if data else ())
        if request.protocol == "paper":
            probing.repeat_the_paper(result, setup, condition, splits, _as_they_are, PAPER_EXAMPLES)
        elif not splits.train:
            probing.try_the_ready_made(result, setup, detector(condition), splits, swap)
        else:
            readouts = ("cls", "mean", "pair")
            for outcome in probing.train_and_test(result, setup, condition, splits, swap, readouts):
                if outcome.about.readout == "pair":
                    result.items += outcome.probabilities(condition)
    if request.protocol == "default" and not data:
        result.facts["object share"] = round(object_share(language), 3)
    return result


def _splits(request: Request, setup: Setup, data: Data | None, condition: str) -> Splits:
    language, vocabulary = setup.language, setup.load().vocabulary
    if not data:
        return phrase_splits(language, vocabulary, condition, request.protocol, request.limit)
    usual = language.verb_phrase or order.usual_verb_phrase(data.trees)
    parsed = zip(data.ids, data.trees, strict=False)
    true_pairs = {id_: list(order.verb_object_pairs(tree, usual)) for id_, tree in parsed}
    prepare = partial(verb_pairs, language, vocabulary, condition, request.protocol, true_pairs)
    ready_made = partial(pair_probe, setup, detector(condition))
    has_one = language.verb_phrase and request.protocol == "default"
    return own_splits(data, language, prepare, request.limit, ready_made if has_one else None)


def _as_they_are(text: str, pair: int) -> str:
    return swap_words(text, pair, is_name=None)
