"""SyntaxGym's JSON: items, their conditions and regions, and predictions."""

from collections.abc import Iterator
from typing import Any

import msgspec

from ..base.errors import DataError, quoted
from ..text.words import normalise


class _Region(msgspec.Struct):
    region_number: int
    content: str | None = ""


class _Condition(msgspec.Struct):
    condition_name: str
    regions: list[_Region]


class _Item(msgspec.Struct):
    item_number: int | str
    conditions: list[_Condition]

    def texts(self) -> dict[str, dict[str, str]]:
        """By condition, and then by region's number, in order."""
        return {
            condition.condition_name: {
                str(region.region_number): normalise(region.content or "")
                for region in sorted(condition.regions, key=lambda x: x.region_number)
            }
            for condition in self.conditions
        }


class Suite(msgspec.Struct):
    items: list[_Item]
    region_meta: dict[str, str]  # each region's name, by its number
    predictions: Any = None  # this and the next are checked only where they are used
    meta: Any = None

    def formula(self, name: str) -> str:
        """Of its first prediction."""
        match self.meta:
            case {"metric": metric} if metric not in ("sum", ["sum"], "all"):
                raise DataError(
                    f"{quoted(name)} has the metric {quoted(metric)}, and a region's surprisal "
                    'is a sum here. Set its metric to "sum".'
                )
        match self.predictions:
            case [str(formula) | {"formula": str(formula)}, *_]:
                return formula
        raise DataError(
            f"{quoted(name)} has no prediction with a formula. Add one, or use run surprisal."
        )


def is_suite(document: object) -> bool:
    return isinstance(document, dict) and {"items", "region_meta"} <= document.keys()


def as_suite(document: object, name: str) -> Suite:
    try:
        return msgspec.convert(document, Suite, strict=False)
    except msgspec.ValidationError as error:
        raise DataError(f"{quoted(name)} is not a SyntaxGym suite ({error}). Mend it.") from error


def regions(suite: Suite) -> Iterator[tuple[int, dict[str, Any]]]:
    """A row for each, with its sentence's place in the file, from 1."""
    names = list(suite.region_meta.values())
    sentences = ((item, condition) for item in suite.items for condition in item.conditions)
    for place, (item, condition) in enumerate(sentences, 1):
        for region in condition.regions:
            number = str(region.region_number)
            called = suite.region_meta.get(number, number)
            yield (
                place,
                {
                    "item": item.item_number,
                    "condition": condition.condition_name,
                    "region_number": number,
                    "region_name": f"{called} {number}" if names.count(called) > 1 else called,
                    "text": region.content,
                },
            )
