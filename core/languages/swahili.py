"""Swahili."""

from .base import Language, in_and_out_of_order

LANGUAGE = Language(
    "sw",
    "swa",
    "Swahili",
    script="Latin",
    has_gender=False,
    examples={
        "order": in_and_out_of_order(
            "Watoto wanacheza bustanini baada ya chakula cha mchana.",
            "Watoto wanacheza bustanini ya baada chakula cha mchana.",
        ),
    },
)
