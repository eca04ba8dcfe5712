"""Results in words."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Self


class Finding(str):
    """A sentence of ours with a value in each `{}`. A page sets those in bold, as plain text."""

    template: str
    values: tuple[object, ...]

    def __new__(cls, template: str = "", *values: object) -> Self:
        finding = super().__new__(cls, template.format(*values))
        finding.template, finding.values = template, values
        return finding

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.template, *self.values

    def then(self, template: str, *values: object) -> "Finding":
        return Finding(self.template + template, *self.values, *values)


class Caution(str):
    """A note that a page makes stand out, since the numbers mislead without it."""


def joined(findings: Iterable[Finding], separator: str = " ") -> Finding:
    parts = list(findings)
    template = separator.join(part.template for part in parts)
    return Finding(template, *(value for part in parts for value in part.values))


def percent(share: float) -> str:
    """Never rounds to a certainty that is not there."""
    return "over 99%" if share > 0.995 else "under 1%" if share < 0.005 else f"{share:.0%}"


def with_interval(row: Any, form: str = ".1%") -> str:
    """Of a row with a value, low and high."""
    if math.isnan(row["low"]):
        return f"{row['value']:{form}}"
    return f"{row['value']:{form}} ({row['low']:{form}} to {row['high']:{form}})"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def listed(parts: Sequence[str], last: str = "and") -> str:
    """a, b and c."""
    return f" {last} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def spans(layers: Sequence[int]) -> str:
    """Layers in words: "layers 1 to 4 and 7"."""
    if not layers:
        return "no layer"
    starts = [layer for layer in layers if layer - 1 not in layers]
    ends = [layer for layer in layers if layer + 1 not in layers]
    parts = [f"{a} to {b}" if b > a else str(a) for a, b in zip(starts, ends, strict=True)]
    return f"{'layers' if len(layers) > 1 else 'layer'} {listed(parts)}"
