"""Word order (Otmakhova et al., section 2): can a layer tell that two words were swapped?"""

from collections.abc import Mapping
from dataclasses import replace

from ..options import Setup
from ..probes.examples import Versions, as_tokens, traceless
from ..probes.order_data import order_splits, require_text
from ..probes.training import SHUFFLED
from ..results.record import Request
from ..results.table import Scores
from ..text.words import lexical_words
from . import probing
from .base import Measurement

PAPER_EXAMPLES = 85_663  # the paper's training set, Table 1
_STOPS = {".", "?", "!"}


def measure(request: Request, setup: Setup) -> Measurement:
    require_text(setup.language)
    splits = order_splits(setup.language, setup.load().vocabulary, request.protocol, request.limit)
    result = Measurement(skipped=splits.skipped)
    if request.protocol == "paper":
        probing.repeat_the_paper(result, setup, "task", splits, as_tokens, PAPER_EXAMPLES, _moved)
        # The same swaps with probes that are trained in full, to see all that layer 1 gives away.
        probing.train_and_test(
            result, setup, "surface-trace", splits, as_tokens, ("cls", "mean"), _moved, depth=1
        )
        return result

    readouts, swap = ("cls", "mean", "pair", "bag"), traceless(setup.language)
    outcomes = probing.train_and_test(result, setup, "task", splits, swap, readouts, _length)
    outcomes += probing.train_and_test(
        Measurement(), setup, "task", splits, swap, ["lower bag"], depth=0
    )
    del result.best_layers["task/bag"]
    for outcome in outcomes:
        readout = outcome.about.readout
        if readout.endswith("bag"):
            result.scores.append(_bag_of_pieces(outcome))
            continue
        result.scores.append(replace(outcome.accuracy("shuffled-labels", SHUFFLED), groups={}))
        if readout == "pair":
            result.scores.append(outcome.localisation("task"))
            result.items += outcome.probabilities("task")
    return result


def _bag_of_pieces(outcome: probing.Outcome) -> Scores:
    """The control is in lower case. A capital tells which word is first, and that is order."""
    scores = replace(outcome.accuracy("bag-of-pieces"), readout="mean", groups={})
    if outcome.about.readout == "lower bag":
        return scores
    return replace(scores, groups={"capitals": ["kept"] * len(scores.ids)}, overall=False)


def _length(versions: Versions) -> Mapping[str, str]:
    words = len(lexical_words(versions[0].text))
    return {"words": "2-8" if words <= 8 else "9-20" if words <= 20 else "21+"}


def _moved(versions: Versions) -> Mapping[str, str]:
    """The surface trace that a swap of raw tokens leaves."""
    intact, swapped = versions
    tokens = intact.text.split(" ")
    if swapped.pair == len(tokens) - 2 and tokens[-1] in _STOPS:
        return {"moved": "stop"}
    opening = swapped.pair == 0 and tokens[0][0].isupper() and not tokens[1][0].isupper()
    return {"moved": "capital" if opening else "neither"}
