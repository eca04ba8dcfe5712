"""Finnish."""

from .base import Language, in_and_out_of_order
from .morphology import Morphology

LANGUAGE = Language(
    "fi",
    "fin",
    "Finnish",
    script="Latin",
    has_gender=False,
    morphology=Morphology(dictionary="fi"),
    examples={
        "order": in_and_out_of_order(
            "Lapset leikkivät lounaan jälkeen puutarhassa.",
            "Lapset leikkivät jälkeen lounaan puutarhassa.",
        ),
    },
)
