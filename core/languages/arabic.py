"""Arabic."""

from .base import Language, in_and_out_of_order
from .genders import GenderPairs
from .morphology import Morphology

_PAIRS = GenderPairs(
    words={
        "pronoun": "هو/هي هذا/هذه ذلك/تلك الذي/التي له/لها أنه/أنها إنه/إنها",
        "verb": "كان/كانت",
        "noun": "رجل/امرأة أب/أم أخ/أخت ولد/بنت ابن/ابنة زوج/زوجة",
    },
    endings={"adjective": "-/-ة -ون/-ات -ين/-ات -ه/-ها", "verb": "-/-ت -ى/-ت ي-/ت-"},
    dictionary="ar",
    names="ar_AA",
)

LANGUAGE = Language(
    "ar",
    "arb",
    "Arabic",
    treebank_agrees=False,
    script="Arabic",
    morphology=Morphology(_PAIRS),
    examples={
        "order": in_and_out_of_order(
            "يلعب الأطفال في الحديقة بعد الغداء.", "يلعب الأطفال في الحديقة الغداء بعد."
        ),
    },
)
