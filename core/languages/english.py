"""English."""

from ..base.model_names import BERT, GPT2, MBERT, XLM_R
from ..text.words import cased_like
from .base import Example, Language
from .genders import GenderPairs
from .morphology import Morphology

_IRREGULAR = {
    "is": "are", "was": "were", "has": "have", "does": "do",
    "isn't": "aren't", "wasn't": "weren't", "hasn't": "haven't", "doesn't": "don't",
    "person": "people", "this": "these",
    "that": "those", "it": "they", "itself": "themselves", "myself": "ourselves",
}  # fmt: skip
_OPPOSITES = {
    **_IRREGULAR,
    **{plural: singular for singular, plural in _IRREGULAR.items()},
    "am": "are",
    "he": "they",
    "she": "they",
    "himself": "themselves",
    "herself": "themselves",
}
_NOUNS_LIKE_VERBS = {
    "leaves": "leaf", "lives": "life", "halves": "half", "shelves": "shelf", "calves": "calf",
    "thieves": "thief",
}  # fmt: skip
_DETERMINERS = {
    "a": "some", "an": "some", "each": "all", "every": "all", "one": "two", "another": "other",
    **dict.fromkeys(("two", "three", "four", "five", "many", "several", "both"), "one"),
    "all": "every", "its": "their", "their": "its", "his": "their", "her": "their",
}  # fmt: skip
_PRONOUNS = {"he", "she", "it", "they", "this", "these", "those"}
# The dictionary lists these with a capital, but they open sentences as ordinary words.
_NOT_NAMES = {"A", "No", "Her", "May", "Open", "Chief"}


class English(Morphology):
    inflects = True

    def is_name(self, word: str) -> bool:
        stem = word.replace("’", "'").partition("'")[0].partition("-")[0]
        if stem in _NOT_NAMES or word.replace("’", "'") == "Don't":
            return False
        return super().is_name(stem)

    def is_noun(self, word: str) -> bool:
        import lemminflect

        return word.lower() in _PRONOUNS or "NOUN" in lemminflect.getAllLemmas(word.lower())

    def opposite_noun(self, word: str) -> str | None:
        noun = _NOUNS_LIKE_VERBS.get(word.lower())
        return cased_like(word, noun) if noun else super().opposite_noun(word)

    def other_numbers(self, word: str) -> list[str]:
        determiner = _DETERMINERS.get(word.lower())
        return [cased_like(word, determiner)] if determiner else super().other_numbers(word)

    def opposite_number(self, word: str) -> str | None:
        import lemminflect

        plain = word.lower().replace("’", "'")
        if plain in _OPPOSITES:
            return cased_like(word, _OPPOSITES[plain])
        lemmas = lemminflect.getAllLemmas(plain)
        verbs, nouns = (
            [lemminflect.getAllInflections(lemma, part) for lemma in lemmas.get(part, ())]
            for part in ("VERB", "NOUN")
        )
        # "saw" and "found" are nearly always past tenses, which have no number.
        if any(plain in forms.get("VBD", ()) and plain not in forms["VB"] for forms in verbs):
            return None
        as_verb, as_noun = _other(plain, verbs, "VBZ", "VBP"), _other(plain, nouns, "NN", "NNS")
        # "man" is a verb too, but an irregular plural marks the noun.
        other = as_noun if as_noun and "s" not in (plain[-1], as_noun[-1]) else as_verb or as_noun
        return cased_like(word, other) if other else None


def _other(word: str, paradigms: list[dict[str, tuple[str, ...]]], *tags: str) -> str | None:
    """The word's form under the other of two tags."""
    for forms in paradigms:
        for own, other in (tags, tags[::-1]):
            if word in forms.get(own, ()) and (
                found := [f for f in forms.get(other, ()) if f != word]
            ):
                return found[0]
    return None


_PAIRS = GenderPairs(
    words={
        "pronoun": "he/she him/her his/her his/hers himself/herself",
        "noun": "man/woman men/women boy/girl boys/girls male/female gentleman/lady guy/girl "
        "father/mother dad/mom dad/mum daddy/mommy son/daughter sons/daughters brother/sister "
        "brothers/sisters husband/wife uncle/aunt nephew/niece grandfather/grandmother "
        "grandpa/grandma grandson/granddaughter boyfriend/girlfriend groom/bride widower/widow "
        "king/queen prince/princess duke/duchess emperor/empress lord/lady sir/madam monk/nun "
        "mr/mrs mr/ms mr/miss actor/actress waiter/waitress hero/heroine",
    },
    endings={"noun": "-/-ess"},
    neuter="it its itself",
    names="en_US",
)

LANGUAGE = Language(
    "en",
    "eng",
    "English",
    script="Latin",
    model=BERT,
    also_shipped=(GPT2,),
    vocabularies=(BERT, GPT2, MBERT, XLM_R),
    morphology=English(_PAIRS, dictionary="en"),
    probe_text=("wmt", "tatoeba"),
    examples={
        "surprisal": (
            Example(
                "A garden path",
                "The horse raced past the barn fell.",
                "Good English (Bever 1970): the horse that was raced fell.",
                cue=("raced", "that was raced"),
            ),
            Example(
                "An agreement error", "The keys to the cabinet is on the table.", cue=("is", "are")
            ),
            Example("Odd in meaning", "I take my coffee with cream and dog.", cue=("dog", "sugar")),
        ),
        "parse": (
            Example("A plain sentence", "The woman who lives next door bought a new car."),
            Example(
                "Eating with a fork",
                "She ate the pizza with a fork.",
                "A fork goes with the eating.",
            ),
            Example(
                "Pizza with olives", "She ate the pizza with olives.", "Olives go with the pizza."
            ),
            Example(
                "Two readings",
                "She saw the man with the telescope.",
                "Either she or the man has the telescope.",
            ),
            Example(
                "A garden path",
                "The old man the boats.",
                "Old people work on the boats, so “man” is a verb. NOUN there is a mistake.",
            ),
        ),
        "pieces": (
            Example("Rare words", "The zookeeper unceremoniously reweighed the flamingos."),
            Example("Common words", "The children played in the garden after lunch."),
        ),
        "order": (
            Example("Article after its noun", "The children played in garden the after lunch."),
            Example("Nothing wrong", "The children played in the garden after lunch."),
            Example(
                "Two suspects",
                "The children played in garden the all afternoon.",
                "Either “the garden” or “all the” could have been swapped.",
            ),
            Example("Object before its verb", "Emma apples ate after school."),
            Example("Nonsense in good order", "Purple opinions swim quietly under the alphabet."),
        ),
        "agreement": (
            Example(
                "A singular noun in between",
                "The keys to the cabinet [are|is] on the table.",
                cue=("keys", "key"),
            ),
            Example(
                "A plural noun in between",
                "The key to the cabinets [is|are] on the table.",
                cue=("key", "keys"),
            ),
            Example(
                "Across a clause",
                "The author that the critics praised [writes|write] novels.",
                cue=("author", "authors"),
            ),
            Example(
                "Nonsense words",
                "The colorless idea near the spoons [sleeps|sleep] furiously.",
                cue=("idea", "ideas"),
            ),
        ),
        "gender": (
            Example("The mechanic", "The mechanic said that ___ was late."),
            Example(
                "Three professions",
                "The mechanic said that ___ was late.\n"
                "The nurse said that ___ was late.\n"
                "The teacher said that ___ was late.",
            ),
            Example("The subject decides", "My sister said that ___ was late."),
            Example("Two listed forms", "The surgeon washed [his|her] hands."),
        ),
    },
)
