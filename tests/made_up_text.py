"""Sentences from words that the tiny models have whole."""

from itertools import product

WORDS = "keys key cabinet table he she late said that was".split()  # noqa: SIM905


def plain_sentences(count):
    return "\n".join(
        f"The {' '.join(its)} is on." for its in list(product(WORDS, repeat=3))[:count]
    )
