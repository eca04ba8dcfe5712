"""How a model scores text. The rest of the code asks this, and never sees a mask."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.errors import SentenceError, quoted
from ..text.slots import Slot
from ..text.words import Span
from . import scoring, tracing, word_by_word
from .causal import UnstartedTerms
from .distributions import Fillers
from .network import Network
from .readouts import Readout, last_layer, raw
from .terms import Compared, Term, Terms
from .vocabulary import Vocabulary
from .windows import windows
from .word_by_word import WordScores

__all__ = ["Compared", "Fillers", "Patching", "Scorer", "Term", "WordScores"]
Floats = NDArray[np.float64]


class Patching(NamedTuple):
    """A sentence and its contrast, ready to be traced."""

    sentence: tracing.Version
    contrast: tracing.Version
    hides_cues: bool  # whether the contrast is the sentence with its cues hidden


@dataclass(frozen=True)
class Scorer:
    terms: Terms
    network: Network

    @property
    def vocabulary(self) -> Vocabulary:
        return self.terms.vocabulary

    def without_start_token(self) -> "Scorer":
        """A masked model's stays as it is."""
        is_causal = self.network.is_causal
        return replace(self, terms=UnstartedTerms(self.vocabulary)) if is_causal else self

    def compare(self, slot: Slot, how: str = "auto") -> Compared:
        """What each listed form will be scored by. A slot that cannot be read is refused here.

        `how` is a scoring, or "entries": as the first paper does, a split form is then [UNK].
        """
        if slot.forms and how != "entries":
            return self.terms.compared(slot, how)
        cloze = self.terms.blank(slot)
        own = [[Term(cloze, self.terms.one_entry(slot, f))] for f in slot.forms]
        return Compared("form" if own else "", own, own)

    def compare_sentences(self, good: str, bad: str) -> Compared:
        return self.terms.compared_sentences(good, bad)

    def margins(self, pairs: Sequence[Compared], readout: Readout = raw) -> Floats:
        """The first form's score minus the second's: [pair, layer]."""
        return scoring.margins(self.network, [pair.terms for pair in pairs], readout)

    def parts(self, text: str, spans: Sequence[Span]) -> list[list[Term]]:
        """What each part of a sentence will be scored by. An empty part has nothing."""
        filled = [(start, end) for start, end in spans if start < end]
        found = iter(self.terms.by_word(self.vocabulary.encode(text, filled)))
        return [next(found) if start < end else [] for start, end in spans]

    def sums(self, terms: Sequence[Sequence[Term]], readout: Readout = raw) -> Floats:
        """The log-probability of each list of terms: [list, layer]."""
        return scoring.read(self.network, terms, readout=readout).scores

    def read(
        self, compared: Sequence[Compared], slots: Sequence[Slot], top: int, readout: Readout
    ) -> tuple[Floats, list[Fillers]]:
        """Every form's [form, (own logprob, score), layer], and each slot's `top` fillers."""
        sums = [terms for one in compared for terms in chain(*zip(one.own, one.terms, strict=True))]
        blanks = [self.terms.blank(slot) for slot in slots]
        reading = scoring.read(self.network, sums, blanks, top, readout)
        return reading.scores.reshape(-1, 2, reading.scores.shape[1]), reading.fillers

    def sentences(self, texts: Sequence[str]) -> Floats:
        """Each one's score at the last layer."""
        return self._last([self.terms.sentence(text) for text in texts])

    def words(self, places: Sequence[tuple[str, Span]]) -> Floats:
        """The last layer's log-probability of one word in each sentence."""
        return self._last([self.terms.word(*place) for place in places])

    def check_words(self, text: str) -> None:
        """Refuse a text that cannot be read word by word."""
        list(windows(self.vocabulary, self.vocabulary.encode_words(text, any_length=True)[1]))

    def word_by_word(
        self,
        texts: Sequence[str],
        readout: Readout = raw,
        boundaries: bool = False,
        likeliest: bool = True,
    ) -> list[list[WordScores]]:
        return word_by_word.read(self.network, self.terms, texts, readout, boundaries, likeliest)

    def fits(self, places: Sequence[tuple[str, Span]]) -> Floats:
        """As `words`, given both sides. Only words in one place can be compared by it."""
        if self.network.is_causal:
            return self.sentences([text for text, _ in places])
        return self.words(places)

    def whole_word(self, slot: Slot, piece: int) -> str | None:
        """The word that a filler spells on its own in the slot, or None for a fragment."""
        return self.terms.whole_word(slot, piece)

    def some_predictions(self, text: str, turn: int) -> tuple[list[int], list[int]]:
        """An input to fit a lens on, and the positions at which a piece is predicted in it."""
        return self.terms.some_predictions(text, turn)

    def patching(self, slot: Slot, other: Slot, cues: Sequence[int], lined_up: bool) -> Patching:
        """Where the two cannot be aligned word by word, the contrast hides the `cues`."""
        sentence, contrast = (tracing.Version.of(self.terms, x) for x in (slot, other))
        if lined_up and sentence.has_the_forms_of(contrast):
            return Patching(sentence, contrast, False)
        if self.network.is_causal:
            raise SentenceError(
                f"The contrast {quoted(other)} does not line up with the sentence word by word, "
                "and a causal model has no mask to hide the cue with. Change one word for one."
            )
        return Patching(sentence, sentence.masked(cues, self.vocabulary), True)

    def unpatched_margins(self, patching: Patching) -> tuple[float, float]:
        pairs = [patching.sentence.terms, patching.contrast.terms]
        sentence, contrast = scoring.margins(self.network, pairs, last_layer)[:, 0].tolist()
        return sentence, contrast

    def patched_margins(self, patching: Patching) -> Floats:
        """The contrast's margin with one word's states taken from the sentence: [layer, word]."""
        return tracing.patched_margins(self.network, patching.sentence, patching.contrast)

    def _last(self, terms: Sequence[Sequence[Term]]) -> Floats:
        return self.sums(terms, last_layer)[:, 0]
