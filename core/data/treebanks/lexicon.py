"""A lexicon of gender and number from treebanks, for languages that have no analyser here."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...languages.morphology import Gender, Gendered, Lexicon, plain
from ...text.words import shared_start
from .agreement import CUES, OPPOSITE, TARGETS
from .paradigms import Paradigms, in_token
from .trees import Node, Tree

GENDERS: dict[str | None, Gender] = {"Masc": "masculine", "Fem": "feminine"}
_KINDS = {**TARGETS, "PRON": "pronoun"}
_AGREEING = ("DET", "ADJ", "VERB", "AUX")
_MOST_OTHER_NUMBERS = 4
_ELIDED = ("'", "’")  # French "l'" cannot stand in for another word
_MAIN_READING = 0.3  # the share of a word's occurrences that must be gendered
_ONE_GENDER = 0.9  # the share of those that must have one gender: treebanks have slips
_ONE_GENDER_ENDING = 0.8  # the same, of the different words that have an ending
_FINAL_VOWEL = re.compile("[aeiouyáéíóúý]?$")


class _Class(NamedTuple):
    gender: Gender
    kind: str
    plural: bool  # whether it has no reading in the singular


def build(trees: Sequence[Tree]) -> Lexicon:
    paradigms = Paradigms(trees)
    readings: dict[str, list[tuple[Tree, Node]]] = defaultdict(list)
    for tree in trees:
        for node in {node.token: node for node in tree.nodes}.values():  # each token's last
            readings[plain(tree.surface(node))].append((tree, node))

    def commonest_change(word: str, feature: str) -> str | None:
        forms = Counter(
            plain(token)
            for tree, node in readings[word]
            if (value := OPPOSITE.get(node.features.get(feature, "")))
            and (form := paradigms.changed(node, feature, value))
            and (token := in_token(tree, node, form))
            and not token.endswith(_ELIDED)
        )
        return max(forms, key=forms.__getitem__, default=None)

    classes = _classes({word: [node for _, node in found] for word, found in readings.items()})
    genders = {}
    for word, own in classes.items():
        other = commonest_change(word, "Gender")
        # A counterpart that is the same in both genders could win for the wrong one.
        theirs = classes.get(other or "", own)
        sure = other not in readings or (
            theirs.gender != own.gender and theirs.plural == own.plural
        )
        genders[word] = Gendered(own.gender, own.kind, (other,) if other and sure else ())
    opposites = {word: other for word in readings if (other := commonest_change(word, "Number"))}
    is_noun = {
        word: 2 * sum(_is_third_person(node) for _, node in occurrences) >= len(occurrences)
        for word, occurrences in readings.items()
    }
    return Lexicon(genders, opposites, _other_numbers(readings), is_noun)


def _other_numbers(readings: dict[str, list[tuple[Tree, Node]]]) -> dict[str, tuple[str, ...]]:
    """For each word that may agree with a noun, its lemma's commonest forms in the other number."""
    forms: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    cells: dict[str, set[tuple[str, str, str]]] = defaultdict(set)
    for word, occurrences in readings.items():
        for _, node in occurrences:
            number = node.features.get("Number", "")
            whole = word == plain(node.form) and not word.endswith(_ELIDED)
            if node.pos in _AGREEING and number in OPPOSITE and whole:
                forms[node.lemma, node.pos, number][word] += 1
                cells[word].add((node.lemma, node.pos, OPPOSITE[number]))
    found = {}
    for word, wanted in cells.items():
        counts: Counter[str] = sum((forms[cell] for cell in sorted(wanted)), Counter())
        del counts[word]
        found[word] = tuple(form for form, _ in counts.most_common(_MOST_OTHER_NUMBERS))
    return found


def _classes(readings: dict[str, list[Node]]) -> dict[str, _Class]:
    """The words that have one gender.

    A treebank may hold German "guter" only as a feminine, so the other words in -er have a say.
    """
    by_ending: dict[object, set[tuple[str, str]]] = defaultdict(set)
    for node in (node for nodes in readings.values() for node in _marked(nodes)):
        by_ending[_ending(node)].add((node.lemma, node.features["Gender"]))
    endings = {
        ending: _one_gender((value for _, value in genders), _ONE_GENDER_ENDING)
        for ending, genders in by_ending.items()
    }
    found = {}
    for word, nodes in readings.items():
        # The singular decides, since a plural often serves every gender, as German "sie" does.
        singular = [node for node in nodes if not _is_plural(node)]
        marked = _marked(singular or nodes)
        gender = _one_gender((node.features["Gender"] for node in marked), _ONE_GENDER)
        if gender and len(marked) >= _MAIN_READING * len(singular or nodes):
            ((kind, ending), _), *_ = Counter(
                (_KINDS[node.pos], _ending(node)) for node in marked
            ).most_common()
            if kind == "pronoun" or endings[ending] == gender:
                found[word] = _Class(gender, kind, not singular)
    return found


def _marked(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if node.pos in _KINDS and "Gender" in node.features]


def _one_gender(values: Iterable[str], share: float) -> Gender | None:
    # A word that serves the masculine and the neuter alike still tells masculine from feminine.
    counts = Counter(value.removesuffix(",Neut") for value in values if value != "Neut")
    value, times = next(iter(counts.most_common()), (None, 0))
    return GENDERS.get(value) if times >= share * counts.total() else None


def _ending(node: Node) -> tuple[object, ...]:
    """What a form adds to its lemma, and to what: "jeunes" is like "rouges" and not "grands"."""
    form, lemma = plain(node.form), plain(node.lemma)
    stem = form[: shared_start(form, lemma)]
    base = lemma.removeprefix(stem) or _FINAL_VOWEL.findall(lemma)[0]
    cell = _KINDS[node.pos], _is_plural(node), node.features.get("Person")
    return cell, base, form.removeprefix(stem)


def _is_third_person(node: Node) -> bool:
    """Of a noun or pronoun. The plural of "du" would need yet another form of the verb."""
    return node.pos in CUES and node.features.get("Person", "3") == "3"


def _is_plural(node: Node) -> bool:
    return node.features.get("Number") == "Plur"
