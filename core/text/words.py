"""Normalising text and cutting it into words."""

import unicodedata
from collections.abc import Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

import regex

# Joiners (U+200C, U+200D) stay: they spell emoji and Persian. Space-like controls become spaces.
_INVISIBLE = regex.compile(
    r"[\u00ad\u200b\u2060\ufeff\p{Bidi_Control}\p{Cs}[\p{Cc}--\s]]", regex.VERSION1
)
_WORD = regex.compile(r"(\p{P})\1*|[^\s\p{P}](?:\S*[^\s\p{P}])?")
# A letter of a script that puts no spaces between its words.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_UNSPACED_LETTER = regex.compile(rf"({_UNSPACED}\p{{M}}*)")
_LEXICAL = regex.compile(r"[\p{L}\p{N}]")
_READING_MARKS = regex.compile(
    r"(?<=\p{Cyrillic})[\u0300\u0301]|[\p{Mn}&&\p{Hebrew}]", regex.VERSION1
)


Span = tuple[int, int]


class Word(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def is_lexical(self) -> bool:
        """Whether this is a word proper, not punctuation or a symbol."""
        return bool(_LEXICAL.search(self.text))


def normalise(text: str) -> str:
    """NFC with single plain spaces and nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def split_words(text: str) -> list[Word]:
    """What spaces separate, with punctuation at the edges as words of its own."""
    return [Word(match[0], *match.span()) for match in _WORD.finditer(text)]


def is_unspaced(text: str) -> bool:
    """Whether it has a letter of a script without spaces, such as Chinese, Japanese or Thai."""
    return bool(_UNSPACED_LETTER.search(text))


def split_finely(text: str) -> list[Word]:
    """As `split_words`, but in a script without spaces each letter stands alone."""
    parts = _UNSPACED_LETTER.split(text)
    starts = accumulate(map(len, parts), initial=0)
    return [
        Word(word.text, start + word.start, start + word.end)
        for part, start in zip(parts, starts, strict=False)
        for word in split_words(part)
    ]


def lexical_words(text: str) -> list[Word]:
    return [word for word in split_words(text) if word.is_lexical]


def spaced(tokens: Sequence[str]) -> tuple[str, list[Span]]:
    """Tokens as a text with spaces between them, and where each stands."""
    starts = accumulate((len(token) + 1 for token in tokens), initial=0)
    return " ".join(tokens), [(at, at + len(t)) for at, t in zip(starts, tokens, strict=False)]


def shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    """How many words, or letters, the two begin with alike."""
    return sum(takewhile(bool, map(str.__eq__, first, second)))


def without_marks(word: str) -> str:
    """The word without Russian stress marks or Hebrew vowel points, as analysers expect it."""
    return unicodedata.normalize("NFC", _READING_MARKS.sub("", unicodedata.normalize("NFD", word)))


def capitalised(word: str) -> str:
    return word[:1].title() + word[1:]  # not upper(): Georgian opens no sentence with a capital


def cased_like(model: str, word: str) -> str:
    """A lower-case `word` with the capitals of `model`."""
    if len(model) > 1 and model.isupper():
        return word.upper()
    return capitalised(word) if model[:1].isupper() else word
