"""French."""

import regex

from ..text.slots import Slot
from .base import Language, in_and_out_of_order
from .genders import GenderPairs
from .morphology import Expected, Gendered, Morphology

_PAIRS = GenderPairs(
    words={
        "pronoun": "il/elle ils/elles eux/elles celui/celle ceux/celles mon/ma ton/ta son/sa",
        "article": "le/la un/une ce/cette cet/cette quel/quelle quels/quelles tous/toutes",
        "adjective": "beau/belle bel/belle nouveau/nouvelle vieux/vieille blanc/blanche fou/folle "
        "long/longue doux/douce faux/fausse frais/fraîche sec/sèche gentil/gentille",
        "noun": "homme/femme mari/femme père/mère papa/maman frère/sœur frère/soeur fils/fille "
        "garçon/fille oncle/tante neveu/nièce monsieur/madame roi/reine copain/copine",
    },
    endings={
        "adjective": "-/-e -s/-es -x/-se -f/-ve -er/-ère -l/-lle -n/-nne -s/-sse -t/-tte -et/-ète "
        "-eur/-euse -teur/-trice -c/-que -aux/-ales -fs/-ves -x/-ses",
        "verb": "-é/-ée -és/-ées",
    },
    dictionary="fr",
    names="fr_BE",
)


class French(Morphology):
    def gendered_in_place(self, word: str, slot: Slot, expected: Expected) -> Gendered | None:
        before_a_vowel = regex.match(r" [aàâeéèêiîoôuh]", slot.after, regex.IGNORECASE)
        if before_a_vowel and word.lower() in ("mon", "ton", "son"):  # "son amie" is feminine
            return None
        return self.gendered(word)


LANGUAGE = Language(
    "fr",
    "fra",
    "French",
    script="Latin",
    morphology=French(_PAIRS, dictionary="fr", plurals="-/-s -/-x -al/-aux"),
    examples={
        "order": in_and_out_of_order(
            "Les enfants jouent dans le jardin après le déjeuner.",
            "Les enfants jouent dans jardin le après le déjeuner.",
        ),
    },
)
