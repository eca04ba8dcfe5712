"""What treebanks know: their surface tokens, and their verbs and objects."""

from itertools import pairwise

import conllu

from ..languages import Language
from ..text.words import Span, lexical_words, normalise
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


def surface_tokens(name: str) -> list[tuple[str, list[Span]]]:
    """Each sentence's text, and where its tokens stand. A token of several words counts once."""
    found = []
    for tree in conllu.parse(files.read_text(name)):
        forms, covered = [], 0
        for token in tree:
            number = token["id"]
            if isinstance(number, tuple) and number[1] == "-":
                forms.append(token["form"])
                covered = number[2]
            elif isinstance(number, int) and number > covered:
                forms.append(token["form"])
        text = normalise(tree.metadata["text"])
        found.append((text, _spans(text, [normalise(form) for form in forms])))
    return found


def _spans(text: str, forms: list[str]) -> list[Span]:
    spans = [(0, 0)]
    for form in forms:
        start = text.index(form, spans[-1][1])
        spans.append((start, start + len(form)))
    return spans[1:]


def _word_numbers(text: str, forms: list[str]) -> list[int | None]:
    """The word proper that each of a treebank's tokens lies in."""
    words = lexical_words(text)
    return [
        next((i for i, word in enumerate(words) if word.start <= start < word.end), None)
        for start, _ in _spans(text, forms)
    ]
