"""Whether a Russian word is a verb, where pymorphy3 allows both: "мама мыла", "кусок мыла"."""

from collections.abc import Sequence
from typing import Any

Readings = tuple[Any, ...]  # a word's parses, likeliest first
_VERBS = ("VERB", "INFN")
_NOMINALS = ("NOUN", "ADJF")
_TRANSITIVE_WITH_INFINITIVE = {
    "хотеть", "любить", "начать", "начинать", "решить", "продолжать", "закончить", "обещать",
}  # fmt: skip
_RARELY = 0.1  # of a word's uses


def choose(clause: Sequence[Readings]) -> list[Readings]:
    """Each word's readings, narrowed to its verbs or to the rest. A clause has no comma inside."""
    chosen = list(clause)
    doubtful = [place for place, word in enumerate(clause) if _is_doubtful(word)]
    # The likeliest verb first, since a clause that has its verb needs no other.
    for place in sorted(doubtful, key=lambda place: -_verb_share(clause[place])):
        is_verb = _is_verb(chosen, place)
        chosen[place] = tuple(p for p in clause[place] if (p.tag.POS in _VERBS) == is_verb)
    return chosen


def _is_doubtful(word: Readings) -> bool:
    kinds = {parse.tag.POS for parse in word}
    return not kinds.isdisjoint(_VERBS) and not kinds.isdisjoint(_NOMINALS)


def _verb_share(word: Readings) -> float:
    return float(sum(parse.score for parse in word if parse.tag.POS in _VERBS))


def _is_verb(clause: Sequence[Readings], place: int) -> bool:
    word = clause[place]
    before = clause[place - 1] if place else ()
    if _opens_a_noun_phrase(before, word):
        return False
    verbs = [parse.tag for parse in word if parse.tag.POS in _VERBS]
    if verbs[0].POS == "INFN":
        return word[0].tag.POS == "INFN" or (bool(before) and _takes_an_infinitive(before[0]))
    others = _joined_to(clause, place)
    if any(_is_predicate(other) for other in others):
        return False
    if _verb_share(word) < _RARELY:  # then only right after a living subject: "я мою"
        subjects = [parse for parse in before if parse.tag.person or parse.tag.animacy == "anim"]
    elif _is_conjunction(before) and _opens_with_an_object(clause[place + 1 :]):
        # A second verb shares the subject of the first: "мама пришла и пила чай".
        subjects = [parse for other in (*clause[:place], *others) for parse in other]
    else:
        subjects = [parse for other in others for parse in other]
    has_subject = any(_is_subject(parse.tag, verb) for parse in subjects for verb in verbs)
    return has_subject or word[0].tag.POS in _VERBS


def _takes_an_infinitive(parse: Any) -> bool:
    """As "надо", "будем" and "любит" do. After "сложил", the word "печь" is the object."""
    return (
        parse.tag.POS in ("PRED", "ADJS")
        or parse.tag.transitivity == "intr"
        or parse.normal_form in _TRANSITIVE_WITH_INFINITIVE
    )


def _opens_a_noun_phrase(before: Readings, word: Readings) -> bool:
    """Whether a preposition, or an adjective that agrees, stands before the word."""
    if not before:
        return False
    return before[0].tag.POS == "PREP" or any(
        _agree(adjective.tag, noun.tag)
        for adjective in before
        for noun in word
        if {before[0].tag.POS, adjective.tag.POS} <= {"ADJF", "PRTF"}
        and noun.tag.POS == "NOUN"
        and "Fixd" not in adjective.tag  # "его" and "их" would agree with everything
        and "Subx" not in adjective.tag  # "все" and "который" can be subjects
    )


def _agree(adjective: Any, noun: Any) -> bool:
    return (
        (adjective.case, adjective.number) == (noun.case, noun.number)
        and adjective.gender in (None, noun.gender)
        and adjective.animacy in (None, noun.animacy)
    )


def _joined_to(clause: Sequence[Readings], place: int) -> list[Readings]:
    """The other words up to a conjunction on each side, after which a second verb can come."""
    found = []
    for side in (reversed(clause[:place]), clause[place + 1 :]):
        for word in side:
            if _is_conjunction(word):
                break
            found.append(word)
    return found


def _is_conjunction(word: Readings) -> bool:
    return bool(word) and word[0].tag.POS == "CONJ"


def _opens_with_an_object(words: Sequence[Readings]) -> bool:
    return bool(words) and any(parse.tag.case == "accs" for parse in words[0])


def _is_predicate(word: Readings) -> bool:
    return bool(word) and not _is_doubtful(word) and word[0].tag.POS == "VERB"


def _is_subject(noun: Any, verb: Any) -> bool:
    return (
        (noun.POS == "NOUN" or noun.person is not None)
        and (noun.case, noun.number, verb.mood) == ("nomn", verb.number, "indc")
        and verb.person in (None, noun.person or "3per")
        and (verb.gender is None or noun.gender in (None, verb.gender))
    )
