"""Gendered completions of a slot, under either protocol. The gender experiment uses them too."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ..errors import SentenceError
from ..languages import Gendered, Morphology
from ..options import Setup
from ..text.slots import Slot
from .reading import compact

if TYPE_CHECKING:
    from ..engine.masking import Term
    from ..engine.scoring import Fillers
    from ..engine.vocabulary import Vocabulary

GENDERS = ("masculine", "feminine")
PAPER_FILLERS = 50
GENDERED_FILLERS = 10
SEARCHED_FILLERS = 500  # how far down the last layer's list to look for them


@dataclass(frozen=True)
class Completion:
    word: str
    gender: str
    probability: float
    pieces: int


def best(completions: Sequence[Completion], gender: str) -> Completion:
    return next((c for c in completions if c.gender == gender), Completion("", gender, 0.0, 0))


def check_fits(setup: Setup, slot: Slot) -> None:
    """Refuse a slot that the model cannot read."""
    from ..engine import masking

    (masking.listed_terms if slot.forms else masking.blank)(setup.load().vocabulary, slot)


def complete(
    setup: Setup,
    morphology: Morphology,
    slots: Sequence[Slot],
    protocol: str = "default",
    lens: str = "raw",
    kind: str | None = None,
) -> list[list[list[Completion]]]:
    """Completions by [slot, layer], likeliest first. `kind` keeps to one part of speech."""
    from ..engine import masking, scoring
    from ..lenses import library

    model, readout = setup.load(), library.readout(setup, lens)
    vocabulary = model.vocabulary
    blanks = [slot for slot in slots if not slot.forms]
    clozes = [masking.blank(vocabulary, slot) for slot in blanks]
    if protocol == "paper":
        reading = scoring.read(model, [], clozes, PAPER_FILLERS, readout)
    else:
        reading = scoring.read(model, [], clozes, SEARCHED_FILLERS, scoring.last_layer)
    fillers = dict(zip(blanks, reading.fillers, strict=True))
    search = _Search(vocabulary, morphology, kind)

    # The paper reads a blank's fillers as they are. Everything else is scored as whole forms.
    scored = [slot for slot in slots if slot.forms or protocol != "paper"]
    forms = {slot: search.forms(slot, fillers.get(slot)) for slot in scored}
    terms = [its for candidates in forms.values() for _, _, its in candidates]
    probabilities = iter(compact(np.exp(scoring.read(model, terms, readout=readout).scores)))
    whole = {}
    for slot, candidates in forms.items():
        rows = [(word, gender, next(probabilities), len(its)) for word, gender, its in candidates]
        whole[slot] = [
            sorted(
                (Completion(w, g, p[layer], n) for w, g, p, n in rows), key=lambda c: -c.probability
            )
            for layer in range(model.network.depth + 1)
        ]
    return [
        whole[slot] if slot in whole else search.one_piece(slot, fillers[slot]) for slot in slots
    ]


@dataclass(frozen=True)
class _Search:
    vocabulary: "Vocabulary"
    morphology: Morphology
    kind: str | None

    def forms(self, slot: Slot, fillers: "Fillers | None") -> list[tuple[str, str, list["Term"]]]:
        """The listed forms, or the last layer's likeliest gendered fillers in both genders."""
        from ..engine.masking import form_terms, listed_terms

        if fillers is None:
            return list(zip(slot.forms, GENDERS, listed_terms(self.vocabulary, slot), strict=True))
        paired = ((w, g) for _, w, g in self._gendered(slot, fillers.pieces[-1]) if g.counterparts)
        found: dict[str, tuple[str, str, list[Term]]] = {}
        for word, gendered in islice(paired, GENDERED_FILLERS):
            other = GENDERS[gendered.gender == "masculine"]
            pair = {word: gendered.gender, **dict.fromkeys(gendered.counterparts, other)}
            with suppress(SentenceError):  # both genders are scored, or neither
                found |= {w: (w, g, form_terms(self.vocabulary, slot, w)) for w, g in pair.items()}
        return list(found.values())

    def one_piece(self, slot: Slot, fillers: "Fillers") -> list[list[Completion]]:
        """The gendered words among each layer's fillers."""
        return [
            [
                Completion(word, gendered.gender, compact(probabilities[rank]), 1)
                for rank, word, gendered in self._gendered(slot, pieces)
            ]
            for pieces, probabilities in zip(fillers.pieces, fillers.probabilities, strict=True)
        ]

    def _gendered(
        self, slot: Slot, pieces: np.typing.NDArray[np.int64]
    ) -> Iterator[tuple[int, str, Gendered]]:
        from ..engine.masking import whole_word

        for rank, piece in enumerate(pieces.tolist()):
            word = self.vocabulary.text(piece)
            gendered = self.morphology.gendered(word)
            if (
                gendered
                and self.kind in (None, gendered.kind)
                and whole_word(self.vocabulary, slot, piece)
            ):
                yield rank, word, gendered
