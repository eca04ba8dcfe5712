"""Causal tracing in a typed sentence: which word's states, at which layer, carry the agreement?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Self

import numpy as np
import pandas as pd
import regex

from ...base.errors import SentenceError, quoted
from ...base.model_names import label, leftwards
from ...engine.setup import ModelSource, Setup
from ...figures.curves import Line
from ...figures.grids import effect_heatmap
from ...figures.view import View
from ...results.table import select
from ...text.findings import Caution, Finding
from ...text.slots import BLANK, FORMS_SYNTAX, Slot, parse_slot
from ..shared import lexicons
from ..shared.answers import answered, check_size
from ..shared.reading import Seen, check_script, compact, seen
from ..shared.typed import CurveAnswer, about, instrument

MAX_WORDS = 40
# In nats. A smaller gap says that the cue does not matter, or is within the precision's noise.
LEAST_GAP = {"exact": 0.1, "fast": 1.0}
LEAST_SHARE = 0.1  # of the margin: a change to any word at all moves it by about that much
_LEAST_START = 0.2  # the effect at layer 0 from which a changed word counts as a cue
MASKED = "The two do not line up word by word, so the contrast is the sentence with its cue masked."
_MARGINS = (
    "Each cell copies one word's states at one layer from the sentence into the contrast, and 1 "
    "means that this closes the whole gap between them. The first form's log-probability minus "
    "the second's is {:.1f} in the sentence, and {:.1f} in the contrast: {}"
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


@dataclass(frozen=True, repr=False)
class Trace(CurveAnswer):
    effects: Effects

    VALUE, AXIS, CHANCE = "effect", "Effect where the forms are predicted", None

    @property
    def table(self) -> pd.DataFrame:
        """layer, position, word, effect, contrast (as it was run), sentence, model."""
        found = self.effects
        rows = [
            (layer, position, word, effect, found.contrast)
            for layer, effects in enumerate(found.effects)
            for position, (word, effect) in enumerate(zip(found.words, effects, strict=True))
        ]
        table = pd.DataFrame(rows, columns=["layer", "position", "word", "effect", "contrast"])
        return table.assign(sentence=self.sentence, model=self.model)

    @property
    def lines(self) -> list[Line]:
        return [Line("", select(self.table, position=self._read_at))]

    @property
    def notes(self) -> list[str]:
        found = self.effects
        margins = _MARGINS.format(*found.margins, found.contrast)
        return [
            *([Caution(MASKED)] if found.masked else []),
            margins,
            *found.seen.notes(self.model),
        ]

    @classmethod
    def view_of(cls, answers: Sequence[Self]) -> View:
        if len(answers) > 1:
            return super().view_of(answers)
        (one,) = answers
        both, figure = (
            f"{about(answers)} Contrast: {one.effects.contrast}",
            effect_heatmap(one.table),
        )
        return View(
            "The effect of each word's states, by layer", both, figure, [one.finding], one.notes
        )

    @property
    def handover(self) -> int:
        """The layer from which the states that predict the forms restore the most."""
        effects = np.array(self.effects.effects)
        # A causal model predicts a form's first piece before the blank, and the others in it.
        there = np.isin(effects.argmax(1), [self._read_at, self.effects.words.index(BLANK)])
        return int(max(np.flatnonzero(~there), default=-1)) + 1

    @property
    def starts_at(self) -> list[str]:
        """The changed words that restore much at layer 0, or else the one that restores most."""
        found, first = self.effects, self.effects.effects[0]
        cues = [cue for cue in found.cues if first[cue] >= _LEAST_START]
        return [found.words[cue] for cue in cues or [max(found.cues, key=first.__getitem__)]]

    @property
    def finding(self) -> Finding:
        said = Finding(
            "In {}, the effect starts at {}", label(self.model), " ".join(self.starts_at)
        )
        layer, found = f"layer {self.handover}", self.effects
        if not found.seen.is_causal:
            return said.then(", and is largest at the blank from {} on.", layer)
        if not self.handover:
            return said.then(" and stays there, as the word before the blank predicts the forms.")
        moves = (
            ". From {} on it is largest at {}, the word before the blank, which predicts the forms."
        )
        return said.then(moves, layer, found.words[self._read_at])

    @property
    def _read_at(self) -> int:
        """The position of the word whose last state predicts the forms."""
        blank = self.effects.words.index(BLANK)
        return blank - 1 if self.effects.seen.is_causal else blank


@instrument
def trace(
    sentences: list[str],
    contrast: str | Sequence[str | None] | None = None,
    *,
    model: ModelSource = None,
    lang: str = "en",
    device: str | None = None,
    precision: str = "exact",
) -> list[Trace]:
    """Each word's `effect` at each layer, for two forms and the same sentence with another cue.

    Args:
        contrast: the sentence with its cue changed, or one for each sentence. Without it, the
            noun whose opposite number moves the margin most is changed, with the words that agree.
    """
    setup = Setup.of(model, lang, device, precision)
    contrasts = (
        [contrast] * len(sentences)
        if contrast is None or isinstance(contrast, str)
        else list(contrast)
    )
    if len(contrasts) != len(sentences):
        raise SentenceError(
            f"There are {len(sentences)} sentences and {len(contrasts)} contrasts. "
            "Give one for each."
        )
    found = answered(
        Effects,
        setup,
        [_slots(setup, *pair) for pair in zip(sentences, contrasts, strict=True)],
        lambda batch: [_run(setup, *pair) for pair in batch],
        lambda pair: (pair[0], pair[1] or lexicons.own_treebanks(setup.language)),
        batch=1,  # one sentence's patches fill a batch
    )
    return [Trace(text, setup.model, one) for text, one in zip(sentences, found, strict=True)]


def _slots(setup: Setup, sentence: str, contrast: str | None) -> tuple[Slot, Slot | None]:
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
    return slot, None if contrast is None else _checked(slot, contrast)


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
    from .contrasts import propose

    scorer = setup.load().scorer
    scorer.compare(slot, "form")  # refuses forms that it cannot read
    if not (proposed := given or propose(scorer, slot, lexicons.morphology(setup.language))):
        raise NoContrastError(
            f"For {quoted(slot)}, no contrast can be proposed: no noun has another number that "
            "is known here and gives a clearly good sentence. "
            "Write it again, and change the word that decides "
            "between the forms, so that the other form is right."
            + (" For this model it must come before them." if scorer.network.is_causal else "")
        )
    other, cues = proposed, _cues(slot.words, proposed.words)
    if scorer.network.is_causal and cues[0] > slot.words.index(BLANK):
        raise SentenceError(
            f"The contrast {quoted(other)} changes only words after the forms. "
            f"{leftwards(setup.model)} Change a word before them, or use a masked model."
        )
    patching = scorer.patching(slot, other, cues, _line_up(slot.words, other.words))
    if masked := patching.hides_cues:
        other = slot.replaced(dict.fromkeys(cues, "[MASK]"))
    margin, contrast_margin = scorer.unpatched_margins(patching)
    if abs(gap := margin - contrast_margin) < max(
        LEAST_GAP[setup.precision], LEAST_SHARE * abs(margin)
    ):
        raise SentenceError(
            f"The contrast {quoted(other)} leaves next to no gap: the margin goes from "
            f"{margin:.2f} to {contrast_margin:.2f}, so there is nothing to trace. "
            "Change the word that decides between the forms."
        )
    effects = (scorer.patched_margins(patching) - contrast_margin) / gap
    texts = dict.fromkeys(x.filled(slot.forms[0])[0] for x in (slot, slot if masked else other))
    read = [seen(setup, text) for text in texts]
    both = round(margin, 4), round(contrast_margin, 4)
    return Effects(
        str(proposed),
        str(other),
        slot.words,
        cues,
        masked,
        both,
        compact(effects.round(6) + 0.0),
        replace(read[0], unknown=list(dict.fromkeys(word for one in read for word in one.unknown))),
    )
