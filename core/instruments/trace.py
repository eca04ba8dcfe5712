"""Causal tracing in a typed sentence: which word's states, at which layer, carry the agreement?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np
import pandas as pd
import regex

from ..errors import SentenceError, quoted
from ..languages import Morphology
from ..options import Setup
from ..text.slots import BLANK, FORMS_SYNTAX, Slot, parse_slot
from ..text.words import split_words
from ..treebanks import library
from .answers import answer, check_size
from .reading import Seen, check_script, compact, seen

MAX_WORDS = 40
# In nats. A smaller gap says that the cue does not matter, or is within the precision's noise.
LEAST_GAP = {"exact": 0.1, "fast": 1.0}
LEAST_SHARE = 0.1  # of the margin: a change to any word at all moves it by about that much
_CUE_DROP = (
    1.5  # nats of margin that a noun's other number must cost, for it to be taken as the cue
)
MASKED = (
    "The two differ in their number of words or pieces, so the contrast is the sentence with its "
    "cue masked."
)
_ENDING = regex.compile(r"[\p{Sentence_Terminal}… ]*$")
_EXAMPLE = "The key [are|is] here."


class NoContrastError(SentenceError):
    """No contrast could be proposed, so the user has to write one."""


@dataclass(frozen=True)
class Effects:
    proposed: str  # the contrast as it was given or proposed
    contrast: str  # as it was run
    words: list[str]
    cues: list[int]  # the positions of the words that the contrast changes
    masked: bool  # whether the cues were masked, and not replaced
    margins: tuple[float, float]  # the sentence's and the contrast's
    effects: list[list[float]]  # [layer, word]
    seen: Seen  # the sentence's pieces, and the unknown words of the contrast too


@dataclass(frozen=True)
class Trace:
    sentence: str  # as typed
    model: str
    effects: Effects

    @property
    def table(self) -> pd.DataFrame:
        """layer, position, word, effect, contrast (as it was run)."""
        found = self.effects
        rows = [
            (layer, position, word, effect, found.contrast)
            for layer, its in enumerate(found.effects)
            for position, (word, effect) in enumerate(zip(found.words, its, strict=True))
        ]
        return pd.DataFrame(rows, columns=["layer", "position", "word", "effect", "contrast"])

    @property
    def handover(self) -> int:
        """The layer from which the slot's own states restore more than any other word's."""
        effects, slot = np.array(self.effects.effects), self.effects.words.index(BLANK)
        return int(max(np.flatnonzero(effects.argmax(1) != slot), default=-1)) + 1


def trace(
    sentence: str,
    contrast: str | None = None,
    *,
    model: str | None = None,
    lang: str = "en",
    device: str | None = None,
    precision: str = "exact",
) -> Trace:
    """Each word's `effect` at each layer, for two forms and the same sentence with another cue.

    Without a `contrast`, the noun whose opposite number moves the margin most is changed.
    """
    setup = Setup.of(model, lang, device, precision)
    check_size(sentence, contrast or "")
    slot = parse_slot(sentence)
    if len(slot.forms) != 2:
        raise SentenceError(
            f"{quoted(sentence)} lists {len(slot.forms)} forms, and tracing compares two. "
            f"Write it like this: {FORMS_SYNTAX}"
        )
    if (count := len(slot.words)) > MAX_WORDS:
        raise SentenceError(
            f"{quoted(sentence)} has {count} words, and tracing takes {MAX_WORDS}. Shorten it."
        )
    check_script(setup, str(slot), any_language=True)
    other = None if contrast is None else _checked(slot, contrast)
    question = slot, other or library.own_treebanks(setup.language)
    return Trace(
        sentence, setup.model, answer(Effects, setup, question, lambda: _run(setup, slot, other))
    )


def _checked(slot: Slot, contrast: str) -> Slot:
    """The contrast with the sentence's forms, in whichever order it lists them, or as a blank."""
    other = parse_slot(contrast, _EXAMPLE)
    # A forgotten full stop is no cue.
    after = _ENDING.sub("", other.after) + _ENDING.findall(slot.after)[0]
    other = replace(other, after=after)
    if other.forms and set(other.forms) != set(slot.forms):
        cause = "lists other forms than the sentence"
    elif not _cues(slot.words, other.words):
        adds = len(other.words) > len(slot.words)
        cause = (
            "only adds words, and has to replace one" if adds else "changes no word of the sentence"
        )
    else:
        return replace(other, forms=slot.forms)
    raise SentenceError(
        f"The contrast {quoted(contrast)} {cause}. Keep the forms and change the cue, as in "
        f"{FORMS_SYNTAX} against {_EXAMPLE}"
    )


def _cues(ours: Sequence[str], theirs: Sequence[str]) -> list[int]:
    if len(ours) == len(theirs) and ours.index(BLANK) == theirs.index(BLANK):
        return [i for i, (one, other) in enumerate(zip(ours, theirs, strict=True)) if one != other]
    changes = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    changed = (
        i for kind, start, stop, *_ in changes if kind != "equal" for i in range(start, stop)
    )
    return [i for i in changed if ours[i] != BLANK]


def _run(setup: Setup, slot: Slot, given: Slot | None) -> Effects:
    from ..engine.tracing import Version, margins, patched_margins

    model = setup.load()
    vocabulary = model.vocabulary
    sentence = Version.of(vocabulary, slot)
    others = [given] if given else _proposals(slot, library.morphology(setup.language))
    versions = [Version.of(vocabulary, other) for other in others]
    margin, *theirs = margins(model, [sentence, *versions])
    best = int(np.argmin(theirs))
    other, contrast, contrast_margin = others[best], versions[best], theirs[best]
    if not given and margin - contrast_margin < _CUE_DROP:
        raise _no_proposal(slot, "turns the model towards the second form in its other number")
    cues = _cues(slot.words, other.words)
    in_step = [[term.cloze.position for term in its] for its in (*sentence.terms, *contrast.terms)]
    if masked := contrast.words != sentence.words or in_step[:2] != in_step[2:]:
        contrast, other = sentence.masked(cues, vocabulary.mask), _replaced(slot, cues, "[MASK]")
        (contrast_margin,) = margins(model, [contrast])
    if abs(gap := margin - contrast_margin) < max(
        LEAST_GAP[setup.precision], LEAST_SHARE * abs(margin)
    ):
        raise SentenceError(
            f"The contrast {quoted(other)} leaves next to no gap: the margin goes from "
            f"{margin:.2f} to {contrast_margin:.2f}, so there is nothing to trace. "
            "Change the word that decides between the forms."
        )
    effects = (patched_margins(model, sentence, contrast) - contrast_margin) / gap
    texts = dict.fromkeys(x.filled(slot.forms[0])[0] for x in (slot, slot if masked else other))
    read = [seen(vocabulary, text) for text in texts]
    both = round(margin, 4), round(contrast_margin, 4)
    return Effects(
        str(others[best]),
        str(other),
        slot.words,
        cues,
        masked,
        both,
        compact(effects.round(6) + 0.0),
        Seen(read[0].pieces, list(dict.fromkeys(word for its in read for word in its.unknown))),
    )


def _proposals(slot: Slot, morphology: Morphology) -> list[Slot]:
    opposites = dict(enumerate(map(morphology.opposite_noun, slot.words)))
    if found := [_replaced(slot, [i], word) for i, word in opposites.items() if word]:
        return found
    raise _no_proposal(slot, "has a known opposite number")


def _no_proposal(slot: Slot, cause: str) -> NoContrastError:
    return NoContrastError(
        f"No noun of {quoted(slot)} {cause}, so no contrast can be proposed. "
        "Write the sentence again with its cue changed."
    )


def _replaced(slot: Slot, positions: Sequence[int], word: str) -> Slot:
    before, after = slot.before, slot.after
    first, second = split_words(before), split_words(after)
    for position in sorted(positions, reverse=True):
        if position < len(first):
            before = before[: first[position].start] + word + before[first[position].end :]
        else:
            old = second[position - len(first) - 1]
            after = after[: old.start] + word + after[old.end :]
    return Slot(before, slot.forms, after)
