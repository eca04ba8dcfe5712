"""Spanish."""

from .base import Language, in_and_out_of_order
from .genders import GenderPairs
from .morphology import Morphology

_PAIRS = GenderPairs(
    words={
        "pronoun": "él/ella ellos/ellas nosotros/nosotras vosotros/vosotras mío/mía tuyo/tuya "
        "suyo/suya nuestro/nuestra nuestros/nuestras vuestro/vuestra",
        "article": "el/la los/las un/una unos/unas este/esta estos/estas ese/esa esos/esas "
        "aquel/aquella aquellos/aquellas todo/toda todos/todas algún/alguna ningún/ninguna",
        "adjective": "bueno/buena buen/buena malo/mala primero/primera primer/primera",
        "noun": "hombre/mujer padre/madre papá/mamá marido/esposa esposo/esposa niño/niña "
        "chico/chica hijo/hija hermano/hermana abuelo/abuela tío/tía amigo/amiga señor/señora "
        "rey/reina príncipe/princesa actor/actriz",
    },
    endings={
        "adjective": "-o/-a -or/-ora -ón/-ona -án/-ana -és/-esa -ol/-ola -ores/-oras -eses/-esas",
        "verb": "-ado/-ada -ido/-ida -os/-as",
    },
    dictionary="es",
    names="es_ES",
)

LANGUAGE = Language(
    "es",
    "spa",
    "Spanish",
    script="Latin",
    morphology=Morphology(_PAIRS, dictionary="es", plurals="-/-s -/-es -z/-ces -ón/-ones"),
    examples={
        "order": in_and_out_of_order(
            "Los niños juegan en el jardín después del almuerzo.",
            "Los niños juegan en jardín el después del almuerzo.",
        ),
    },
)
