"""Dutch. No corpus of it is built in."""

from .agreement import AgreementFacts
from .base import Language

_NEUTER = {"de": "het", "deze": "dit", "die": "dat"}
_COMMON = {neuter: common for common, neuter in _NEUTER.items()}

LANGUAGE = Language(
    "nl",
    "",
    "Dutch",
    script="Latin",
    agreement=AgreementFacts(
        either_number="aantal die helft meerderheid procent wat wie ze zij",
        determiners={"Com": _NEUTER, "Neut": _COMMON},
    ),
)
