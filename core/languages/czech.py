"""Czech."""

from .base import Language, Morphology, in_and_out_of_order

LANGUAGE = Language(
    "cs",
    "ces",
    "Czech",
    script="Latin",
    morphology=Morphology(dictionary="cs"),
    examples={
        "order": in_and_out_of_order(
            "Děti si po obědě hrají na zahradě.", "Děti si obědě po hrají na zahradě."
        ),
    },
)
