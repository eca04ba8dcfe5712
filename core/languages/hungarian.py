"""Hungarian."""

from .base import Language, in_and_out_of_order
from .morphology import Morphology

LANGUAGE = Language(
    "hu",
    "hun",
    "Hungarian",
    script="Latin",
    has_gender=False,
    morphology=Morphology(dictionary="hu"),
    examples={
        "order": in_and_out_of_order(
            "A gyerekek ebéd után a kertben játszanak.", "A gyerekek után ebéd a kertben játszanak."
        ),
    },
)
