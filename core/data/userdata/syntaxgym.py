"""SyntaxGym's JSON, as a row for each item, condition and region."""

from collections.abc import Iterator
from typing import Any

import msgspec

from ...base.errors import DataError, quoted


class _Region(msgspec.Struct):
    region_number: int
    content: str | None = ""


class _Condition(msgspec.Struct):
    condition_name: str
    regions: list[_Region]


class _Item(msgspec.Struct):
    item_number: int | str
    conditions: list[_Condition]


class Suite(msgspec.Struct):
    items: list[_Item]
    region_meta: dict[str, str]  # each region's name, by its number


def is_suite(document: object) -> bool:
    return isinstance(document, dict) and {"items", "region_meta"} <= document.keys()


def regions(document: object, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """With their sentence's place in the file, from 1."""
    try:
        suite = msgspec.convert(document, Suite, strict=False)
    except msgspec.ValidationError as error:
        raise DataError(f"{quoted(name)} is not a SyntaxGym suite ({error}). Mend it.") from error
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
