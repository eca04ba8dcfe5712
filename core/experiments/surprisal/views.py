"""Surprisal as grids and curves, and in words."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pandas as pd

from ...base.model_names import label
from ...figures.base import BLUE, ORANGE, PALETTE, RED, SHAPES, Key
from ...figures.grids import word_curves, word_heatmap, word_strips
from ...figures.view import View
from ...results.table import select
from ...text.findings import Finding
from ..shared.typed import Answer, about, findings, notes, sentences
from .differences import difference

FULL_SHADE, FULL_DIFFERENCE = 25, 10  # bits. All grids share them, so that they can be compared.
LEAST_DIFFERENCE = 1  # bit: one word is twice as likely as the other
_WORD_COLUMN, _NUMBER_COLUMN = 52, 34  # pixels
_MOST_FINDINGS, _MOST_STRIPS = 4, 60
_SURPRISING = Key(f"surprisal: full colour from {FULL_SHADE} bits", ORANGE)


def of_answers(answers: Sequence[Answer]) -> View:
    """One sentence or two, in one model or several. More get a row each."""
    answers = list({(x.sentence, x.model): x for x in answers}.values())
    if len(answers) == 1:
        return grid(answers[0])
    if pairs := _differences(answers):
        return _difference_grid(answers) if len(pairs) == 1 else by_word(answers)
    return by_word(answers) if len(sentences(answers)) == 1 else _strips(answers)


def grid(answer: Answer, in_bits: bool = False) -> View:
    """Each cell has its likeliest word or, `in_bits`, its surprisal."""
    cells = answer.table
    bits = cells["surprisal"]
    texts = _numbers(bits, ".1f") if in_bits else list(cells["likeliest"])
    written = "the surprisal in bits" if in_bits else "the likeliest word in that place"
    key = _SURPRISING._replace(label=f"{_SURPRISING.label}. Each cell has {written}")
    figure = word_heatmap(
        cells, "surprisal", bits / FULL_SHADE, texts, [ORANGE] * len(cells), [key],
        _NUMBER_COLUMN if in_bits else _WORD_COLUMN,
    )  # fmt: skip
    title = "Each word's surprisal, by layer"
    return View(title, about([answer]), figure, [answer.finding], answer.notes)


def by_word(answers: Sequence[Answer]) -> View:
    """A line for each model's last layer: one sentence's surprisal, or the difference of two."""
    pairs = _differences(answers)
    lasts = [_last(table) for table in pairs or [answer.table for answer in answers]]
    if len({tuple(rows["word"]) for rows in lasts}) > 1:  # as in a script without spaces
        return _strips(answers)
    cells = pd.concat(lasts, ignore_index=True)
    cells = cells.assign(series=cells["model"].map(label))
    keys = list(map(Key, cells["series"].unique(), cycle(PALETTE), cycle(SHAPES)))
    if pairs:
        figure = word_curves(cells, "difference", "Last layer: first minus second, in bits", keys)
    else:
        figure = word_curves(cells, "surprisal", "Surprisal at the last layer, in bits", keys)
    title = f"{'The difference in surprisal' if pairs else 'Surprisal'} at the last layer"
    said = list(map(_largest_difference, lasts)) if pairs else findings(answers)
    return View(title, about(answers), figure, said, notes(answers))


def least_expected(table: pd.DataFrame, is_causal: bool = False) -> Finding:
    """A causal model has nothing to go by at the first word, so that one is passed over."""
    name = label(table["model"].iloc[0])
    if is_causal and table["surprisal"][table["position"] > 0].notna().any():
        table = table[table["position"] > 0]
    if table["surprisal"].isna().all():
        return Finding("{} cannot spell any of these words, so none has a surprisal.", name)
    row = _last(table).nlargest(1, "surprisal").iloc[0]
    said = Finding("{} expects {} least, at {} bits", name, row["word"], f"{row['surprisal']:.1f}")
    expected = row["likeliest"]
    if expected.isalpha() and expected.casefold() != row["word"].casefold():
        said = said.then(", where it would put {}", expected)
    if table["position"].nunique() == 1:
        return said.then(".")
    return _with_layer(said, table, table["surprisal"])


def largest_differences(answers: Sequence[Answer]) -> list[Finding]:
    """One for each model, if there are two sentences."""
    return list(map(_largest_difference, _differences(answers)))


def _largest_difference(table: pd.DataFrame) -> Finding:
    name, last = label(table["model"].iloc[0]), _last(table)["difference"]
    if last.isna().all():
        return Finding("In {}, the two have no words that can be set against each other.", name)
    if last.abs().max() < LEAST_DIFFERENCE:
        return Finding("In {}, the two differ by less than a bit at every word.", name)
    row = _last(table).sort_values("difference", key=abs, ascending=False).iloc[0]
    said = Finding(
        "In {}, the two differ most at {}: {} bits more surprising in the {} sentence",
        name, row["word"], f"{abs(row['difference']):.1f}",
        "first" if row["difference"] > 0 else "second",
    )  # fmt: skip
    return _with_layer(said, table, table["difference"], LEAST_DIFFERENCE)


def _with_layer(
    said: Finding, table: pd.DataFrame, values: "pd.Series[float]", least: float = 0
) -> Finding:
    """From which layer the last one's largest value is the largest, with the same sign."""
    sizes = values.abs()
    top, *rival = sizes[_last(table).index].dropna().nlargest(2).index
    if rival and sizes[top] - sizes[rival[0]] < LEAST_DIFFERENCE:
        close = table["word"][rival[0]]
        return said.then(". But {} is within a bit of that, so no one word stands out.", close)
    if table["layer"].nunique() == 1:
        return said.then(".")
    tops = table.loc[sizes.groupby(table["layer"]).idxmax()]
    is_enough = np.sign(values[top]) * values[tops.index] >= least
    stands_out = (tops["position"] == table["position"][top]) & is_enough
    layer = int(max(tops["layer"][~stands_out], default=-1)) + 1
    if layer == 0:
        return said.then(
            ". It stands out from layer 0 on, so frequency or length may be the cause."
        )
    if layer == table["layer"][top]:
        return said.then(". It leads the other words at the last layer, but not at the one before.")
    return said.then(". It stands out at every layer from {} on.", f"layer {layer}")


def _differences(answers: Sequence[Answer]) -> list[pd.DataFrame]:
    """For each model that has read both of exactly two sentences."""
    if len(both := sentences(answers)) != 2:
        return []
    known = {(answer.model, answer.sentence): answer for answer in answers}
    return [
        difference(*(known[model, sentence].table for sentence in both))
        for model in dict.fromkeys(answer.model for answer in answers)
        if all((model, sentence) in known for sentence in both)
    ]


def _difference_grid(answers: Sequence[Answer]) -> View:
    (cells,) = _differences(answers)
    bits = cells["difference"]
    texts = _numbers(bits.mask(bits.abs() < 0.05, 0), "+.1f")
    legend = [
        Key("bits more surprising in the first sentence", RED),
        Key("in the second (−)", BLUE),
    ]
    colours = [BLUE if value < 0 else RED for value in bits]
    shades = bits.abs() / FULL_DIFFERENCE
    figure = word_heatmap(cells, "difference", shades, texts, colours, legend, _NUMBER_COLUMN)
    title = "The difference in surprisal, by layer"
    said = [_largest_difference(cells)]
    return View(title, about(answers), figure, said, [*_totals(answers, cells), *notes(answers)])


def _totals(answers: Sequence[Answer], cells: pd.DataFrame) -> list[str]:
    first, second = (_last(answer.table)["surprisal"].sum(skipna=False) for answer in answers)
    said = f"In all, the first sentence has {first:.1f} bits and the second {second:.1f}."
    brackets = "A word in brackets has no partner in the other sentence, and so no difference."
    has_brackets = cells["word"].str.match(r"\(.+\)").any()
    return ([] if np.isnan(first + second) else [said]) + ([brackets] if has_brackets else [])


def _strips(answers: Sequence[Answer]) -> View:
    shown, many_models = answers[:_MOST_STRIPS], len({answer.model for answer in answers}) > 1
    numbers = {sentence: str(number) for number, sentence in enumerate(sentences(shown), 1)}
    cells = pd.concat([_last(answer.table) for answer in shown], ignore_index=True)
    series = cells["sentence"].map(numbers)
    cells = cells.assign(
        series=series + " · " + cells["model"].map(label) if many_models else series
    )
    figure = word_strips(cells, "surprisal", cells["surprisal"] / FULL_SHADE, _SURPRISING)
    more = [f"The chart has the first {len(shown)} rows."] if len(answers) > len(shown) else []
    said = findings(answers[:_MOST_FINDINGS])
    return View("Surprisal at the last layer", about(answers), figure, said, more + notes(answers))


def _last(table: pd.DataFrame) -> pd.DataFrame:
    return select(table, layer=table["layer"].max())


def _numbers(values: "pd.Series[float]", form: str) -> list[str]:
    return ["" if np.isnan(x) else format(x, form).replace("-", "−") if x else "0" for x in values]
