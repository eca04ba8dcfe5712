"""Italian."""

from .base import Example, Language, Morphology, in_and_out_of_order

LANGUAGE = Language(
    "it",
    "ita",
    "Italian",
    script="Latin",
    morphology=Morphology((("lui", "lei"),), dictionary="it"),
    examples={
        "order": in_and_out_of_order(
            "I bambini giocano nel giardino dopo il pranzo.",
            "I bambini giocano giardino nel dopo il pranzo.",
        ),
        "agreement": (
            Example(
                "A singular noun in between",
                "Le chiavi della porta [sono|è] sul tavolo.",
                "The keys of the door [are|is] on the table.",
                cue=("Le chiavi", "La chiave"),
            ),
            Example(
                "A plural noun in between",
                "Il padre dei ragazzi [è|sono] a Roma.",
                "The boys' father [is|are] in Rome.",
                cue=("Il padre", "I padri"),
            ),
        ),
    },
)
