"""How many of each sentence's labels and arcs a layer gets right."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...data.treebanks.surface import ROOT, Annotated
from ...readouts.probes.syntax import Reading
from ...results.table import WORD, Scores
from .names import LABEL, LANGUAGE, RELATION

_LEAST_ARCS = 20  # of a relation, for a figure of its own
Hits = NDArray[np.bool_]  # [layer, answer]
# A sentence, what is added to its id, its groups, and its answers.
_Item = tuple[Annotated, str, dict[str, str], Hits]


def labels(about: Scores, gold: Sequence[Annotated], read: Sequence[Reading]) -> Iterator[Scores]:
    """Only the words that have a label count."""
    items = [
        (sentence, WORD + kind, {LABEL: kind}, (found == true)[:, true != ""])
        for sentence, reading in zip(gold, read, strict=True)
        for kind, found in reading.labels.items()
        if any(true := np.array(sentence.labels[kind]))
    ]
    yield from _scores(replace(about, metric="accuracy"), items)


def trees(about: Scores, gold: Sequence[Annotated], read: Sequence[Reading]) -> Iterator[Scores]:
    items: list[_Item] = [(sentence, "", {}, hits) for sentence, _, hits in _arcs(gold, read)]
    yield from _scores(replace(about, metric="uuas"), items)


def roots(about: Scores, gold: Sequence[Annotated], read: Sequence[Reading]) -> Iterator[Scores]:
    items: list[_Item] = [
        (sentence, "", {}, reading.heads[:, [sentence.heads.index(ROOT)]] == ROOT)
        for sentence, reading in zip(gold, read, strict=True)
        if sentence.heads and reading.heads is not None
    ]
    yield from _scores(replace(about, metric="root"), items)


def relations(
    about: Scores, gold: Sequence[Annotated], read: Sequence[Reading]
) -> Iterator[Scores]:
    items = [
        (sentence, "", {RELATION: sentence.relations[word]}, hits[:, [column]])
        for sentence, words, hits in _arcs(gold, read)
        for column, word in enumerate(words)
    ]
    counts = Counter(item[2][RELATION] for item in items)
    common = [item for item in items if counts[item[2][RELATION]] >= _LEAST_ARCS]
    for scores in _scores(replace(about, metric="uuas", overall=False), common):
        yield replace(scores, groups={RELATION: scores.groups[RELATION]})


def chain(sentence: Annotated, layers: int) -> Reading:
    """Each word is joined to the one before it, which takes no model."""
    heads = np.full((layers, len(sentence.spans)), ROOT)
    for before, word in pairwise(np.flatnonzero(np.logical_not(sentence.punctuation))):
        heads[:, word] = before
    return Reading({}, heads)


def _arcs(
    gold: Sequence[Annotated], read: Sequence[Reading]
) -> Iterator[tuple[Annotated, list[int], Hits]]:
    """Each true arc without punctuation, by its dependent: whether it was found, either way."""
    for sentence, (_, found) in zip(gold, read, strict=True):
        marks = sentence.punctuation
        arcs = {
            word: head
            for word, head in enumerate(sentence.heads)
            if head != ROOT and not (marks[word] or marks[head])
        }
        if arcs and found is not None:
            words, heads = list(arcs), list(arcs.values())
            yield sentence, words, (found[:, words] == heads) | (found[:, heads] == words)


def _scores(about: Scores, items: Sequence[_Item]) -> Iterator[Scores]:
    """None if there is no item. Each answer counts once, whatever its sentence's length."""
    if not items:
        return
    sentences, ends, own, hits = zip(*items, strict=True)
    groups = {name: [x[name] for x in own] for name in own[0]}
    ids = [sentence.id + end for sentence, end in zip(sentences, ends, strict=True)]
    if len(set(langs := [sentence.lang for sentence in sentences])) > 1:
        groups[LANGUAGE], ids = langs, list(map(":".join, zip(langs, ids, strict=True)))
    values, sizes = np.array([x.mean(1) for x in hits]), np.array([x.shape[1] for x in hits], float)
    yield replace(
        about,
        ids=ids,
        units=[sentence.unit for sentence in sentences],
        values=values,
        groups=groups,
        weights=sizes[:, None] * np.ones_like(values),
        sizes=sizes,
    )
