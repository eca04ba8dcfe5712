"""A slot's masculine and feminine completion, under either protocol. Gender runs use them too."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...base.errors import SentenceError
from ...engine.readouts import last_layer
from ...engine.setup import Setup
from ...languages import Morphology
from ...text.slots import Slot
from ..shared.forms import FILLERS, Form, FormScores, score_forms, shares
from ..shared.reading import Filler, compact

GENDERS = ("masculine", "feminine")
PAPER_FILLERS = 50
SEARCHED_FILLERS = 100
# A causal model's are searched further, and so many of the first are tried in the whole sentence.
_SEARCHED_LEFTWARDS, _TRIED = 400, 12
# A gendered word is expected if it is at least this likely, beside the model's first choice.
LEAST_EXPECTED = 0.2


@dataclass(frozen=True)
class Completion:
    word: str = ""
    probability: float = 0
    score: float | None = None
    pieces: int = 0


@dataclass(frozen=True)
class Completions:
    layers: list[list[Completion]]  # [layer, gender]; with no words where there is no verdict
    scores: FormScores  # of the two forms, where two are compared
    fillers: list[Filler]  # of a blank, at the last layer

    @property
    def shares(self) -> NDArray[np.float64]:
        """[layer, gender], and NaN where there is no verdict."""
        scores = np.array([[one.score for one in pair] for pair in self.layers], dtype=float)
        return shares(np.nan_to_num(scores, nan=-np.inf, neginf=-np.inf))


def check_fits(setup: Setup, slot: Slot) -> None:
    """Refuse a slot that the model cannot read."""
    setup.load().scorer.compare(slot, "form")


def complete(
    setup: Setup,
    words: Morphology,
    slots: Sequence[Slot],
    protocol: str = "default",
    lens: str = "raw",
    scoring: str = "auto",
    kind: str | None = None,
    typed: bool = False,
) -> list[Completions]:
    """Listed forms stand masculine first. `kind` keeps a blank to one part of speech."""
    from ...readouts.lenses import library

    readout, layers = library.readout(setup, lens), range(setup.load().network.depth + 1)
    blanks = [slot for slot in slots if not slot.forms]
    if protocol == "paper":
        read = score_forms(setup, blanks, readout, fillers=PAPER_FILLERS)
        by_layer = [found.fillers for found in read]
    else:
        by_layer = [[last] for last in _expected(setup, words, blanks)]
    fillers = dict(zip(blanks, by_layer, strict=True))
    paired = [
        slot
        if slot.forms or protocol == "paper"
        else _paired(setup, words, slot, fillers[slot][-1], kind)
        for slot in slots
    ]

    def at(layer: int, slot: Slot, scores: FormScores) -> list[Completion]:
        if scores.forms:
            return [_whole(form, layer) for form in scores.forms]
        if protocol == "paper":
            return [_likeliest(words, fillers[slot][layer], gender, kind) for gender in GENDERS]
        return [Completion(), Completion()]

    scored = score_forms(setup, paired, readout, scoring, typed=typed)
    return [
        Completions(
            [at(layer, slot, scores) for layer in layers],
            scores,
            [] if slot.forms else fillers[slot][-1][:FILLERS],
        )
        for slot, scores in zip(slots, scored, strict=True)
    ]


def expected_pair(
    words: Morphology, slot: Slot, fillers: Sequence[Filler], kind: str | None = None
) -> tuple[str, ...]:
    """The likeliest gendered filler, as masculine and feminine. Nothing if the model expects
    other words there, since then the two would be compared however unlikely both are.
    """
    expected: dict[str, float] = defaultdict(float)
    for filler in fillers:
        expected[filler.text.lower()] += filler.probability
    for filler in fillers:
        if filler.probability < LEAST_EXPECTED * fillers[0].probability:
            break
        found = filler.whole and words.gendered_in_place(filler.text, slot, expected)
        if not found and filler.text.lower() in words.pairs:
            break  # it is plural or of both genders here, and so would its rivals be
        if found and found.counterparts and kind in (None, found.kind):
            other = max(found.counterparts, key=lambda word: expected.get(word.lower(), 0))
            return (filler.text, other) if found.gender == "masculine" else (other, filler.text)
    return ()


def _expected(setup: Setup, words: Morphology, blanks: Sequence[Slot]) -> list[list[Filler]]:
    """The last layer's fillers, given the words on both sides."""
    scorer = setup.load().scorer
    if not scorer.network.is_causal:
        read = score_forms(setup, blanks, last_layer, fillers=SEARCHED_FILLERS)
        return [found.fillers[0] for found in read]

    def weighed(blank: Slot, fillers: Sequence[Filler]) -> list[Filler]:
        """They have not seen what follows: "told ___ patient" would get "him" for "his"."""
        whole = [filler.text for filler in fillers if filler.whole]
        gendered = [word for word in whole[_TRIED:] if word.lower() in words.pairs]
        tried = whole[:_TRIED] + gendered[:_TRIED]
        scores = scorer.sentences([blank.filled(word)[0] for word in tried])
        ranked = sorted(zip(compact(shares(scores[None])[0]), tried, strict=True), reverse=True)
        return [Filler(word, share, whole=True) for share, word in ranked] or list(fillers)

    read = score_forms(setup, blanks, last_layer, fillers=_SEARCHED_LEFTWARDS)
    return [weighed(blank, found.fillers[0]) for blank, found in zip(blanks, read, strict=True)]


def _paired(
    setup: Setup, words: Morphology, blank: Slot, fillers: Sequence[Filler], kind: str | None
) -> Slot:
    """The blank with the pair that the last layer expects in it, if there is one."""
    paired = Slot(blank.before, expected_pair(words, blank, fillers, kind), blank.after)
    try:
        check_fits(setup, paired)
    except SentenceError:  # the model cannot spell the counterpart
        return blank
    return paired


def _whole(form: Form, layer: int) -> Completion:
    probability = compact(np.exp(form.logprobs[layer]))
    return Completion(form.text, probability, form.scores[layer], len(form.pieces))


def _likeliest(
    words: Morphology, fillers: Sequence[Filler], gender: str, kind: str | None
) -> Completion:
    """The paper reads a layer's fillers as they are."""
    for filler in fillers:
        found = filler.whole and filler.probability and words.gendered(filler.text)
        if found and found.gender == gender and kind in (None, found.kind):
            return Completion(filler.text, filler.probability, math.log(filler.probability), 1)
    return Completion()
