"""A verb beside its noun, and the swaps that break the two up (Otmakhova et al., section 3)."""

from collections.abc import Sequence
from itertools import accumulate

from ...base.errors import NoDataError
from ...languages import Language, Morpheme
from ...text.swaps import swappable_pairs
from ...text.words import lexical_words


def conditions(language: Language) -> tuple[str, ...]:
    """What is swapped: whole words and, in an agglutinative language, morphemes."""
    if not language.verb_phrase:
        raise NoDataError(
            f"Head direction has no analyser for {language.name}. Use the language ru or ko, "
            "or run it on a treebank of your own."
        )
    return ("words", "morphemes") if language.agglutinative else ("words",)


def roles(morphemes: Sequence[Morpheme]) -> dict[int, str]:
    """Each word's role. The last one decides: 공부한 is a verb built on a noun."""
    return {morpheme.word: morpheme.role for morpheme in morphemes if morpheme.role}


def verb_noun_pairs(language: Language, text: str, morphemes: Sequence[Morpheme]) -> list[int]:
    """The word pairs that are a verb and a noun, in the language's usual order."""
    role = roles(morphemes)
    return [
        pair
        for pair in swappable_pairs(text, lexical_words(text))
        if (role.get(pair), role.get(pair + 1)) == language.verb_phrase
    ]


def in_morphemes(morphemes: Sequence[Morpheme], word_pairs: Sequence[int]) -> tuple[str, list[int]]:
    """The sentence as spaced morphemes, and the morpheme pairs inside any of the word pairs."""
    text = " ".join(morpheme.form for morpheme in morphemes)
    ends = list(accumulate(len(morpheme.form) + 1 for morpheme in morphemes))
    units = lexical_words(text)
    owners = [
        next(m.word for m, end in zip(morphemes, ends, strict=True) if unit.start < end)
        for unit in units
    ]
    return text, [
        pair
        for pair in swappable_pairs(text, units)
        if any({owners[pair], owners[pair + 1]} <= {word, word + 1} for word in word_pairs)
    ]
