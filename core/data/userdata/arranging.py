"""From a table in any layout to a row for each sentence or pair, with `sentence`, `good`, `bad`."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

from ...base.errors import DataError, quoted
from ...text.findings import listed
from ...text.joining import join
from ...text.slots import BLANK
from . import judgements, limits, notation, parts, roles
from .data import Data, unclashed
from .layout import ALTERNATING, UNSAID, Layout
from .rows import CRITICAL, TEXT_COLUMNS, Region, Row

_CONDITION, _ITEM = "condition", "item"
VERSUS = "_vs_"  # a factor that has no name is called after its levels: sg_vs_pl
_LONGEST_NAME = 40


def arranged(table: Data, layout: Layout) -> Data:
    """`table` has the file's own rows, under the names in its header."""
    if table.header:
        data = _by_roles(table, layout)
        return notation.without_notation(data) if data.has_contrasts else data
    if layout != UNSAID:
        raise DataError(
            f"{quoted(table.name)} was read as {table.read_as}, which has no columns or rows to "
            "name. Leave out --column, --good and --count-from."
        )
    return table


def _by_roles(table: Data, layout: Layout) -> Data:
    found = roles.assign(table.name, table.header, table.rows, layout.roles)
    data = _with_our_names(replace(table, layout=layout, roles=found))
    sentences, regions = found.get("sentence", ()), found.get("region", ())
    if "prefix" in found:
        data = _with_prefix(data)
    elif len(sentences) > 1:
        data = _by_condition(data, sentences)
    elif len(regions) > 1:
        data = parts.from_columns(data, regions)
    elif "good" not in found and not sentences:
        data = parts.from_rows(data, found["word"][0], are_words=True)
    elif regions and "good" not in found and parts.are_in_rows(data):
        data = parts.from_rows(data, "sentence", are_words=False)
    elif pointing := regions or found.get("word"):
        data = replace(data, region_column=pointing[0])
    if len(layout.good) == 1 and layout.good[0] in ALTERNATING:
        return _alternating(data)
    return _with_factors(data)


def _with_our_names(data: Data) -> Data:
    """A column that has one of our names, but not that role, gives way."""
    ours = {x[0]: role for role in TEXT_COLUMNS if len(x := data.roles.get(role, ())) == 1}
    conditions = data.roles.get("sentence", ()) if "sentence" not in ours.values() else ()
    others = [name for name in data.header if name not in ours and name not in conditions]
    names = unclashed(others, TEXT_COLUMNS) | ours
    columns = {
        role: names.get(own[0], own[0])
        for role in ("unit", "label")
        if (own := data.roles.get(role))
    }
    # The usual names need no saying.
    said = [
        f"{quoted(x)} as {role}" for x, role in ours.items() if x not in roles.named_text([*ours])
    ]
    return replace(
        data,
        rows=[row.renamed(names) for row in data.rows],
        unit_column=columns.get("unit"),
        label_column=columns.get("label"),
        read_as=", with ".join(filter(None, [data.read_as, listed(said)])),
    )


def _with_prefix(data: Data) -> Data:
    """Two continuations are the forms of a frame. One alone is its sentence's critical region."""
    (prefix,), (suffix,) = data.roles["prefix"], data.roles.get("suffix", [""])
    is_pair = "good" in data.roles
    renamed = unclashed(data.columns, ["sentence"]) if is_pair else {}

    def whole(row: Row) -> Row:
        middle = BLANK if is_pair else row.cells.get("sentence", "")
        text, (_, span, _) = join([row.cells.get(prefix, ""), middle, row.cells.get(suffix, "")])
        cells = {k: v for k, v in row.renamed(renamed).cells.items() if k not in (prefix, suffix)}
        regions = [] if is_pair else [Region(CRITICAL, *span)]
        return Row(row.line, cells | {"sentence": text}, regions)

    read_as = f"{data.read_as}, each after its {quoted(prefix)}"
    return replace(data, rows=list(map(whole, data.rows)), read_as=read_as)


def _by_condition(data: Data, columns: Sequence[str]) -> Data:
    limits.check_table(data.name, len(data.rows) * len(columns))
    unit = data.unit_column or _ITEM
    others = [name for name in data.columns if name not in (*columns, data.unit_column)]
    renamed = unclashed(others, [_CONDITION, _ITEM])
    rows = []
    for number, row in enumerate(data.rows, 1):
        shared = {renamed.get(k, k): text for k, text in row.cells.items() if k not in columns}
        rows += [
            Row(row.line, {unit: str(number), **shared, _CONDITION: column, "sentence": text})
            for column in columns
            if (text := row.cells.get(column))
        ]
    return replace(
        data,
        rows=rows,
        unit_column=unit,
        region_column=next(iter(data.roles.get("region", ())), None),
        read_as=f"{data.read_as}, with a column for each of {len(columns)} conditions",
    )


def _alternating(data: Data) -> Data:
    if "good" in data.columns or len(data.rows) % 2:
        cause = (
            "has its pairs in columns" if "good" in data.columns else "has an odd number of rows"
        )
        raise DataError(
            f"{quoted(data.name)} {cause} ({len(data.rows):,}), so good and bad cannot take turns. "
            "Remove any title or single line, or leave out --good."
        )
    (which,), twos = data.layout.good, zip(data.rows[::2], data.rows[1::2], strict=True)
    rows = [as_pair(*(two if which == ALTERNATING[0] else two[::-1])) for two in twos]
    read_as = f"{data.read_as}, with the good one {which} of every two"
    return replace(data, rows=rows, read_as=read_as)


def as_pair(good: Row, bad: Row) -> Row:
    """The labels gram_plural and ungram_plural give plural. Of any other two, the pair has both."""
    cells = {"good": good.cells.get("sentence", ""), "bad": bad.cells.get("sentence", "")}
    for column in (column for column in {**good.cells, **bad.cells} if column != "sentence"):
        labels = list(dict.fromkeys(filter(None, (row.cells.get(column) for row in (good, bad)))))
        plain = {" ".join(judgements.without_verdict(label)) for label in labels}
        is_shared = len(labels) == 2 and len(plain) == 1 and all(plain)
        cells[column] = plain.pop() if is_shared else " / ".join(labels)
    return Row(min(good.line, bad.line), cells)


def _with_factors(data: Data) -> Data:
    """Conditions such as gram_sg, gram_pl, ungram_sg and ungram_pl give a column for each part."""
    for column in roles.named(data.columns, roles.CONDITION):
        labels = [
            *dict.fromkeys(x for row in data.rows if (x := row.cells.get(column, "").lower()))
        ]
        if not (split := _crossed(labels)):
            continue
        names = [VERSUS.join(dict.fromkeys(x)) for x in zip(*split.values(), strict=True)]
        if len(set(names)) < len(names) or max(map(len, names)) > _LONGEST_NAME:
            names = [f"{_CONDITION}_{number}" for number in range(1, len(names) + 1)]
        if set(names).isdisjoint(data.columns):
            factors = (split.get(row.cells.get(column, "").lower(), ()) for row in data.rows)
            rows = [
                row.with_cells(**dict(zip(names, levels, strict=False)))
                for row, levels in zip(data.rows, factors, strict=True)
            ]
            remark = f"The parts of each {quoted(column)} are the columns {listed(names)}."
            return replace(data, rows=rows, remarks=[*data.remarks, remark])
    return data


def _crossed(labels: Sequence[str]) -> dict[str, list[str]]:
    """Each label's parts, if every combination of them is there."""
    for separator in "_-./, ":
        split = {label: [part.strip() for part in label.split(separator)] for label in labels}
        if len({len(parts) for parts in split.values()}) == 1:
            sizes = [len(set(levels)) for levels in zip(*split.values(), strict=True)]
            if len(sizes) > 1 and min(sizes) > 1 and prod(sizes) == len(labels):
                return split
    return {}
