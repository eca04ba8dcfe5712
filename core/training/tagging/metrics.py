"""The paper's metrics, as tallies that can be added up over any group of words.

An F1 is the sum of `matched` over the sum of `total`, both counting gold and predicted things.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ...data.corpora.hebrew import Segment, Token
from .mentions import mentions

Sentence = Sequence[Token]


class Tally(NamedTuple):
    tokens: range  # the words that it is about
    matched: int
    total: int
    gold: int  # how many gold words, mentions or comments it stands for


Metric = Callable[[Sentence, Sentence], Iterator[Tally]]


def score(tallies: Iterable[Tally]) -> float:
    pairs = [(tally.matched, tally.total) for tally in tallies]
    return sum(matched for matched, _ in pairs) / (sum(total for _, total in pairs) or 1)


def multiset(compared: Callable[[Segment], Hashable]) -> Metric:
    """Aligned multiset F1: a word's segments are matched within that word, in any order."""

    def tallies(gold: Sentence, predicted: Sentence) -> Iterator[Tally]:
        for index, tokens in enumerate(zip(gold, predicted, strict=True)):
            ours, theirs = (Counter(map(compared, token.segments)) for token in tokens)
            yield Tally(
                range(index, index + 1), 2 * (ours & theirs).total(), (ours + theirs).total(), 1
            )

    return tallies


segments = multiset(lambda segment: segment.form)
parts_of_speech = multiset(lambda segment: (segment.form, segment.pos))
features = multiset(lambda segment: (segment.form, segment.features))


def nemo(gold: Sentence, predicted: Sentence) -> Iterator[Tally]:
    """NEMO's F1: a mention is matched by its forms and type, since segmentations can differ."""
    sides = _mentions(gold), _mentions(predicted)
    for own, other in (sides, sides[::-1]):
        left = Counter(name for name, _ in other)
        for name, tokens in own:
            yield Tally(tokens, int(left[name] > 0), 1, int(own is sides[0]))
            left[name] -= 1


def accuracy(gold: Sentence, predicted: Sentence) -> Iterator[Tally]:
    yield Tally(range(1), int(gold[0].label == predicted[0].label), 1, 1)


def _mentions(sentence: Sentence) -> list[tuple[Hashable, range]]:
    """Over segments where the tokens have them, and otherwise over the tokens."""
    units = [
        (segment.form, segment.entity, index)
        for index, token in enumerate(sentence)
        for segment in token.segments or [Segment(token.text, entity=token.label)]
    ]
    forms, labels, owners = zip(*units, strict=True)
    return [
        ((forms[m.start : m.stop], m.kind), range(owners[m.start], owners[m.stop - 1] + 1))
        for m in mentions(labels)
    ]
