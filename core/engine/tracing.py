"""Causal tracing: how much of a margin comes back when one word's states are copied over."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from ..base.progress import chunks
from ..text.slots import Slot
from . import scoring
from .network import Network
from .terms import Cloze, Term, Terms
from .vocabulary import Vocabulary


@dataclass(frozen=True)
class Version:
    """A sentence with two forms, as the model scores it."""

    terms: list[list[Term]]  # by form
    words: list[tuple[range, ...]]  # by form: each word's positions, the slot among them

    @classmethod
    def of(cls, terms: Terms, slot: Slot) -> "Version":
        words = [terms.vocabulary.encode(*slot.filled_words(form)).spans for form in slot.forms]
        return cls(terms.listed(slot), words)

    def has_the_forms_of(self, other: "Version") -> bool:
        """Whether each form has the same pieces in both."""
        ours, theirs = ([[t.piece for t in terms] for terms in x.terms] for x in (self, other))
        return ours == theirs

    def masked(self, cues: Sequence[int], vocabulary: Vocabulary) -> "Version":
        """With every piece of some words masked."""

        def hidden(term: Term, words: Sequence[range]) -> Term:
            ids = list(term.cloze.ids)
            for position in (position for cue in cues for position in words[cue]):
                ids[position] = vocabulary.mask
            return Term(Cloze(tuple(ids), term.cloze.position), term.piece)

        forms = zip(self.terms, self.words, strict=True)
        return Version([[hidden(t, words) for t in terms] for terms, words in forms], self.words)


def patched_margins(network: Network, sentence: Version, contrast: Version) -> NDArray[np.float64]:
    """The contrast's margin with one word's states taken from the sentence: [layer, word].

    The word's pieces take the place of the contrast's, however many each has.
    """
    sources: dict[Cloze, tuple[Cloze, list[tuple[range, range]]]] = {}
    for form, (ours, theirs) in enumerate(zip(sentence.terms, contrast.terms, strict=True)):
        spans = list(zip(sentence.words[form], contrast.words[form], strict=True))
        sources |= {t.cloze: (o.cloze, spans) for o, t in zip(ours, theirs, strict=True)}

    def last_states(cloze: Cloze) -> torch.Tensor:
        """[1, layer and word, hidden]."""
        source, spans = sources[cloze]
        # A causal model's input ends where it is read, so later words have no states in it.
        spans = [(_within(new, source), _within(old, cloze)) for new, old in spans]
        # Tokens are numbered through the source and then the contrast.
        own, read = len(source.ids), (source.position, len(source.ids) + cloze.position)
        patches = [
            [*range(own, own + old.start), *new, *range(own + old.stop, own + len(cloze.ids))]
            for new, old in spans
        ]
        places = [patch.index(read[1] if read[1] in patch else read[0]) for patch in patches]
        # Nothing runs after the last layer, so there only the state that is read matters.
        rows = torch.tensor(read, device=network.device)
        last = network.states([source.ids, cloze.ids], rows)[-1]
        states = last[[int(read[1] in patch) for patch in patches]].repeat(network.depth + 1, 1, 1)
        alike: dict[tuple[int, int], list[int]] = defaultdict(list)
        for word, patch in enumerate(patches):
            if any(spans[word]):
                alike[len(patch), places[word]].append(word)
        for (length, place), words in alike.items():
            for part in chunks(words, max(4 * network.batch_tokens // (network.depth * length), 1)):
                tokens = torch.tensor([patches[word] for word in part], device=network.device)
                states[:-1, list(part)] = network.patched(source.ids, cloze.ids, tokens, place)
        return states.flatten(0, 1)[None]

    sums = scoring.Sums([scoring.difference(*contrast.terms)])
    read = (([cloze], last_states(cloze)) for cloze in sums.clozes)
    return sums.add_up(network, read).scores.reshape(network.depth + 1, -1)


def _within(span: range, cloze: Cloze) -> range:
    return range(min(span.start, len(cloze.ids)), min(span.stop, len(cloze.ids)))
