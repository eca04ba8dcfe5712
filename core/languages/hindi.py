"""Hindi."""

from .base import Example, Language, in_and_out_of_order

LANGUAGE = Language(
    "hi",
    "hin",
    "Hindi",
    script="Devanagari",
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
