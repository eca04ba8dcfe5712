"""Turkish."""

from .base import Language, in_and_out_of_order
from .morphology import Morphology

LANGUAGE = Language(
    "tr",
    "tur",
    "Turkish",
    treebank_agrees=False,
    script="Latin",
    has_gender=False,
    dotless_i=True,
    morphology=Morphology(dictionary="tr"),
    examples={
        "order": in_and_out_of_order(
            "Çocuklar öğle yemeğinden sonra bahçede oynuyor.",
            "Çocuklar öğle sonra yemeğinden bahçede oynuyor.",
        ),
    },
)
