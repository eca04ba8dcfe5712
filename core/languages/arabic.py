"""Arabic."""

from .base import Language, in_and_out_of_order

LANGUAGE = Language(
    "ar",
    "arb",
    "Arabic",
    treebank_agrees=False,
    script="Arabic",
    right_to_left=True,
    examples={
        "order": in_and_out_of_order(
            "يلعب الأطفال في الحديقة بعد الغداء.", "يلعب الأطفال في الحديقة الغداء بعد."
        ),
    },
)
