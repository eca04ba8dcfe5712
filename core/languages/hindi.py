"""Hindi."""

from .base import Example, Language, in_and_out_of_order
from .genders import GenderPairs
from .morphology import Morphology

_PAIRS = GenderPairs(
    words={
        "pronoun": "मेरा/मेरी मेरे/मेरी उसका/उसकी उसके/उसकी हमारा/हमारी अपना/अपनी अपने/अपनी का/की के/की",
        "verb": "था/थी थे/थीं गया/गई गया/गयी गए/गईं आया/आई आया/आयी हुआ/हुई किया/की लिया/ली दिया/दी",
        "noun": "आदमी/औरत पिता/माता पति/पत्नी भाई/बहन लड़का/लड़की बेटा/बेटी राजा/रानी",
    },
    endings={"adjective": "-ा/-ी -े/-ी -या/-ई -े/-ीं", "verb": "-ता/-ती -ते/-ती -गा/-गी"},
    dictionary="hi",
    names="hi_IN",
)

LANGUAGE = Language(
    "hi",
    "hin",
    "Hindi",
    script="Devanagari",
    morphology=Morphology(_PAIRS),
    examples={
        "order": in_and_out_of_order(
            "बच्चे दोपहर के भोजन के बाद बगीचे में खेलते हैं।", "बच्चे दोपहर के भोजन बाद के बगीचे में खेलते हैं।"
        ),
        "agreement": (
            Example(
                "A singular noun in between",
                "लड़के इस स्कूल में [हैं|है]।",
                "The boys [are|is] in this school.",
                cue=("लड़के", "लड़का"),
            ),
        ),
        "gender": (
            Example(
                "The subject decides", "मेरी बहन कल घर पर ___।", "My sister ___ at home yesterday."
            ),
        ),
    },
)
