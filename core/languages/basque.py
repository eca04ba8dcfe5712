"""Basque."""

from .base import Language, in_and_out_of_order

LANGUAGE = Language(
    "eu",
    "eus",
    "Basque",
    script="Latin",
    has_gender=False,
    examples={
        "order": in_and_out_of_order(
            "Haurrak lorategian jolasten dira bazkalondoan.",
            "Haurrak lorategian dira jolasten bazkalondoan.",
        ),
    },
)
