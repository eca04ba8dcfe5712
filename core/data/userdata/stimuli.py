"""A user's rows as minimal pairs, or as sentences with a slot."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from ...base.errors import SentenceError
from ...text.slots import Slot, parse_slot, slot_between
from ..corpora.minimal_pairs import Pair
from .data import Data
from .limits import check_length
from .rows import TEXT_COLUMNS

T = TypeVar("T")


def pairs(data: Data, left_out: dict[str, str]) -> list[Pair]:
    """Any row that is no pair goes into `left_out`, with the reason."""
    found = []
    for index, (good, bad, slot) in each_row(
        data, partial(_pair, data.has_frames), left_out
    ).items():
        found.append(Pair(data.ids[index], data.unit(index), "all", good, bad, slot, {}))
    return found


def each_row(
    data: Data, convert: Callable[[Mapping[str, str]], T], left_out: dict[str, str]
) -> dict[int, T]:
    """By the row's index."""
    converted = {}
    for index, row in enumerate(data.rows):
        try:
            for column in TEXT_COLUMNS:
                check_length(row.cells.get(column, ""))
            converted[index] = convert(row.cells)
        except SentenceError as error:
            left_out[data.ids[index]] = error.reason
    return converted


def _pair(has_frames: bool, cells: Mapping[str, str]) -> tuple[str, str, Slot | None]:
    good, bad, sentence = (cells.get(column, "") for column in ("good", "bad", "sentence"))
    if not (good or bad):
        slot = parse_slot(sentence)
    elif not (good and bad):
        raise SentenceError("", "an empty cell")
    elif has_frames:  # the frame in one column, and the two forms in theirs
        frame = parse_slot(sentence)
        slot = Slot(frame.before, (good, bad), frame.after)
    else:
        return good, bad, slot_between(good, bad)
    if len(slot.forms) != 2:
        raise SentenceError("", "not two forms")
    return slot.filled(slot.forms[0])[0], slot.filled(slot.forms[1])[0], slot
