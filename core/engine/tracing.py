"""Causal tracing: how much of a margin comes back when one word's states are copied over."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from ..progress import chunks
from ..text.slots import Slot
from . import masking, scoring
from .masking import Cloze, Term
from .models import Model
from .vocabulary import Vocabulary


@dataclass(frozen=True)
class Version:
    """A sentence with two forms, as the model scores it."""

    terms: list[list[Term]]  # by form
    words: list[tuple[range, ...]]  # by form: each word's positions, the slot among them

    @classmethod
    def of(cls, vocabulary: Vocabulary, slot: Slot) -> "Version":
        words = [vocabulary.encode(*slot.filled_words(form)).spans for form in slot.forms]
        return cls(masking.listed_terms(vocabulary, slot), words)

    def masked(self, cues: Sequence[int], mask: int) -> "Version":
        """With every piece of some words masked."""

        def hidden(term: Term, words: Sequence[range]) -> Term:
            ids = list(term.cloze.ids)
            for position in (position for cue in cues for position in words[cue]):
                ids[position] = mask
            return Term(Cloze(tuple(ids), term.cloze.position), term.piece)

        forms = zip(self.terms, self.words, strict=True)
        return Version([[hidden(t, words) for t in its] for its, words in forms], self.words)


def margins(model: Model, versions: Sequence[Version]) -> list[float]:
    """The first form's last-layer score minus the second's."""
    pairs = [(version.terms[0], version.terms[1]) for version in versions]
    return scoring.margins(model, pairs, scoring.last_layer)[:, 0].tolist()  # type: ignore[no-any-return]


def patched_margins(model: Model, sentence: Version, contrast: Version) -> NDArray[np.float64]:
    """The contrast's margin with one word's states taken from the sentence: [layer, word].

    The two must have their words at the same positions.
    """
    network = model.network
    sources = {
        theirs.cloze: (ours.cloze.ids, words)
        for *forms, words in zip(sentence.terms, contrast.terms, sentence.words, strict=True)
        for ours, theirs in zip(*forms, strict=True)
    }

    def last_states(cloze: Cloze) -> torch.Tensor:
        """[1, layer and word, hidden]."""
        source, words = sources[cloze]
        copied = torch.zeros(len(words), len(source), dtype=torch.bool, device=network.device)
        for row, span in enumerate(words):
            copied[row, span.start : span.stop] = True
        size = max(4 * network.batch_tokens // (network.depth * len(source)), 1)
        below = [
            network.patched(source, cloze.ids, copied[part[0] : part[-1] + 1], cloze.position)
            for part in chunks(range(len(words)), size)
        ]
        # Nothing runs after the last layer, so there only the slot's own state matters.
        rows = torch.tensor([cloze.position, len(source) + cloze.position], device=network.device)
        ours, theirs = network.states([source, cloze.ids], rows)[-1]
        last = torch.where(copied[:, cloze.position, None], ours, theirs)
        return torch.cat([torch.cat(below, dim=1), last[None]]).flatten(0, 1)[None]

    sums = scoring.Sums([scoring.difference(*contrast.terms)])
    read = (([cloze], last_states(cloze)) for cloze in sums.clozes)
    return sums.add_up(model, read).scores.reshape(network.depth + 1, -1)
