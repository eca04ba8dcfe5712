"""Proposing a contrast for tracing: the cue in its other number, with the words that agree."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

import numpy as np

from ...engine.readouts import last_layer
from ...engine.scorer import Scorer
from ...languages import Morphology
from ...text.slots import BLANK, Slot
from ...text.words import Span
from ..shared.listed_genders import masculine_first

_CANDIDATES = 3  # nouns that are tried as the cue
# Each of these is in nats, at the last layer.
_SURE = 2  # by which one form must lead in the sentence
_AGREES = 2.5  # that a word's other number must gain on it, once the cue has changed
_MISFITS = 4.5  # that a word may lose in the contrast, before it is taken for a mistake there

Change = Mapping[int, str]  # the new word at each position, the cue first
Floats = np.typing.NDArray[np.float64]


def propose(scorer: Scorer, slot: Slot, words: Morphology) -> Slot | None:
    """A good sentence in which the model prefers the other form, if one can be made."""
    if masculine_first(slot, words)[1]:  # the forms differ in gender, so number is not the cue
        return None
    visible = slot.words[: slot.words.index(BLANK) if scorer.network.is_causal else None]
    opposites = enumerate(map(words.opposite_noun, visible))
    if not (cues := [{position: noun} for position, noun in opposites if noun]):
        return None
    # Either form may be listed first, so the model has to be sure which of them is right.
    if abs(lead := _margins(scorer, [slot], "auto")[0]) < _SURE:
        return None
    ordered = slot if lead > 0 else slot.turned()
    # Length adds the same to each of these margins, so the forms alone are enough to rank them.
    changed = _margins(scorer, [ordered.replaced(cue) for cue in cues], "form")
    likely = [cues[index] for index in np.argsort(changed)[:_CANDIDATES]]
    changes = [_with_agreeing_words(scorer, ordered, cue, words) for cue in likely]
    # A bystander's change can give a good sentence too, by taking the true cue along.
    changes = [x for x in changes if not any(other.items() < x.items() for other in changes)]
    # The cue is the noun whose change gives the best sentence, with the other form in it.
    sentences = [ordered.replaced(change).filled(ordered.forms[1])[0] for change in changes]
    scores = scorer.sentences(sentences)
    change = changes[int(np.argmax(scores))]
    if (
        _margins(scorer, [ordered.replaced(change)], "auto")[0] > 0
        or not _is_the_cue(scorer, ordered, change)
        or _has_a_misfit(scorer, ordered, change)
    ):
        return None
    return slot.replaced(change)


def _with_agreeing_words(scorer: Scorer, slot: Slot, cue: Change, words: Morphology) -> Change:
    """The articles, adjectives and verbs that have to follow the cue, each in its best form."""
    options = [
        (position, form)
        for position, word in enumerate(slot.words)
        if position not in cue and word != BLANK and (others := words.other_numbers(word))
        for form in (word, *others)
    ]
    old, new = (
        _logprobs(scorer.fits, [(version.replaced({at: form}), at) for at, form in options])
        for version in (slot, slot.replaced(cue).turned())
    )
    change = dict(cue)
    for position, group in groupby(range(len(options)), lambda index: options[index][0]):
        own, *rivals = group
        gaining = [i for i in rivals if (new[i] - new[own]) - (old[i] - old[own]) > _AGREES]
        if (best := max([own, *gaining], key=new.__getitem__)) != own:
            change[position] = options[best][1]
    return change


def _is_the_cue(scorer: Scorer, slot: Slot, change: Change) -> bool:
    """Whether the noun's other number gains in the contrast, as a bystander's would not."""
    position, noun = next(iter(change.items()))
    places = [
        (version.replaced({position: word}), position)
        for version in (slot, slot.replaced(change).turned())
        for word in (slot.words[position], noun)
    ]
    old, new = np.diff(_logprobs(scorer.fits, places).reshape(2, 2))[:, 0]
    return bool(new - old > _AGREES)


def _has_a_misfit(scorer: Scorer, slot: Slot, change: Change) -> bool:
    """Whether a word no longer fits, as an adjective whose other number is not known."""
    cue = next(iter(change))
    others = [at for at, word in enumerate(slot.words) if word != BLANK and at != cue]
    old, new = (
        _logprobs(scorer.words, [(version, position) for position in others])
        for version in (slot, slot.replaced(change).turned())
    )
    return bool((old - new > _MISFITS).any())


def _logprobs(
    score: Callable[[list[tuple[str, Span]]], Floats], places: Sequence[tuple[Slot, int]]
) -> Floats:
    """Of the word at each position, with the slot's first form in place."""
    filled = ((slot.filled_words(slot.forms[0]), position) for slot, position in places)
    return score([(text, spans[position]) for (text, spans), position in filled])


def _margins(scorer: Scorer, slots: Sequence[Slot], how: str) -> Floats:
    return scorer.margins([scorer.compare(slot, how) for slot in slots], last_layer)[:, 0]
