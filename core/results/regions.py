"""Runs whose items are words, and whose results are by region of a sentence."""

from collections.abc import Iterable, Sequence

import pandas as pd

from .table import CURVE, LAYER_COLUMNS, WORD

REGION = "region"  # a group of the items
MAIN = "main region"  # a setting of such a run: what its overall curve is of
WHOLE, EACH_WORD = "whole sentence", "each word"
EVERY = ""  # as a region: all that have a name


def totals(words: pd.DataFrame, region: str) -> pd.DataFrame:
    """As a run's items, with a row for each sentence's region, which is the sum of its words.

    A region with a word that has no value has none either.
    """
    layers = list(words.filter(regex=LAYER_COLUMNS))
    if region == EACH_WORD:
        return words.dropna(subset=layers)
    if region == WHOLE:
        words = words.assign(**{REGION: WHOLE})
    words = words[words[REGION] == region if region else words[REGION] != ""]
    words = words.assign(item=sentence_ids(words["item"]) + WORD + words[REGION])
    parts = words.groupby([*CURVE, "item", "unit", REGION], sort=False)[layers]
    return parts.sum(skipna=False).dropna().reset_index()


def sentence_ids(items: "pd.Series[str]") -> "pd.Series[str]":
    return items.str.replace(f"{WORD}.*", "", regex=True)


def names(words: pd.DataFrame) -> list[str]:
    """In the order in which they are read."""
    named = words[words[REGION] != ""]
    by_sentence = named[REGION].groupby(sentence_ids(named["item"]), sort=False)
    return _merged(dict.fromkeys(map(tuple, by_sentence.unique())))


def _merged(orders: Iterable[Sequence[str]]) -> list[str]:
    """A sentence may lack some regions, so each new one goes after the one before it."""
    merged: list[str] = []
    for order in sorted(orders, key=len, reverse=True):
        place = 0
        for name in order:
            if name not in merged:
                merged.insert(place, name)
            place = merged.index(name) + 1
    return merged
