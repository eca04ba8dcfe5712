"""Swapping adjacent words. A pair is numbered by its first word, counting words proper from 0."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import regex

from .words import Word, capitalised, lexical_words, split_words

# Text after which a capital marks the start of a sentence rather than a name.
_OPENING = regex.compile(r"(?r)(?:^|[.!?:…])[^\p{L}\p{N}]*$|[“«„‘]$|\s[\"']$")
_STOP = regex.compile(r"[.!?] $")
_TITLES = "Mrs?|Ms|Mme|Sra?|Dra?|St|Св|Prof|Sen|Rep|Rev|Gov|Gen"
# A stop that ends no sentence: after an initial, "U.S" or a title.
_ABBREVIATION = regex.compile(rf"(?r)\b(?:(?![IЯ])\p{{Lu}}|\p{{L}}\.\p{{L}}|{_TITLES})\. $")


def swappable_pairs(text: str, words: Sequence[Word]) -> list[int]:
    """The pairs of different words that have only a space between them."""
    return [
        index
        for index, (left, right) in enumerate(pairwise(words))
        if text[left.end : right.start] == " " and left.text.casefold() != right.text.casefold()
    ]


def swap_words(
    text: str, pair: int, is_name: Callable[[str], bool] | None, dotless_i: bool = False
) -> str:
    """Swap a pair, leaving no surface trace: punctuation and an opening capital stay in place.

    Without `is_name`, capitals move with their words.
    """
    left, right = lexical_words(text)[pair : pair + 2]
    first, second = right.text, left.text
    opening = second[0].isupper() or (second[0].isdigit() and left.start == 0)
    if is_name and opening and _opens_a_sentence(text, left):
        if first[1:] == first[1:].lower():  # iPhone keeps its spelling
            first = capitalised(first[0].replace("i", "İ") + first[1:] if dotless_i else first)
        if second[1:] == second[1:].lower() and not is_name(second):
            second = (second.replace("I", "ı") if dotless_i else second).replace("İ", "i").lower()
    return f"{text[: left.start]}{first} {second}{text[right.end :]}"


def _opens_a_sentence(text: str, word: Word) -> bool:
    before = text[: word.start]
    return bool(_OPENING.search(before)) and not _ABBREVIATION.search(before)


def has_several_sentences(text: str) -> bool:
    """A guess: a stop that is no abbreviation's, and then a word that is not in lower case."""
    return any(
        _STOP.search(text[: word.start])
        and not word.text[0].islower()
        and _opens_a_sentence(text, word)
        for word in lexical_words(text)[1:]
    )


def spaced_tokens(text: str) -> list[str]:
    """Words and punctuation alike, as the first paper's tokenised corpus has them."""
    return [word.text for word in split_words(text)]


def swap_tokens(tokens: Sequence[str], pair: int) -> list[str]:
    """Swap any two adjacent tokens as they are, capitals and punctuation included."""
    return [*tokens[:pair], tokens[pair + 1], tokens[pair], *tokens[pair + 2 :]]
