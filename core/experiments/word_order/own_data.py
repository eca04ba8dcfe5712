"""A user's sentences: enough of them train probes, and fewer are a test for the ready-made one."""

from collections.abc import Callable
from itertools import compress

from ...base.errors import DataError, SentenceError, quoted
from ...base.sampling import shuffled
from ...data.corpora.sentences import Sentence
from ...data.userdata import Data
from ...data.userdata.limits import check_length
from ...languages import Language, check_script
from ...readouts.probes.swaps.examples import Prepare, Source, Splits, make_splits
from ...text.slots import has_slot
from .ready_made import PairProbe

TRAINS_FROM = 1000  # usable sentences, in a language that has a ready-made probe
LEAST = 100  # in one that has none


def own_splits(
    data: Data,
    language: Language,
    prepare: Prepare,
    limit: int | None,
    ready_made: Callable[[], PairProbe] | None,
) -> Splits:
    """With no training sentences, if they are all to be a test."""

    def checked(sentence: Sentence) -> Source:
        check_length(sentence.text)
        check_script(language, sentence.text)
        if has_slot(sentence.text):
            raise SentenceError(sentence.id, "a blank or listed forms")
        return prepare(sentence)

    corpus = [Sentence(id_, text, id_) for id_, text in data.sentences().items()]
    whole = make_splits([], [], {"test": corpus}, checked, limit)
    left_out = {data.dataset: whole.left_out["test"]}
    usable = shuffled(whole.tests["test"], lambda source: ("split", data.units[source.id]))
    if ready_made and len(usable) < TRAINS_FROM:
        unseen = _unseen(data, usable, ready_made(), left_out[data.dataset])
        return Splits([], [], {data.dataset: unseen}, left_out, data.units)
    units = list(dict.fromkeys(data.units[source.id] for source in usable))
    if len(usable) < LEAST or len(units) < 10:
        raise DataError(
            f"{quoted(data.name)} has {len(usable)} usable sentences in {len(units)} units, which "
            f"is too few to train a probe on. Give {LEAST} or more, in 10 units or more."
        )
    tenth = {unit: 10 * place // len(units) for place, unit in enumerate(units)}
    test, dev, train = (
        [source for source in usable if tenth[data.units[source.id]] in tenths]
        for tenths in (range(2), range(2, 3), range(3, 10))
    )
    train = shuffled(train, lambda source: source.id)
    return Splits(train, dev, {data.dataset: test}, left_out, data.units)


def _unseen(
    data: Data, sources: list[Source], probe: PairProbe, left_out: dict[str, str]
) -> list[Source]:
    """A user's treebank may be the very one that the ready-made probe learnt from."""
    learnt = probe.has_learnt([source.text for source in sources])
    if all(learnt):
        raise DataError(
            f"The ready-made probe was trained on every usable sentence of {quoted(data.name)}, so "
            f"none can test it. Give other sentences, or {TRAINS_FROM:,} or more to train on."
        )
    left_out |= {source.id: "the probe was trained on it" for source in compress(sources, learnt)}
    return [source for source in sources if source.id not in left_out]
