"""Control tasks (Hewitt & Liang 2019): answers that follow from each word's spelling, at random.

A probe can get them right only by remembering words. So they show what it can do by itself.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise

from ...base.sampling import draw
from ...data.treebanks.surface import ROOT, Annotated


def control_task(train: Sequence[Annotated]) -> Callable[[Annotated], Annotated]:
    """It gives a sentence random answers. Each label is as common as it is in `train`."""
    found: dict[str, Counter[str]] = {}
    for sentence in train:
        for kind, labels in sentence.labels.items():
            found.setdefault(kind, Counter()).update(filter(None, labels))
    pools = {kind: sorted(counts.elements()) or [""] for kind, counts in found.items()}

    @cache
    def label(kind: str, word: str) -> str:
        return pools[kind][int(draw("control", kind, word) * len(pools[kind]))]

    def at_random(sentence: Annotated) -> Annotated:
        words = sentence.words
        labels = {
            kind: [true and label(kind, word) for word, true in zip(words, own, strict=True)]
            for kind, own in sentence.labels.items()
        }
        heads = _heads(words, sentence.punctuation) if sentence.heads else ()
        return sentence._replace(labels=labels, heads=heads)

    return at_random


def _heads(words: Sequence[str], is_punctuation: Sequence[bool]) -> list[int]:
    """Each word hangs from the first word, the last one or the one before, as its spelling says."""
    proper = [at for at, is_mark in enumerate(is_punctuation) if not is_mark] or [0]
    first, last = proper[0], proper[-1]
    heads = [ROOT if at == first else first for at in range(len(words))]
    for before, at in pairwise(proper[:-1]):
        heads[at] = (first, last, before)[int(3 * draw("control", words[at]))]
    return heads
