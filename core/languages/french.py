"""French."""

from .base import Language, Morphology, in_and_out_of_order

LANGUAGE = Language(
    "fr",
    "fra",
    "French",
    script="Latin",
    morphology=Morphology(dictionary="fr"),
    examples={
        "order": in_and_out_of_order(
            "Les enfants jouent dans le jardin après le déjeuner.",
            "Les enfants jouent dans jardin le après le déjeuner.",
        ),
    },
)
