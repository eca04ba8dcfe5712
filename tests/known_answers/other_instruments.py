"""Verdicts of word order, head direction, syntax and the tasks on model-written sentences.

Each function gives "right", "wrong" or "none" (no verdict) for each case, with the default model.
"""

import layerwise as lw
from layerwise.core import surprisal
from layerwise.core.base.errors import SentenceError

from .cases import cases


def verdict(is_right, *arguments):
    try:
        return "right" if is_right(*arguments) else "wrong"
    except SentenceError:
        return "none"


def finds_a_swap(answer):
    return answer.table["p_corrupted"][answer.best_layer] > 0.5


def order_verdicts(lang):
    """Two for each row: the good sentence, and then the swapped one."""

    def is_right(sentence, is_swapped):
        return finds_a_swap(lw.order(sentence, lang=lang)) == is_swapped

    return [
        verdict(is_right, row[column], column == "swapped")
        for row in cases("order.tsv", lang)
        for column in ("sentence", "swapped")
    ]


def head_direction_verdicts(lang):
    """Right where the pairs that are swapped are just those that a speaker names."""

    def is_right(row):
        words = lw.head_direction(row["sentence"], lang=lang).conditions["words"]
        return [words.intact.pairs[pair] for pair in words.swapped] == row["pairs"].split(";")

    return [verdict(is_right, row) for row in cases("head-direction.tsv", lang)]


def analyse_verdicts(lang):
    """A row gives one word's segments, their parts of speech, or its type of entity."""

    def is_right(row):
        table = lw.analyse(row["sentence"]).table
        found = table.loc[table["word"] == row["word"], row["column"]].tolist()
        if row["column"] == "entity":
            found = [found[0].rpartition("-")[2]]
        return found == row["answer"].split()

    return [verdict(is_right, row) for row in cases("analyse.tsv", lang)]


def parse_verdicts(lang):
    """A row gives one word's part of speech and its head, which is empty for the root."""

    def is_right(row):
        answer = lw.parse(row["sentence"], lang=lang)
        table = answer.table.set_index(["layer", "word"]).fillna({"head": -1})
        pos, head = table.loc[(answer.best_layer, row["word"]), ["pos", "head"]]
        return (pos, [*answer.words, ""][head]) == (row["pos"], row["head"])

    return [verdict(is_right, row) for row in cases("parse.tsv", lang)]


def least_expected_verdicts(_lang):
    rows = cases("surprisal.tsv")
    answers = surprisal([row["odd"] for row in rows])
    return [_named(answer.finding, row) for answer, row in zip(answers, rows, strict=True)]


def difference_verdicts(_lang):
    rows = cases("surprisal.tsv")
    return [_named(surprisal([row["odd"], row["usual"]]).finding, row) for row in rows]


def _named(finding, row):
    if len(finding.values) == 1:
        return "none"
    return "right" if finding.values[1].split(" / ")[0] == row["word"] else "wrong"
