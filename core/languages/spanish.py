"""Spanish."""

from .base import Language, Morphology, in_and_out_of_order

LANGUAGE = Language(
    "es",
    "spa",
    "Spanish",
    script="Latin",
    morphology=Morphology(dictionary="es"),
    examples={
        "order": in_and_out_of_order(
            "Los niños juegan en el jardín después del almuerzo.",
            "Los niños juegan en jardín el después del almuerzo.",
        ),
    },
)
