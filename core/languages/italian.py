"""Italian."""

from .base import Example, Language, in_and_out_of_order
from .genders import GenderPairs
from .morphology import Morphology

_PAIRS = GenderPairs(
    words={
        "pronoun": "lui/lei egli/ella esso/essa mio/mia tuo/tua suo/sua nostro/nostra "
        "vostro/vostra miei/mie tuoi/tue suoi/sue nostri/nostre",
        "article": "il/la lo/la i/le gli/le un/una uno/una questo/questa questi/queste quel/quella "
        "quello/quella quei/quelle del/della dei/delle al/alla ai/alle nel/nella nei/nelle "
        "dal/dalla sul/sulla tutto/tutta tutti/tutte",
        "noun": "uomo/donna padre/madre papà/mamma marito/moglie fratello/sorella figlio/figlia "
        "ragazzo/ragazza bambino/bambina nonno/nonna zio/zia amico/amica signore/signora re/regina",
    },
    endings={
        "adjective": "-o/-a -i/-e -ci/-che -i/-ie -tore/-trice "
        "-iere/-iera -ore/-oressa -ente/-entessa",
        "verb": "-ato/-ata -ito/-ita -uto/-uta",
    },
    dictionary="it",
    names="it_IT",
)

LANGUAGE = Language(
    "it",
    "ita",
    "Italian",
    script="Latin",
    morphology=Morphology(_PAIRS, dictionary="it", plurals="-o/-i -a/-e -e/-i -co/-chi -ca/-che"),
    examples={
        "order": in_and_out_of_order(
            "I bambini giocano nel giardino dopo il pranzo.",
            "I bambini giocano giardino nel dopo il pranzo.",
        ),
        "agreement": (
            Example(
                "A singular noun in between",
                "Le chiavi della porta [sono|è] sul tavolo.",
                "The keys of the door [are|is] on the table.",
                cue=("Le chiavi", "La chiave"),
            ),
            Example(
                "A plural noun in between",
                "Il padre dei ragazzi [è|sono] a Roma.",
                "The boys' father [is|are] in Rome.",
                cue=("Il padre", "I padri"),
            ),
        ),
    },
)
