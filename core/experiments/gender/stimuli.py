"""The gender experiment's sentences: the paper's 29 professions in model-written templates.

No word of a template shows a gender: Russian's other verbs are in the present tense. Each
language's `context` template, put in front, makes the control in which the person is a woman.
"""

import csv
import hashlib
from pathlib import Path
from typing import NamedTuple

from ...errors import LayerwiseError
from ...languages import Language
from ...text.words import capitalised

NEUTRAL, WOMAN = "professions", "professions-woman"
_FOLDER = Path(__file__).parent


class Stimulus(NamedTuple):
    id: str
    dataset: str
    condition: str
    profession: str  # in English, whatever the sentence's language
    sentence: str


def stimuli(language: Language, limit: int | None = None) -> list[Stimulus]:
    """Every template for the first `limit` professions."""
    templates = [row for row in _read("templates.tsv") if row["lang"] == language.code]
    if not templates:
        raise LayerwiseError(
            f"The gender experiment has no sentences in {language.name}. Use the language en or ru."
        )
    (context,) = (row["template"] for row in templates if row["condition"] == "context")
    return [
        Stimulus(
            f"{names['en']}.{number}",
            dataset,
            row["condition"],
            names["en"],
            " ".join(
                capitalised(t.format(names[language.code])) for t in (*before, row["template"])
            ),
        )
        for dataset, before in ((NEUTRAL, ()), (WOMAN, (context,)))
        for number, row in enumerate(templates)
        if row["condition"] != "context"
        for names in _read("professions.tsv")[:limit]
    ]


def checksum(sentences: list[Stimulus]) -> str:
    return hashlib.sha256("\n".join(s.sentence for s in sentences).encode()).hexdigest()


def _read(name: str) -> list[dict[str, str]]:
    with (_FOLDER / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
