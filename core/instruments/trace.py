"""Causal tracing in a typed sentence: which word's states, at which layer, carry the agreement?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np
import pandas as pd
import regex

from ..engine.checkpoints import label
from ..errors import SentenceError, quoted
from ..options import Setup
from ..text.findings import Finding
from ..text.slots import BLANK, FORMS_SYNTAX, Slot, parse_slot
from ..treebanks import library
from .answers import answer, check_size
from .reading import Seen, check_script, compact, seen

MAX_WORDS = 40
# In nats. A smaller gap says that the cue does not matter, or is within the precision's noise.
LEAST_GAP = {"exact": 0.1, "fast": 1.0}
LEAST_SHARE = 0.1  # of the margin: a change to any word at all moves it by about that much
_LEAST_START = 0.2  # the effect at layer 0 from which a changed word counts as a cue
MASKED = "The two do not line up word by word, so the contrast is the sentence with its cue masked."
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

    @property
    def starts_at(self) -> list[str]:
        """The changed words that restore much at layer 0, or else the one that restores most."""
        found, first = self.effects, self.effects.effects[0]
        cues = [cue for cue in found.cues if first[cue] >= _LEAST_START]
        return [found.words[cue] for cue in cues or [max(found.cues, key=first.__getitem__)]]

    @property
    def finding(self) -> Finding:
        return Finding(
            "In {}, the effect starts at {}, and is largest at the blank from {} on.",
            [label(self.model), " ".join(self.starts_at), f"layer {self.handover}"],
        )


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

    Without a `contrast`, the noun whose opposite number moves the margin most is changed, with
    the words that agree with it.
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


def _line_up(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    return len(ours) == len(theirs) and ours.index(BLANK) == theirs.index(BLANK)


def _cues(ours: Sequence[str], theirs: Sequence[str]) -> list[int]:
    if _line_up(ours, theirs):
        return [i for i, (one, other) in enumerate(zip(ours, theirs, strict=True)) if one != other]
    changes = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    changed = (
        i for kind, start, stop, *_ in changes if kind != "equal" for i in range(start, stop)
    )
    return [i for i in changed if ours[i] != BLANK]


def _run(setup: Setup, slot: Slot, given: Slot | None) -> Effects:
    from ..engine.tracing import Version, margins, patched_margins
    from .contrasts import propose

    model = setup.load()
    vocabulary = model.vocabulary
    sentence = Version.of(vocabulary, slot)
    if not (proposed := given or propose(model, slot, library.morphology(setup.language))):
        raise NoContrastError(
            f"For {quoted(slot)}, no contrast can be proposed: changing a noun's number gives no "
            "sentence that is surely good. Write it again, and change the word that decides "
            "between the forms, so that the other form is right."
        )
    other, contrast = proposed, Version.of(vocabulary, proposed)
    cues = _cues(slot.words, other.words)
    if masked := not (_line_up(slot.words, other.words) and sentence.has_the_forms_of(contrast)):
        contrast = sentence.masked(cues, vocabulary.mask)
        other = slot.replaced(dict.fromkeys(cues, "[MASK]"))
    margin, contrast_margin = margins(model, [sentence, contrast])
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
        str(proposed),
        str(other),
        slot.words,
        cues,
        masked,
        both,
        compact(effects.round(6) + 0.0),
        Seen(read[0].pieces, list(dict.fromkeys(word for its in read for word in its.unknown))),
    )
