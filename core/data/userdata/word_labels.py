"""A table of `sentence`, `word` and `label`, as a row for each sentence with its labelled words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...base.errors import quoted
from ...text.words import Span
from . import regions, spellings
from .data import Data
from .roles import POSITIONS
from .rows import Region, Row, most

_MOST_NAMED = 10


def by_sentence(data: Data) -> Data:
    """Each region is named by its label. A sentence has none if a word cannot be found in it."""
    if data.trees or data.entities:
        return data
    label, word = data.label_column or "", data.region_column
    if word:
        grouped: dict[str, list[Row]] = {}
        for row in data.rows:
            grouped.setdefault(row.cells.get("sentence", ""), []).append(row)
        pointing = [row for row in data.rows if row.cells.get(word)]
        start = data.layout.count_from
        if start is None and most(POSITIONS.fullmatch(row.cells[word]) for row in pointing):
            regions.check_counts_from_0(data, pointing, word)
            start = 0
        rows = [_found(same, word, label, start) for same in grouped.values()]
    else:
        rows = [
            _in_parts(regions.unbraced(row) if not row.regions else row, label) for row in data.rows
        ]
    usual = spellings.usual(region.name for row in rows for region in row.regions)
    rows = [
        Row(
            line,
            {k: v for k, v in cells.items() if k not in (label, word)},
            [x._replace(name=usual[x.name]) for x in own],
        )
        for line, cells, own in rows
    ]
    return replace(data, rows=rows, region_column=None, remarks=[*data.remarks, *_rare(rows)])


def _rare(rows: Sequence[Row]) -> list[str]:
    """A slip of the hand makes a label of its own."""
    counts = Counter(region.name for row in rows for region in row.regions)
    rare = [quoted(name, 30) for name, count in counts.items() if name and count == 1]
    named = ", ".join(rare[:_MOST_NAMED])
    return [f"Only one word has each of these labels, so check them: {named}."] if rare else []


def _in_parts(row: Row, label: str) -> Row:
    """From a row for each word, or from words in braces."""
    named = (x._replace(name=x.cells.get(label, row.cells.get(label, ""))) for x in row.regions)
    return row._replace(regions=list(named))


def _found(rows: Sequence[Row], word: str, label: str, count_from: int | None) -> Row:
    """A word that stands twice in a sentence needs two rows, which take its places in turn."""
    shared = {k: v for k, v in rows[0].cells.items() if all(x.cells.get(k) == v for x in rows)}
    sentence = shared.get("sentence", "")

    def places(cell: str) -> list[Span]:
        if count_from is None:
            return list(regions.holding(cell, sentence))
        return list(regions.at_position(cell, sentence, count_from))

    cells = [(row.cells[word], row.cells.get(label, "")) for row in rows if row.cells.get(word)]
    left = {cell: places(cell) for cell, _ in cells}
    if Counter(cell for cell, _ in cells) != Counter({k: len(v) for k, v in left.items()}):
        return Row(rows[0].line, shared)
    return Row(rows[0].line, shared, [Region(name, *left[cell].pop(0)) for cell, name in cells])
