"""Results in words."""

from collections.abc import Sequence
from typing import NamedTuple


class Finding(NamedTuple):
    """Our words, with a `{}` for each value. A page sets the values in bold, and as plain text."""

    template: str
    values: Sequence[object] = ()

    def __str__(self) -> str:
        return self.template.format(*self.values)

    def then(self, template: str, *values: object) -> "Finding":
        return Finding(self.template + template, [*self.values, *values])


def percent(share: float) -> str:
    """Never rounds to a certainty that is not there."""
    return "over 99%" if share > 0.995 else "under 1%" if share < 0.005 else f"{share:.0%}"
