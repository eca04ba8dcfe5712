"""How many pieces a word takes, and the classes in which that is reported."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .vocabulary import Encoded, Vocabulary

# A word that a vocabulary cannot spell is often one [UNK], but fares worse than any split word.
UNSPELT = sys.maxsize
UNKNOWN = "unknown"
CLASSES = ("1", "2", "3+", UNKNOWN)


def piece_counts(vocabulary: "Vocabulary", encoded: "Encoded") -> list[int]:
    pieces = (encoded.ids[span.start : span.stop] for span in encoded.spans)
    return [len(word) if word and vocabulary.unknown not in word else UNSPELT for word in pieces]


def class_of(count: int) -> str:
    return UNKNOWN if count == UNSPELT else CLASSES[min(count, 3) - 1]
