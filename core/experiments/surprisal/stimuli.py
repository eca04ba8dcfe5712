"""The sentences of a surprisal run, and the region that each of their words is in."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import pandas as pd

from ...data.userdata import Data
from ...data.userdata.data import unclashed
from ...data.userdata.regions import as_sentences
from ...data.userdata.rows import CRITICAL, Region, Row
from ...languages import Language
from ...results.regions import EACH_WORD, REGION, WHOLE
from ...text.words import Word

WORD_COLUMNS = ("position", "word", "word_number", REGION, "offset")
_AROUND = {-2: "before 2", -1: "before 1", 1: "spillover 1", 2: "spillover 2"}  # by offset


def reshape(data: Data) -> Data:
    """A row for each sentence. The user's columns give way to those that each word gets."""
    data = as_sentences(data)
    of_parts = {name for row in data.rows for region in row.regions for name in region.cells}
    renamed = unclashed([*data.columns, *sorted(of_parts)], WORD_COLUMNS)

    def without_clashes(row: Row) -> Row:
        regions = [
            x._replace(cells={renamed.get(k, k): v for k, v in x.cells.items()})
            for x in row.regions
        ]
        return row.renamed(renamed)._replace(regions=regions)

    return replace(
        data,
        rows=list(map(without_clashes, data.rows)),
        unit_column=renamed.get(data.unit_column or "", data.unit_column),
        region_column=renamed.get(data.region_column or "", data.region_column),
    )


def main_region(data: Data) -> str:
    names = (region.name for row in data.rows for region in row.regions)
    critical = next((name for name in names if name.lower() == CRITICAL), None)
    return critical or (WHOLE if "conditions" in data.kinds else EACH_WORD)


def describe_words(row: Row, words: Sequence[Word]) -> list[dict[str, object]]:
    """For each word, `WORD_COLUMNS` and what the file says of its part of the sentence.

    `word_number` counts what spaces separate, from 1, as reading studies do. `offset` counts words
    from the critical region, and punctuation has that of the word before it.
    """
    text, regions = row.cells["sentence"], [_region_of(word, row.regions) for word in words]
    numbers = accumulate(not word.start or text[word.start - 1] == " " for word in words)
    counts = list(accumulate(int(word.is_lexical) for word in words))
    critical = [n for n, x in zip(counts, regions, strict=True) if x.name.lower() == CRITICAL]
    only_critical = all(
        region.name.lower().startswith(CRITICAL) for region in row.regions if region.name
    )
    described: list[dict[str, object]] = []
    for position, (word, number, count, region) in enumerate(
        zip(words, numbers, counts, regions, strict=True)
    ):
        offset = count - min(max(count, critical[0]), critical[-1]) if critical else None
        around = _AROUND.get(offset or 0, "") if only_critical and word.is_lexical else ""
        ours = position, word.text, int(number), region.name or around, offset
        described.append({**dict(zip(WORD_COLUMNS, ours, strict=True)), **region.cells})
    return described


def _region_of(word: Word, regions: Sequence[Region]) -> Region:
    """A word that lies in two regions goes to the critical one, or else to the first."""
    touched = [x for x in regions if max(x.start, word.start) < min(x.end, word.end)]
    return min(touched, key=lambda x: x.name.lower() != CRITICAL, default=Region("", 0, 0))


def preview(data: Data, _language: Language) -> pd.DataFrame:
    return pd.DataFrame({"item": data.ids, "read as": map(_as_marked, data.rows)})


def _as_marked(row: Row) -> str:
    """The critical words in braces or, where every region has a name, bars between the regions."""
    text, named = row.cells.get("sentence", ""), [x for x in row.regions if x.name]
    if not all(region.name.lower().startswith(CRITICAL) for region in named):
        return " | ".join(text[region.start : region.end] or "–" for region in row.regions)
    for _, start, end, _ in reversed(named):
        text = f"{text[:start]}{{{text[start:end]}}}{text[end:]}"
    return text
