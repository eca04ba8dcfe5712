"""German."""

from ..text.slots import Slot
from ..text.words import cased_like, lexical_words
from .agreement import AgreementFacts
from .base import Example, Language, in_and_out_of_order
from .genders import GenderPairs
from .morphology import Expected, Gender, Gendered, Morphology

_PAIRS = GenderPairs(
    words={
        # A possessive has the gender of its owner.
        "pronoun": "er/sie ihn/sie ihm/ihr sein/ihr seine/ihre seinen/ihren seinem/ihrem "
        "seiner/ihrer seines/ihres",
        "article": "der/die den/die dem/der ein/eine einen/eine einem/einer dieser/diese "
        "diesen/diese diesem/dieser mein/meine meinen/meine meinem/meiner",
        "noun": "mann/frau herr/frau vater/mutter papa/mama bruder/schwester sohn/tochter "
        "onkel/tante opa/oma arzt/ärztin koch/köchin kollege/kollegin",
    },
    endings={"adjective": "-er/-e -em/-er", "noun": "-/-in"},
    neuter="das es dieses",
    names="de_DE",
)
# These words serve several genders, or the plural too. For each there are witnesses, which fit
# in just one of its places, and what its counterpart is there (nothing: neuter or plural).
_WITNESSES = {
    "sie": {"er": "er", "ihn": "ihn", "wir": "", "uns": ""},
    "ihr": {"sein": "sein", "ihm": "ihm", "wir": ""},
    "der": {"ein": "die", "einer": "dem"},
    "die": {"eine": "der", "viele": ""},
    "den": {"einen": "die", "vielen": ""},
    "ein": {"der": "eine", "das": ""},
    "mein": {"der": "meine", "das": ""},
    "meine": {"eine": "mein", "viele": ""},
    "diese": {"eine": "dieser", "viele": ""},
    "dieser": {"ein": "diese", "einer": "diesem"},
    "meinen": {"einen": "meine", "vielen": ""},
    "diesen": {"einen": "diese", "vielen": ""},
}
_ALSO_NEUTER = ("dem", "einem", "diesem", "meinem")


class German(Morphology):
    def gendered_in_place(self, word: str, slot: Slot, expected: Expected) -> Gendered | None:
        lower = word.lower()
        refers_back = lower.startswith(("sie", "ihr"))
        if lower in _ALSO_NEUTER or (refers_back and _may_name_several(slot.before)):
            return None
        if lower.startswith(("sein", "mein")) and not slot.after[1:2].isalpha():
            return None  # with no noun after it, it is a verb
        if lower not in _WITNESSES:
            return self.gendered(word)
        witness = max(_WITNESSES[lower], key=lambda other: expected.get(other, 0))
        if witness not in expected or not (counterpart := _WITNESSES[lower][witness]):
            return None
        gender: Gender = "masculine" if _PAIRS.are_a_pair(lower, counterpart) else "feminine"
        kind = "pronoun" if refers_back else "article"
        return Gendered(gender, kind, (cased_like(word, counterpart),))


def _may_name_several(text: str) -> bool:
    """Whether it may hold a plural noun or verb, which "sie" and "ihr" could then stand for."""
    import simplemma

    for word in lexical_words(text):
        lemma = simplemma.lemmatize(word.text, "de")
        inflected_noun = lemma[0].isupper() and lemma != word.text
        plural_verb = word.text.endswith("n") and lemma.endswith(("en", "rn", "ln"))
        if inflected_noun or plural_verb or word.text.lower() in ("sind", "waren", "und"):
            return True
    return False


LANGUAGE = Language(
    "de",
    "deu",
    "German",
    script="Latin",
    morphology=German(_PAIRS, dictionary="de"),
    agreement=AgreementFacts(
        either_number="anzahl drittel dutzend großteil hälfte mehr mehrheit menge prozent reihe "
        "teil vielzahl viertel was wer",
        free_adpositions="an auf hinter in neben über unter vor zwischen ab als bis dank entlang "
        "gemäß laut plus pro statt trotz während wegen wie",
    ),
    examples={
        "order": in_and_out_of_order(
            "Die Kinder spielen nach dem Mittagessen im Garten.",
            "Die Kinder spielen nach Mittagessen dem im Garten.",
        ),
        "agreement": (
            Example(
                "A singular noun in between",
                "Die Bücher auf dem Tisch [sind|ist] neu.",
                "The books on the table [are|is] new.",
                cue=("Die Bücher", "Das Buch"),
            ),
        ),
        "gender": (
            Example(
                "The subject decides",
                "Meine Schwester sagte, dass ___ müde war.",
                "My sister said that ___ was tired.",
            ),
        ),
    },
)
