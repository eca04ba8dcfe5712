"""Labels that are one label, typed in several ways."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?")


def usual(labels: Iterable[str]) -> dict[str, str]:
    """Each label's commonest spelling. "Sg" and "SG" are one label, and so are 1 and 1.0."""
    counts = Counter(labels)
    # Case is a code in "A" and "a", and in "AB" and "Ab" where there is an "aB" too.
    coded = {label.lower() for label in counts if len(label) == 1 or not _has_plain_case(label)}

    def meaning(label: str) -> str | Decimal:
        if _NUMBER.fullmatch(label):
            return Decimal(label)
        return label if label.lower() in coded else label.lower()

    # The last of each meaning stays: the commonest, then the shortest, then that in lower case.
    ranked = sorted(counts, key=lambda label: (counts[label], -len(label), label))
    chosen = {meaning(label): label for label in ranked}
    return {label: chosen[meaning(label)] for label in counts}


def _has_plain_case(label: str) -> bool:
    return label in (label.lower(), label.upper(), label.capitalize(), label.title())
