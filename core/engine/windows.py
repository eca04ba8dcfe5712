"""A text that is longer than a model takes, as windows that overlap by half."""

from collections.abc import Iterator
from itertools import groupby

from ..base.errors import SentenceError
from .vocabulary import Encoded, Vocabulary

MOST_PIECES = 1024  # in a window, whatever the model: the work grows with its square


def windows(vocabulary: Vocabulary, whole: Encoded) -> Iterator[Encoded]:
    """Each span is in one of them: near its middle or, for a causal model, in its second half."""
    size = min(vocabulary.max_length, MOST_PIECES)
    if len(whole.ids) <= size:
        yield whole
        return
    inner = [at for at, word in enumerate(whole.words) if word is not None]
    first, stop = inner[0], inner[-1] + 1  # around them stand the special tokens
    room = size - (len(whole.ids) - len(inner))
    step = room // 2

    def start_for(span: range) -> int:
        before = room if vocabulary.is_causal else (room + step) // 2
        start = first + max(-((first + before - span.stop) // step), 0) * step
        return min(start, stop - room, span.start)

    for start, spans in groupby(_apart(whole), start_for):
        kept = [*range(first), *range(start, start + room), *range(stop, len(whole.ids))]
        shift = start - first
        if (own := list(spans))[-1].stop > start + room:
            raise SentenceError("A word is longer than the model takes.", "too long for the model")
        yield Encoded(
            tuple(whole.ids[at] for at in kept),
            tuple(range(x.start - shift, x.stop - shift) for x in own),
            tuple(whole.words[at] for at in kept),
        )


def _apart(whole: Encoded) -> Iterator[range]:
    """The spans, with a piece that two of them share left to the first."""
    stop = 0
    for span in whole.spans:
        yield range(max(span.start, stop), stop := max(span.stop, stop))
