"""A user's sentences: enough of them train probes, and fewer are a test for the ready-made one."""

from ..corpora.sentences import Sentence
from ..errors import DataError, SentenceError, quoted
from ..languages import Language, check_script
from ..sampling import shuffled
from ..text.slots import has_slot
from ..userdata import Data
from .examples import Prepare, Source, Splits, make_splits

TRAINS_FROM = 1000  # usable sentences, in a language that has a ready-made probe
LEAST = 100  # in one that has none


def own_splits(
    data: Data, language: Language, prepare: Prepare, limit: int | None, ready_made: bool
) -> Splits:
    """With no training sentences, if they are all to be a test."""

    def checked(sentence: Sentence) -> Source:
        check_script(language, sentence.text)
        if has_slot(sentence.text):
            raise SentenceError(sentence.id, "a blank or listed forms")
        return prepare(sentence)

    corpus = [Sentence(id_, text, id_) for id_, text in data.sentences().items()]
    whole = make_splits([], [], {data.dataset: corpus}, checked, limit)
    usable = shuffled(whole.tests[data.dataset], lambda source: ("split", source.id))
    if ready_made and len(usable) < TRAINS_FROM:
        return whole
    if len(usable) < LEAST:
        raise DataError(
            f"{quoted(data.name)} has {len(usable)} usable sentences, and there is no ready-made "
            f"probe to test them with. Give {LEAST} or more, so that one can be trained."
        )
    test, dev = len(usable) // 5, len(usable) * 3 // 10
    return Splits(usable[dev:], usable[test:dev], {data.dataset: usable[:test]}, whole.left_out)
