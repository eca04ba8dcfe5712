"""Filipino."""

from .base import Language, in_and_out_of_order

LANGUAGE = Language(
    "tl",
    "fil",
    "Filipino",
    script="Latin",
    has_gender=False,
    examples={
        "order": in_and_out_of_order(
            "Naglalaro ang mga bata sa hardin pagkatapos ng tanghalian.",
            "Naglalaro ang bata mga sa hardin pagkatapos ng tanghalian.",
        ),
    },
)
