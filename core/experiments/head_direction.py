"""Head direction (Otmakhova et al., section 3): swaps of a verb and the noun beside it."""

from ..options import Setup
from ..probes import phrases
from ..probes.examples import traceless
from ..probes.phrase_data import object_share, phrase_splits
from ..results.record import Request
from ..text.swaps import swap_words
from . import probing
from .base import Measurement

PAPER_EXAMPLES = 299_769  # the paper's training set, Table 3


def measure(request: Request, setup: Setup) -> Measurement:
    language = setup.language
    result = Measurement()
    for condition in phrases.conditions(language):
        vocabulary = setup.load().vocabulary
        splits = phrase_splits(language, vocabulary, condition, request.protocol, request.limit)
        result.skipped |= {f"{name} ({condition})": n for name, n in splits.skipped.items()}
        if request.protocol == "paper":
            probing.repeat_the_paper(result, setup, condition, splits, _as_they_are, PAPER_EXAMPLES)
            continue
        readouts, swap = ("cls", "mean", "pair"), traceless(language)
        for outcome in probing.train_and_test(result, setup, condition, splits, swap, readouts):
            if outcome.about.readout == "pair":
                result.items += outcome.probabilities(condition)
    if request.protocol == "default":
        result.facts["object share"] = round(object_share(language), 3)
    return result


def _as_they_are(text: str, pair: int) -> str:
    return swap_words(text, pair, is_name=None)
