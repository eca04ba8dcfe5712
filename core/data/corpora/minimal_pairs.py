"""Agreement test sets: a good sentence and a bad one for each item."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...base.errors import NoDataError, quoted
from ...base.sampling import item_ids
from ...languages import Language
from ...text.findings import listed
from ...text.slots import Slot, slot_between
from ...text.words import normalise
from ..treebanks import items, trees
from . import files, suites
from .sentences import treebank_pattern

ALL = "all"  # as a choice of feature
_GULORDAVA = "facebookresearch/colorlessgreenRNNs/data/agreement"
_PARTS_OF_SPEECH = {"VERB": "verb", "NOUN": "noun", "ADJ": "adjective"}
_HEBREW_PREFIXES = {"ה", "ו", "ב", "ל", "כ", "מ", "ש", "כש", "מש", "לכש"}
# The paradigms of BLiMP and RuBLiMP in which a verb agrees with a noun that is its subject.
_SUBJECT_AND_VERB = {
    "blimp": ("distractor_agreement_*", "*_subject_verb_agreement_*"),
    "rublimp": ("noun_subj_predicate_agreement_[gn]*", "subj_predicate_agreement_*"),
}
_FAR = 10  # distances from here on are one group


@dataclass(frozen=True)
class Pair:
    id: str
    unit: str  # a source sentence, shared with its nonce copies
    condition: str
    good: str
    bad: str
    slot: Slot | None  # the two as forms, where they differ in one stretch of words
    groups: Mapping[str, str]
    notes: Mapping[str, object] = field(default_factory=dict)  # where in a treebank it came from

    @classmethod
    def of_forms(cls, id_: str, unit: str, condition: str, slot: Slot, *about: Any) -> "Pair":
        good, bad = (slot.filled(form)[0] for form in slot.forms)
        return cls(id_, unit, condition, good, bad, slot, *about)


def available(language: Language) -> list[str]:
    names = ["gulordava"] if files.find(f"{_GULORDAVA}/{language.name}/*") else []
    names += {"en": ["blimp"], "ru": ["rublimp"]}.get(language.code, [])
    has_treebank = language.treebank_agrees and files.find(treebank_pattern(language))
    return [*names, "ud"] if has_treebank else names


def read(
    dataset: str | None, language: Language, protocol: str = "default", feature: str = ALL
) -> list[Pair]:
    if dataset not in (names := available(language)):
        remedy = f"Use {' or '.join(names)}, or give" if names else "Give"
        raise NoDataError(
            f"There is no agreement set{f' {quoted(dataset)}' if dataset else ''} for "
            f"{language.name}. {remedy} it your own pairs or a treebank with --data."
        )
    if dataset == "ud":
        parsed = trees.read(treebank_pattern(language))
        return from_trees(parsed, language, f"The {language.name} treebank", feature)
    if dataset == "gulordava":
        return _gulordava(language, as_published=protocol == "paper")
    return list(map(_from_suite, suites.read(dataset, _SUBJECT_AND_VERB[dataset])))


def from_trees(
    parsed: Sequence[trees.Tree], language: Language, called: str, feature: str = ALL
) -> list[Pair]:
    found = items.build(parsed, language.agreement)
    if not found:
        raise NoDataError(
            f"{called} has no word whose number, gender, person or case is decided by another "
            "word, and that occurs in another form too. Use a larger treebank with lemmas and "
            "features, or your own pairs."
        )
    ids = item_ids(str(item.slot) for item in found)
    units: dict[str, str] = {}
    pairs = []
    for id_, item in zip(ids, found, strict=True):
        tree = item.link.tree
        unit = units.setdefault(tree.text, id_)
        notes = {"line": tree.line, "cue": tree.surface(item.link.cue)}
        pairs.append(Pair.of_forms(id_, unit, "all", item.slot, _groups(item), notes))
    if not (kept := [pair for pair in pairs if feature in (ALL, pair.groups["feature"])]):
        others = dict.fromkeys(pair.groups["feature"] for pair in pairs)
        raise NoDataError(
            f"{called} gives no item for the feature {quoted(feature)}. "
            f"Use {listed([*others, ALL], 'or')}."
        )
    return kept


def _groups(item: items.Item) -> dict[str, str]:
    link = item.link
    groups = {
        "feature": item.feature.lower(),
        "distance": _distance(link.distance),
        "target": item.target,
        "construction": link.construction,
        "attractor": "",
        "number": "",
    }
    if item.feature == "Number":
        groups["number"] = "singular" if link.target.features["Number"] == "Sing" else "plural"
        if item.target in ("verb", "adjective"):
            groups["attractor"] = "yes" if link.has_attractor else "no"
    return groups


def _distance(tokens: int) -> str:
    return str(tokens) if tokens < _FAR else f"{_FAR}+"


def _gulordava(language: Language, as_published: bool) -> list[Pair]:
    stem = f"{_GULORDAVA}/{language.name}/generated"
    golds, texts = files.read_lines(f"{stem}.gold"), files.read_lines(f"{stem}.text")
    sources: dict[tuple[str, str], str] = {}  # the file numbers them anew in each construction
    pairs = []
    for gold, text in zip(golds, texts, strict=True):
        pattern, number, variant, target, part, _, correct, wrong, _, cue = gold.split("\t")[:10]
        source = sources.setdefault((pattern, number), str(len(sources)))
        tokens, place = text.split(" "), int(target)
        # The text does not always have the correct form at the target.
        good, bad, rest = (
            side if as_published else _as_written(side, language)
            for side in ([*tokens[:place], correct], [*tokens[:place], wrong], tokens[place + 1 :])
        )
        slot = Slot(
            "".join(f"{normalise(token)} " for token in good[:-1]),
            (normalise(good[-1]), normalise(bad[-1])),
            "".join(f" {normalise(token)}" for token in rest),
        )
        groups = {
            "distance": _distance(place - int(cue)),
            "target": _PARTS_OF_SPEECH[part],
            "construction": pattern.split("!")[1].replace("_", " "),
        }
        condition = "original" if variant == "0" else "nonce"
        pairs.append(Pair.of_forms(f"{source}.{variant}", source, condition, slot, groups))
    return pairs


def _as_written(tokens: list[str], language: Language) -> list[str]:
    """Without the marks of the file's format: `<eos>`, `а_также`, and Hebrew in morphemes."""
    words = [token.replace("_", " ") for token in tokens if token != "<eos>"]
    return join_prefixes(words) if language.code == "he" else words


def join_prefixes(morphemes: list[str]) -> list[str]:
    """Hebrew as it is written: prefixes join the next word, and ה is silent after ב, ל and כ."""
    words, prefix = [], ""
    for morpheme in morphemes:
        if morpheme not in _HEBREW_PREFIXES:
            words.append(prefix + ("-" if prefix and morpheme[0].isdigit() else "") + morpheme)
            prefix = ""
        elif not (morpheme == "ה" and prefix.endswith(("ב", "ל", "כ"))):
            prefix += morpheme
    return [*words, prefix] if prefix else words


def _from_suite(item: suites.Item) -> Pair:
    slot, groups = (
        slot_between(item.good, item.bad),
        {"construction": item.paradigm.replace("_", " ")},
    )
    return Pair(item.id, item.unit, "all", item.good, item.bad, slot, groups)
