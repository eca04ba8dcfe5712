"""Georgian."""

from .base import Language, in_and_out_of_order

LANGUAGE = Language(
    "ka",
    "kat",
    "Georgian",
    script="Georgian",
    has_gender=False,
    examples={
        "order": in_and_out_of_order(
            "ბავშვები სადილის შემდეგ ბაღში თამაშობენ.", "სადილის ბავშვები შემდეგ ბაღში თამაშობენ."
        ),
    },
)
