"""Indonesian."""

from .base import Language, in_and_out_of_order
from .morphology import Morphology

LANGUAGE = Language(
    "id",
    "ind",
    "Indonesian",
    treebank_agrees=False,
    script="Latin",
    has_gender=False,
    morphology=Morphology(dictionary="id"),
    examples={
        "order": in_and_out_of_order(
            "Anak-anak bermain di kebun setelah makan siang.",
            "Anak-anak bermain kebun di setelah makan siang.",
        ),
    },
)
