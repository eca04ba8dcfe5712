"""How a masked model scores text. The rest of the code asks this, and never sees a mask."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.slots import Slot
from ..text.words import Span
from . import masking, scoring, tracing
from .masking import Compared, Term
from .network import Network
from .readouts import Readout, last_layer, raw
from .scoring import Fillers
from .vocabulary import Vocabulary

__all__ = ["Compared", "Fillers", "Patching", "Scorer"]
Floats = NDArray[np.float64]


class Patching(NamedTuple):
    """A sentence and its contrast, ready to be traced."""

    sentence: tracing.Version
    contrast: tracing.Version
    hides_cues: bool  # whether the contrast is the sentence with its cues hidden


@dataclass(frozen=True)
class Scorer:
    vocabulary: Vocabulary
    network: Network

    def compare(self, slot: Slot, how: str = "auto") -> Compared:
        """What each listed form will be scored by. A slot that cannot be read is refused here.

        `how` is a scoring, or "entries": as the first paper does, a split form is then [UNK].
        """
        if slot.forms and how != "entries":
            return masking.compared(self.vocabulary, slot, how)
        cloze = masking.blank(self.vocabulary, slot)
        own = [[Term(cloze, masking.one_entry(self.vocabulary, slot, f))] for f in slot.forms]
        return Compared("form" if own else "", own, own)

    def compare_sentences(self, good: str, bad: str) -> Compared:
        return masking.compared_sentences(self.vocabulary, good, bad)

    def margins(self, pairs: Sequence[Compared], readout: Readout = raw) -> Floats:
        """The first form's score minus the second's: [pair, layer]."""
        return scoring.margins(self.network, [pair.terms for pair in pairs], readout)

    def read(
        self, compared: Sequence[Compared], slots: Sequence[Slot], top: int, readout: Readout
    ) -> tuple[Floats, list[Fillers]]:
        """Every form's [form, (own logprob, score), layer], and each slot's `top` fillers."""
        sums = [terms for one in compared for terms in chain(*zip(one.own, one.terms, strict=True))]
        blanks = [masking.blank(self.vocabulary, slot) for slot in slots]
        reading = scoring.read(self.network, sums, blanks, top, readout)
        return reading.scores.reshape(-1, 2, reading.scores.shape[1]), reading.fillers

    def sentences(self, texts: Sequence[str]) -> Floats:
        """Each one's score at the last layer."""
        return self._last([masking.sentence_terms(self.vocabulary, text) for text in texts])

    def words(self, places: Sequence[tuple[str, Span]]) -> Floats:
        """The last layer's log-probability of one word in each sentence."""
        return self._last([masking.word_terms(self.vocabulary, *place) for place in places])

    def whole_word(self, slot: Slot, piece: int) -> str | None:
        """The word that a filler spells on its own in the slot, or None for a fragment."""
        return masking.whole_word(self.vocabulary, slot, piece)

    def some_predictions(self, text: str, turn: int) -> tuple[list[int], list[int]]:
        """An input to fit a lens on, and the positions at which a piece is predicted in it."""
        return masking.some_words(self.vocabulary, text, turn)

    def patching(self, slot: Slot, other: Slot, cues: Sequence[int], lined_up: bool) -> Patching:
        """Where the two cannot be aligned word by word, the contrast hides the `cues`."""
        sentence, contrast = (tracing.Version.of(self.vocabulary, x) for x in (slot, other))
        if lined_up and sentence.has_the_forms_of(contrast):
            return Patching(sentence, contrast, False)
        return Patching(sentence, sentence.masked(cues, self.vocabulary), True)

    def unpatched_margins(self, patching: Patching) -> tuple[float, float]:
        pairs = [patching.sentence.terms, patching.contrast.terms]
        sentence, contrast = scoring.margins(self.network, pairs, last_layer)[:, 0].tolist()
        return sentence, contrast

    def patched_margins(self, patching: Patching) -> Floats:
        """The contrast's margin with one word's states taken from the sentence: [layer, word]."""
        return tracing.patched_margins(self.network, patching.sentence, patching.contrast)

    def _last(self, terms: Sequence[Sequence[Term]]) -> Floats:
        return scoring.read(self.network, terms, readout=last_layer).scores[:, 0]
