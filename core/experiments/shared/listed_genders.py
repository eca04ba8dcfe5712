"""Which of two listed forms is the masculine? Users list them in either order."""

from ...base.errors import SentenceError, quoted
from ...languages import Language, Morphology
from ...languages.morphology import plain
from ...text.slots import Slot
from ...text.words import lexical_words
from . import lexicons

LISTED_SYNTAX = "The mechanic said that [he|she] was late."


def takes_a_blank(language: Language) -> bool:
    return language.has_gender and lexicons.has_words(language)


def check_slot(sentence: str, slot: Slot, language: Language) -> None:
    """Refuse what cannot be completed in two genders. This needs no download."""
    cause = ""
    if len(slot.forms) > 2:
        cause = f"lists {len(slot.forms)} forms"
    elif set(map(plain, slot.forms)) & set(language.morphology.pairs.neuter.split()):
        cause = "lists a neuter form"
    elif slot.forms:
        first, second = map(language.morphology.gender_of, slot.forms)
        if first and first == second and not _votes(slot, language.morphology):
            cause = f"lists two {first} forms"
    elif not language.has_gender:
        cause = f"has a blank, but {language.name} has no gender agreement"
    elif not takes_a_blank(language):
        cause = (
            f"has a blank, but the gendered words of {language.name} are not known until you make "
            "a run on a treebank of it"
        )
    if cause:
        raise SentenceError(
            f"{quoted(sentence)} {cause}. Agreement compares any forms. "
            f"List a masculine and a feminine form here: {LISTED_SYNTAX}",
            f"it {cause}",
        )


def masculine_first(slot: Slot, words: Morphology) -> tuple[Slot, bool]:
    """The slot with its masculine form first, and whether that is known and not just assumed."""
    if not slot.forms:
        return slot, True
    if len(votes := _votes(slot, words)) == 1:
        return (slot if votes == {"masculine"} else slot.turned()), True
    # One word's gender is a hint. A treebank's is not, since it shows only some of its readings.
    first, second = map(words.gender_of, slot.forms)
    return (slot.turned() if first == "feminine" or second == "masculine" else slot), False


def _votes(slot: Slot, words: Morphology) -> set[str]:
    """The first form's gender, by each pair of words in which the two forms differ."""
    first, second = ([word.text for word in lexical_words(form)] for form in slot.forms)
    # "the king" and "a young queen" line up at their ends.
    pairs = zip(reversed(first), reversed(second), strict=False)
    return {vote for one, other in pairs if one != other for vote in _vote(one, other, words)}


def _vote(first: str, second: str, words: Morphology) -> set[str]:
    genders = words.gender_of(first), words.gender_of(second)
    if genders[0] and genders[1] and genders[0] != genders[1]:
        return {genders[0]}
    if genders[0] and genders[0] == genders[1] and first[0].isupper():  # Daniel and Daniele
        return set()
    orders = {"masculine": (first, second), "feminine": (second, first)}
    return {gender for gender, pair in orders.items() if _are_a_pair(*pair, words)}


def _are_a_pair(masculine: str, feminine: str, words: Morphology) -> bool:
    found = words.gendered(masculine)
    if found and found.gender == "masculine" and feminine in found.counterparts:
        return True
    return words.pairs.are_a_pair(plain(masculine), plain(feminine))
