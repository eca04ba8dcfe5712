"""Czech."""

from .agreement import AgreementFacts
from .base import Language, in_and_out_of_order
from .genders import GenderPairs
from .morphology import Morphology

_PAIRS = GenderPairs(
    words={
        "pronoun": "on/ona ho/ji mu/jí jeho/její něj/ni můj/moje tvůj/tvoje svůj/svou ten/ta "
        "tento/tato",
        "verb": "šel/šla přišel/přišla odešel/odešla našel/našla",
        "adjective": "rád/ráda sám/sama",
        "noun": "muž/žena otec/matka táta/máma bratr/sestra syn/dcera chlapec/dívka kluk/holka "
        "pán/paní manžel/manželka král/královna",
    },
    endings={"adjective": "-ý/-á -ý/-ou -án/-ána -en/-ena -/-ka", "verb": "-l/-la -li/-ly"},
    neuter="to toto ono",
    dictionary="cs",
    names="cs_CZ",
)

LANGUAGE = Language(
    "cs",
    "ces",
    "Czech",
    script="Latin",
    morphology=Morphology(_PAIRS, dictionary="cs"),
    agreement=AgreementFacts(free_adpositions="v ve na o po za nad pod před mezi s se jako než"),
    examples={
        "order": in_and_out_of_order(
            "Děti si po obědě hrají na zahradě.", "Děti si obědě po hrají na zahradě."
        ),
    },
)
