"""What the parsed PUD sentences say about verbs and their objects."""

from itertools import pairwise

import conllu

from ..languages import Language
from ..text.words import lexical_words, normalise
from . import files
from .sentences import pud_pattern


def verb_object_pairs(language: Language) -> dict[str, list[int]]:
    """By sentence id, the word pairs that are a verb and its object in the usual order."""
    found = {}
    for name in files.find(pud_pattern(language)):
        for tree in conllu.parse(files.read_text(name)):
            text = normalise(tree.metadata["text"])
            tokens = [token for token in tree if isinstance(token["id"], int)]
            words = _word_numbers(text, [normalise(token["form"]) for token in tokens])
            pairs = []
            for (left, first), (right, second) in pairwise(zip(tokens, words, strict=True)):
                verb, noun = (
                    (left, right) if language.verb_phrase == ("verb", "noun") else (right, left)
                )
                # Not by part of speech: Korean PUD tags many verbs as the nouns they are built on.
                is_object = noun["deprel"] == "obj" and noun["head"] == verb["id"]
                if is_object and first is not None and second == first + 1:
                    pairs.append(first)
            found[f"pud:{tree.metadata['sent_id']}"] = pairs
    return found


def _word_numbers(text: str, forms: list[str]) -> list[int | None]:
    """The word proper that each of a treebank's tokens lies in."""
    words = lexical_words(text)
    numbers, cursor = [], 0
    for form in forms:
        start = text.index(form, cursor)
        cursor = start + len(form)
        numbers.append(next((i for i, w in enumerate(words) if w.start <= start < w.end), None))
    return numbers
