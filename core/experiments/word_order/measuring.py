"""Word order over a corpus: training probes, and testing them and their controls."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from ...base.errors import LayerwiseError
from ...data.corpora import sentences
from ...data.corpora.sentences import ATLAS, EVERYDAY
from ...data.treebanks import order, trees
from ...data.userdata import Data
from ...engine.setup import Setup
from ...readouts.probes.swaps.examples import Splits, Swap, Versions, as_tokens, traceless
from ...readouts.probes.swaps.training import SHUFFLED
from ...results.measurement import Measurement
from ...results.record import Request
from ...results.table import Scores
from ...text.words import lexical_words
from . import everyday, probing
from .corpus import any_pair, atlas_splits, order_splits, require_text, swap_for
from .detectors import ANY_SWAP
from .options import CONTROL, LEAK, PRODUCT, UNTRAINED
from .own_data import own_splits
from .ready_made import pair_probe

PAPER_EXAMPLES = 85_663  # the paper's training set, Table 1
_STOPS = {".", "?", "!"}


def measure(request: Request, setup: Setup, data: Data | None) -> Measurement:
    language, control = setup.language, CONTROL.of(request)
    _check(request, control)
    if request.dataset == EVERYDAY:
        return _everyday(request, setup)
    splits = _splits(request, setup, data)
    result = Measurement(skipped=splits.skipped, left_out=splits.reasons)
    if control == LEAK:
        probing.repeat_the_paper(
            result, setup, LEAK, splits, partial(_in_pieces, setup), PAPER_EXAMPLES
        )
        return result
    if request.protocol == "paper":
        probing.repeat_the_paper(result, setup, "task", splits, as_tokens, PAPER_EXAMPLES, _moved)
        # The same swaps with probes that are trained in full, to see all that layer 1 gives away.
        probing.train_and_test(
            result, setup, "surface-trace", splits, as_tokens, ("cls", "mean"), _moved, depth=1
        )
        return result

    swap = traceless(language, splits.texts) if data else swap_for(language, splits)
    if control or PRODUCT.of(request):
        return _pairs_alone(result, request, setup, splits, swap)
    if not splits.train:
        probing.try_the_ready_made(result, setup, ANY_SWAP, splits, swap, _length)
        return result

    readouts = ("cls", "mean", "pair", "bag")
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
            if ATLAS not in splits.tests:  # 21 such runs are shipped, and have to stay small
                result.items += [outcome.localisation("task"), *outcome.probabilities("task")]
    if parsed := (data.trees if data else ATLAS in splits.tests and _pud(setup)):
        result.facts |= order.traits(parsed)
    return replace(result, weights={}) if ATLAS in splits.tests else result


def _check(request: Request, control: object) -> None:
    if control and request.protocol != (needed := "paper" if control == LEAK else "default"):
        raise LayerwiseError(
            f"The control {control} belongs to the {needed} protocol. Use --protocol {needed}."
        )
    if PRODUCT.of(request) and request.protocol == "paper":
        raise LayerwiseError("The paper's protocol has no pair probe. Leave out --product.")
    if request.dataset == EVERYDAY and (control or request.protocol != "default"):
        raise LayerwiseError(
            f"The data set {EVERYDAY} only trains the probe for typed sentences. Leave out "
            "--protocol and --control."
        )


def _pairs_alone(
    result: Measurement, request: Request, setup: Setup, splits: Splits, swap: Swap
) -> Measurement:
    """With a product, or on an untrained model, or both. The condition says which."""
    untrained, has_product = bool(CONTROL.of(request)), bool(PRODUCT.of(request))
    setup = replace(setup, untrained=untrained)
    for outcome in probing.train_and_test(
        result, setup, "task", splits, swap, ["pair"], _length, has_product=has_product
    ):
        result.scores += [outcome.localisation("task"), *outcome.errors("task")]
        result.items += [] if untrained else outcome.probabilities("task")
    condition = UNTRAINED if untrained else PRODUCT.name
    scores, items = (
        [replace(x, condition=condition) for x in part] for part in (result.scores, result.items)
    )
    return replace(result, scores=scores, items=items, weights={} if untrained else result.weights)


def _everyday(request: Request, setup: Setup) -> Measurement:
    languages = everyday.its_languages()
    splits = everyday.splits(languages, setup.load().vocabulary, request.limit)
    result, swap = Measurement(skipped=splits.skipped), everyday.swap_for(languages, splits)
    for outcome in probing.train_and_test(
        result, setup, "task", splits, swap, ["pair"], _language, has_product=True
    ):
        result.scores += [outcome.localisation("task"), *outcome.errors("task")]
    return result


def _in_pieces(setup: Setup, text: str, pair: int) -> str:
    """The paper's swap, written back with a space between all pieces: "play ##ing"."""
    vocabulary, swapped = setup.load().vocabulary, as_tokens(text, pair)
    encoded = vocabulary.encode(swapped, [(0, len(swapped))])
    return " ".join(vocabulary.pieces([encoded.ids[at] for at in encoded.spans[0]]))


def _splits(request: Request, setup: Setup, data: Data | None) -> Splits:
    language = setup.language
    if data:
        prepare = partial(any_pair, setup.load().vocabulary, request.protocol)
        ready_made = partial(pair_probe, setup, ANY_SWAP)
        has_one = language.code3 and request.protocol == "default" and not request.more
        return own_splits(data, language, prepare, request.limit, ready_made if has_one else None)
    require_text(language)
    make = atlas_splits if request.dataset else order_splits
    return make(language, setup.load().vocabulary, request.protocol, request.limit)


def _pud(setup: Setup) -> list[trees.Tree]:
    return trees.read(sentences.pud_pattern(setup.language))


def _bag_of_pieces(outcome: probing.Outcome) -> Scores:
    """The control is in lower case. A capital tells which word is first, and that is order."""
    scores = replace(outcome.accuracy("bag-of-pieces"), readout="mean", groups={})
    if outcome.about.readout == "lower bag":
        return scores
    return replace(scores, groups={"capitals": ["kept"] * len(scores.ids)}, overall=False)


def _language(id_: str, _versions: Versions) -> Mapping[str, str]:
    return {"language": everyday.language_of(id_)}


def _length(_id: str, versions: Versions) -> Mapping[str, str]:
    words = len(lexical_words(versions[0].text))
    return {"words": "2-8" if words <= 8 else "9-20" if words <= 20 else "21+"}


def _moved(_id: str, versions: Versions) -> Mapping[str, str]:
    """The surface trace that a swap of raw tokens leaves."""
    intact, swapped = versions
    tokens = intact.text.split(" ")
    if swapped.pair == len(tokens) - 2 and tokens[-1] in _STOPS:
        return {"moved": "stop"}
    opening = swapped.pair == 0 and tokens[0][0].isupper() and not tokens[1][0].isupper()
    return {"moved": "capital" if opening else "neither"}
