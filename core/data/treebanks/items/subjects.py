"""A predicate in a gender or a person that its subject does not have."""

from collections.abc import Iterator

from ..agreement import OPPOSITE, TARGETS, Link, candidates, links
from .evidence import Change, Evidence
from .nouns import is_alone, is_plain_noun
from .readings import Cell, Readings, has

_LEAST_CASES = 3  # of an irregular form


def changes(evidence: Evidence) -> Iterator[Change]:
    yield from _genders(evidence)
    yield from _persons(evidence)


def _genders(evidence: Evidence) -> Iterator[Change]:
    readings = _readings(evidence, "Gender")
    for link in filter(_has_one_subject, links(evidence.trees, "Gender")):
        tree, cue, target, _ = link
        own = Cell.of(cue)
        if cue.pos == "PRON" and own.person == "3":
            genders = {own.gender, *(cell.gender for cell in evidence.pronoun_cells(cue))}
        elif is_plain_noun(cue):
            genders = evidence.nouns.genders(cue)
        else:
            continue
        # A copula may agree with a noun after it, and a verb before its subject with nothing.
        predicate = tree.head_of(cue)
        is_bound = predicate and predicate.pos in TARGETS and cue.token < target.token
        if is_bound and own.number == Cell.of(target).number:
            possible = [Cell(gender=x, number=own.number, person="3") for x in genders]
            form = evidence.other_forms(link, "Gender").get(OPPOSITE[own.gender])
            if form and not readings.may_be("", form, possible):
                yield Change(link, "Gender", form)


def _persons(evidence: Evidence) -> Iterator[Change]:
    readings = _readings(evidence, "Person")
    for link in filter(_has_one_subject, (x for tree in evidence.trees for x in candidates(tree))):
        tree, cue, target, _ = link
        person = cue.features.get("Person") if cue.pos == "PRON" else "3"
        own = Cell(number=Cell.of(cue).number, person=person or "")
        if own != Cell.of(target)._replace(case="", gender="") or not (own.number and person):
            continue
        # Spanish has "los estudiantes somos". And a noun after the verb might be its object.
        if person == "3" and (own.number != "Sing" or cue.token > target.token):
            continue
        if rule := evidence.facts.wrong_person:
            words = [node for node in tree.nodes if cue.token <= node.token <= target.token]
            if words[1:] and words[-1] is target and (form := rule(words)):
                yield Change(link, "Person", form)
            continue
        for form in evidence.other_forms(link, "Person").values():
            seen = readings.own("", form)
            # An ending says nothing of a form as irregular as "bin" for "ist".
            is_irregular = form[0] != target.form[0] and seen.total() >= _LEAST_CASES
            if not (has(seen, [own]) if is_irregular else readings.may_be("", form, [own])):
                yield Change(link, "Person", form)


def _readings(evidence: Evidence, feature: str) -> Readings:
    marked = (node for node in evidence.words(*TARGETS) if feature in node.features)
    return Readings(("", node.form, Cell.of(node)) for node in marked)


def _has_one_subject(link: Link) -> bool:
    own = [node for node in link.tree.nodes if link.tree.head_of(node) is link.cue]
    return link.construction.startswith("subject") and is_alone(own)
