"""The gender experiment's sentences: the paper's professions, a treebank's, or the user's.

The paper's 29 professions go into model-written templates. No word of a template shows a gender:
Russian's other verbs are in the present tense. Each language's `context` template, put in front,
makes the control in which the person is a woman.
"""

import csv
import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ...base.errors import NoDataError, quoted
from ...base.sampling import item_ids, shuffled
from ...data.corpora.sentences import treebank_pattern
from ...data.treebanks import agreement, trees
from ...data.treebanks.lexicon import GENDERS
from ...data.userdata import Data
from ...data.userdata.stimuli import each_row
from ...languages import Language, Morphology, check_script
from ...text.slots import BLANK_SYNTAX, Slot, parse_slot
from ...text.words import capitalised
from ..shared import lexicons
from ..shared.listed_genders import check_slot, masculine_first

NEUTRAL, WOMAN = "professions", "professions-woman"
KNOWN, ASSUMED = "of known gender", "taken as masculine, feminine"
_FOLDER = Path(__file__).parent


class Stimulus(NamedTuple):
    id: str
    dataset: str
    condition: str
    unit: str  # a profession, in English whatever the sentence's language, or a sentence
    slot: Slot
    groups: Mapping[str, str]
    line: int = 0  # in the treebank that it came from


def choose(
    language: Language, data: Data | None, limit: int | None, left_out: dict[str, str]
) -> list[Stimulus]:
    """In order of data set and condition. A row that cannot be used goes into `left_out`."""
    if data and not data.trees:
        found = _from_rows(language, data, left_out)
    elif data:
        found = _from_trees(data.trees, data.dataset, lexicons.morphology(language, data))
    elif any(row["lang"] == language.code for row in _read("templates.tsv")):
        return professions(language, limit)
    elif parsed := language.has_gender and trees.read(treebank_pattern(language)):
        found = _from_trees(parsed, "ud", lexicons.morphology(language))
    else:
        raise NoDataError(
            f"The gender experiment has no sentences in {language.name}. "
            "Give it your own, or a treebank, with --data."
        )
    return sorted(shuffled(found, lambda s: s.unit)[:limit], key=lambda s: s.condition)


def professions(language: Language, limit: int | None = None) -> list[Stimulus]:
    """Every template for the first `limit` professions."""
    templates = [row for row in _read("templates.tsv") if row["lang"] == language.code]
    (context,) = (row["template"] for row in templates if row["condition"] == "context")

    def filled(parts: Sequence[str], profession: str) -> Slot:
        return parse_slot(" ".join(capitalised(part.format(profession)) for part in parts))

    return [
        Stimulus(
            f"{names['en']}.{number}",
            dataset,
            row["condition"],
            names["en"],
            filled([*before, row["template"]], names[language.code]),
            {"profession": names["en"]},
        )
        for dataset, before in ((NEUTRAL, ()), (WOMAN, (context,)))
        for number, row in enumerate(templates)
        if row["condition"] != "context"
        for names in _read("professions.tsv")[:limit]
    ]


def preview(data: Data, language: Language) -> pd.DataFrame:
    left_out: dict[str, str] = {}
    found = choose(language, data, None, left_out)
    rows = [{"item": s.id, "line": s.line, "read as": str(s.slot), **s.groups} for s in found]
    skipped = [{"item": id_, "read as": f"(skipped: {why})"} for id_, why in left_out.items()]
    return pd.DataFrame([*rows, *skipped])


def checksum(sentences: list[Stimulus]) -> str:
    return hashlib.sha256("\n".join(str(s.slot) for s in sentences).encode()).hexdigest()


def _from_rows(language: Language, data: Data, left_out: dict[str, str]) -> list[Stimulus]:
    words = lexicons.morphology_to_hand(language)

    def stimulus(index: int, slot: Slot) -> Stimulus:
        ordered, known = masculine_first(slot, words)
        listed = KNOWN if known else ASSUMED
        groups = {"forms": listed if slot.forms else ""}
        return Stimulus(data.ids[index], data.dataset, "all", data.unit(index), ordered, groups)

    def slot_of(cells: Mapping[str, str]) -> Slot:
        slot = parse_slot(sentence := cells.get("sentence", ""), BLANK_SYNTAX)
        check_script(language, sentence)
        check_slot(sentence, slot, language)
        return slot

    return [stimulus(*row) for row in each_row(data, slot_of, left_out).items()]


def _from_trees(parsed: Sequence[trees.Tree], dataset: str, words: Morphology) -> list[Stimulus]:
    """Each verb or adjective that agrees with its noun in gender, against its other gender."""
    links = []
    for link in agreement.links(parsed, "Gender"):
        word = link.tree.surface(link.target)
        found = words.gendered(word)
        if found and found.counterparts and found.gender == GENDERS[link.cue.features["Gender"]]:
            forms = word, found.counterparts[0]
            links.append((link, forms if found.gender == "masculine" else forms[::-1]))
    if not links:
        raise NoDataError(
            f"The treebank {quoted(dataset)} has no verb or adjective that agrees in gender and "
            "occurs in both genders. Use a larger one, or sentences of your own with a blank."
        )
    ids = item_ids(str(link.slot()) for link, _ in links)
    units: dict[str, str] = {}
    return [
        Stimulus(
            id_,
            dataset,
            agreement.TARGETS[link.target.pos],
            units.setdefault(link.tree.text, id_),
            link.slot(*forms),
            {"noun": GENDERS[link.cue.features["Gender"]]},
            link.tree.line,
        )
        for id_, (link, forms) in zip(ids, links, strict=True)
    ]


def _read(name: str) -> list[dict[str, str]]:
    with (_FOLDER / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
