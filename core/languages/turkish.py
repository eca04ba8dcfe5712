"""Turkish."""

import re
from collections.abc import Sequence

from .agreement import AgreementFacts, Word
from .base import Language, in_and_out_of_order
from .morphology import Morphology

_AFTER_DATIVE = ("ait", "dair", "göre", "ilişkin", "kadar", "karşın", "rağmen", "yönelik")
_AFTER_ABLATIVE = ("beri", "dolayı", "itibaren", "ötürü")
_VOWEL = "[aeıioöuü]"
# An ending and what replaces it. Stems that change, as in "kitaba" and "şehre", match none.
_LOCATIVES = {
    "Dat": (
        (rf"(?<={_VOWEL}[lmnrvz])([ae])$", r"d\1"),
        (rf"(?<={_VOWEL}[çfhkpsşt])([ae])$", r"t\1"),
        (rf"(?<={_VOWEL}['’])y([ae])$", r"d\1"),
        (r"(?<=['’]n)([ae])$", r"d\1"),
    ),
    "Abl": ((r"(?<=[dt][ae])n$", ""),),
}
_OTHER_PERSONS = {
    "3": ((r"(?<=[dt][ıiuü])$", "m"), (r"(?<=yor)$", "um")),
    "1": ((r"(?<=[dt][ıiuü])m$", ""), (r"(?<=yor)um$", "")),
}
_NOUNS = ("NOUN", "PROPN")
_CLAUSES = ("acl", "advcl", "cc", "ccomp", "conj", "csubj", "parataxis")


def locative(noun: Word, following: str) -> str | None:
    """Only before a postposition. An object may be unmarked, and a verb may do without it."""
    case = noun.features.get("Case", "")
    governors = {"Dat": _AFTER_DATIVE, "Abl": _AFTER_ABLATIVE}.get(case, ())
    if following not in governors or noun.pos == "PRON":
        return None
    return _changed(noun.form, _LOCATIVES[case])


def other_person(words: Sequence[Word]) -> str | None:
    """Subjects can be dropped, so this one must have no other use in the sentence."""
    subject, *between, verb = words
    if any(word.relation in _CLAUSES or word.pos == "VERB" for word in between):
        return None  # it could be that clause's subject
    if subject.pos == "PROPN" and between and between[0].form == ",":
        return None  # it could be the person who is spoken to
    if subject.pos != "PRON":
        # It could be an unmarked object, or the first half of a compound.
        is_object = all(word.relation == "compound" for word in between)
        if is_object or "Person[psor]" in between[0].features or between[0].pos in _NOUNS:
            return None
    # A plural verb is optional, so only singulars are changed.
    rules = _OTHER_PERSONS.get(verb.features["Person"], ())
    return _changed(verb.form, rules) if verb.features["Number"] == "Sing" else None


def _changed(form: str, rules: Sequence[tuple[str, str]]) -> str | None:
    return next((re.sub(old, new, form) for old, new in rules if re.search(old, form)), None)


LANGUAGE = Language(
    "tr",
    "tur",
    "Turkish",
    script="Latin",
    has_gender=False,
    dotless_i=True,
    morphology=Morphology(dictionary="tr"),
    agreement=AgreementFacts(
        # Not "on" or "yüz": "on yıllar" is "decades".
        singular_quantifiers="her birkaç iki üç dört beş altı yedi sekiz dokuz",
        free_adpositions="ardından beraber birlikte doğru karşı ki önce sonra",
        wrong_case=locative,
        wrong_person=other_person,
    ),
    examples={
        "order": in_and_out_of_order(
            "Çocuklar öğle yemeğinden sonra bahçede oynuyor.",
            "Çocuklar öğle sonra yemeğinden bahçede oynuyor.",
        ),
    },
)
