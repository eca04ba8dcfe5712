"""Irish."""

from .base import Language, in_and_out_of_order

LANGUAGE = Language(
    "ga",
    "gle",
    "Irish",
    script="Latin",
    examples={
        "order": in_and_out_of_order(
            "Bíonn na páistí ag súgradh sa ghairdín tar éis lóin.",
            "Bíonn na páistí ag súgradh ghairdín sa tar éis lóin.",
        ),
    },
)
