"""German."""

from .base import Example, Language, Morphology, in_and_out_of_order

LANGUAGE = Language(
    "de",
    "deu",
    "German",
    script="Latin",
    morphology=Morphology(dictionary="de"),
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
