"""Syntax over a treebank: training the probes, and testing them beside their controls."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from torch import Tensor

from ...base.errors import DataError, SentenceError
from ...base.model_names import MONOLINGUAL
from ...data.treebanks.surface import POS, Annotated
from ...data.userdata import Data
from ...engine.precision import arithmetic
from ...engine.setup import Setup
from ...readouts.probes import syntax, words
from ...readouts.probes.controls import control_task
from ...readouts.probes.syntax import Probes, Reading
from ...results.measurement import Measurement
from ...results.record import Request
from ...results.table import Scores
from . import corpus, own_data, scoring
from .corpus import EVERY_TREEBANK, Splits
from .names import (
    CHAIN,
    CONTROL,
    HELD_OUT,
    LABEL,
    LABELLED,
    LANGUAGES,
    READOUT,
    TASK,
    TREE,
    UNTRAINED,
)

_MOST_WORDS = 200  # of a sentence


@dataclass
class _Vectors:
    """A model's vectors of some sentences. They take gigabytes, so they are read when needed."""

    setup: Setup
    splits: Splits

    @cached_property
    def train(self) -> Tensor:
        return self._read(self.splits.train, "training")

    @cached_property
    def test(self) -> Tensor:
        return self._read(self.splits.test, "test")

    def _read(self, sentences: Sequence[Annotated], which: str) -> Tensor:
        return syntax.vectors(self.setup.load(), sentences, f"Reading the {which} sentences")


def measure(request: Request, setup: Setup, data: Data | None) -> Measurement:
    result = Measurement()
    given = (
        own_data.splits(data, request.limit, result.left_out)
        if data
        else corpus.splits(setup.language, request.dataset, request.limit)
    )
    splits = usable(setup, given, result.left_out)
    # Of a built-in treebank only the test sentences count, but a user must hear of every row.
    counted = result.left_out.keys() & (data.ids if data else [x.id for x in given.test])
    result.skipped[splits.dataset] = Counter(result.left_out[id_] for id_ in counted)
    if not all(splits[1:]):
        return result
    about = Scores(splits.dataset, READOUT, TASK, "", [], [], np.empty(0), len(counted))
    vectors = _Vectors(setup, splits)
    probes = fit(setup, TASK, vectors.train, splits.train, classes := learnable(splits.train))
    result.best_layers = best_layers(setup, probes, splits.dev)
    read = probes.read(vectors.test, splits.test)
    result.items += _answers(about, splits.test, read)
    result.scores += [*result.items, *_about_trees(about, splits.test, read)]
    if request.dataset == EVERY_TREEBANK:
        result.scores += _left_out_in_turn(about, vectors, result.best_layers[TREE])
    else:
        result.scores += _control_task(about, vectors, classes)
        del vectors
        result.scores += _untrained(
            about, _Vectors(replace(setup, untrained=True), splits), classes
        )
    result.settings = {
        "training sentences": len(splits.train),
        LANGUAGES: " ".join(sorted({x.lang or setup.language.code for x in splits.train})),
        "learning rate": syntax.LEARNING_RATE,
        "dropout": syntax.DROPOUT,
    }
    if _reads_typed_sentences(request):
        kind = POS if POS in classes else next(iter(classes), "")
        result.weights = dict(probes.to_arrays(kind))
        labels = [label for x in splits.train for label in x.labels.get(kind, [POS])]
        result.facts[LABELLED] = round(float(np.mean(list(map(bool, labels)))), 3)
    return result


def usable(setup: Setup, splits: Splits, left_out: dict[str, str]) -> Splits:
    """Without the sentences that the model cannot take, or that would be both learnt and tested."""
    vocabulary = setup.load().vocabulary
    held_out: set[str] = set()

    def kept(sentences: Sequence[Annotated]) -> Iterator[Annotated]:
        for sentence in sentences:
            try:
                if len(sentence.spans) > _MOST_WORDS:
                    raise SentenceError("", f"more than {_MOST_WORDS} words")
                if sentence.text in held_out:
                    raise SentenceError("", "a repeat of a sentence that is tested")
                vocabulary.encode(sentence.text)
                yield sentence
            except SentenceError as error:
                left_out[sentence.id] = error.reason
        held_out.update(sentence.text for sentence in sentences)

    test, dev, train = (list(kept(part)) for part in (splits.test, splits.dev, splits.train))
    if (count := sum(len(sentence.spans) for sentence in train)) > words.MOST_WORDS:
        raise DataError(
            f"There are {count:,} words to train on, and the limit is {words.MOST_WORDS:,}, as "
            "each is held at every layer. Use a part of them, as with --limit 5000."
        )
    return Splits(splits.dataset, train, dev, test)


def learnable(train: Sequence[Annotated]) -> dict[str, list[str]]:
    """The classes of each kind of label."""
    if not (classes := syntax.classes_of(train)) and not any(x.heads for x in train):
        raise DataError(
            "Nearly all of the training words have the same label, or none, so there is nothing to "
            "learn. Give more words with each label."
        )
    return classes


def fit(
    setup: Setup,
    condition: str,
    held: Tensor,
    sentences: Sequence[Annotated],
    classes: dict[str, list[str]],
) -> Probes:
    device = setup.load().network.device
    label = "Training probes" + ("" if condition == TASK else f" ({condition})")
    return syntax.train(
        label, held, sentences, classes, device, arithmetic(setup.precision, device).dtype
    )


def best_layers(setup: Setup, probes: Probes, dev: Sequence[Annotated]) -> dict[str, int]:
    """By kind of answer."""
    read = probes.read(syntax.vectors(setup.load(), dev, "Choosing the best layers"), dev)
    best = {}
    for scores in _answers(Scores("", "", "", "", [], [], np.empty(0)), dev, read):
        kinds = scores.groups.get(LABEL, [TREE] * len(scores.ids))
        for kind in dict.fromkeys(kinds):
            own = scores.where([x == kind for x in kinds])
            best[kind] = int(np.average(own.values, 0, own.weights).argmax())
    return best


def _reads_typed_sentences(request: Request) -> bool:
    """A model of many languages reads them with the probes that saw every treebank."""
    is_own_language = MONOLINGUAL.get(request.model) == request.lang and not request.dataset
    return bool(request.data) or request.dataset == EVERY_TREEBANK or is_own_language


def _answers(about: Scores, gold: Sequence[Annotated], read: Sequence[Reading]) -> list[Scores]:
    return [*scoring.trees(about, gold, read), *scoring.labels(about, gold, read)]


def _about_trees(about: Scores, gold: Sequence[Annotated], read: Sequence[Reading]) -> list[Scores]:
    if read[0].heads is None:
        return []
    chains = [scoring.chain(sentence, len(read[0].heads)) for sentence in gold]
    return [
        *scoring.relations(about, gold, read),
        *scoring.roots(about, gold, read),
        *scoring.trees(replace(about, condition=CHAIN), gold, chains),
    ]


def _control_task(about: Scores, vectors: _Vectors, classes: dict[str, list[str]]) -> list[Scores]:
    _, train, _, test = vectors.splits
    at_random = control_task(train)
    probes = fit(vectors.setup, CONTROL, vectors.train, list(map(at_random, train)), classes)
    gold = list(map(at_random, test))
    return _answers(replace(about, condition=CONTROL), gold, probes.read(vectors.test, gold))


def _untrained(about: Scores, vectors: _Vectors, classes: dict[str, list[str]]) -> list[Scores]:
    _, train, _, test = vectors.splits
    probes = fit(vectors.setup, UNTRAINED, vectors.train, train, classes)
    return _answers(replace(about, condition=UNTRAINED), test, probes.read(vectors.test, test))


def _left_out_in_turn(about: Scores, vectors: _Vectors, layer: int) -> Iterator[Scores]:
    """At one layer, each language's trees from a probe that was trained on all the others."""
    _, train, _, test = vectors.splits

    def part(
        held: Tensor, every: list[Annotated], keep: list[bool]
    ) -> tuple[Tensor, list[Annotated]]:
        rows = np.repeat(keep, [len(sentence.spans) for sentence in every])
        return held[layer, rows][None], [x for x, kept in zip(every, keep, strict=True) if kept]

    gold, read = [], []
    for lang in dict.fromkeys(sentence.lang for sentence in test):
        others = part(vectors.train, train, [sentence.lang != lang for sentence in train])
        held, own = part(vectors.test, test, [sentence.lang == lang for sentence in test])
        gold += own
        read += fit(vectors.setup, f"without {lang}", *others, {}).read(held, own)
    return scoring.trees(replace(about, condition=HELD_OUT, first_layer=layer), gold, read)
