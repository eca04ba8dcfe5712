"""An agreement test from a treebank: each word against a form with one wrong feature."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from ....base.sampling import shuffled
from ....languages.agreement import AgreementFacts
from ....text.slots import Slot
from ..agreement import Link, with_plurals_marked
from ..paradigms import in_token
from ..trees import Tree
from . import distant, government, modifiers, subjects
from .evidence import KINDS, Change, Evidence

_WORD = regex.compile(r"[\p{L}\p{M}\d]+(['’]\p{L}+)?")  # and not "l'"


class Item(NamedTuple):
    link: Link
    feature: str
    slot: Slot

    @property
    def target(self) -> str:
        is_governed = self.link.construction.endswith("and noun")  # whatever its tag is
        return "noun" if is_governed else KINDS[self.link.target.pos]


def build(trees: Sequence[Tree], facts: AgreementFacts) -> list[Item]:
    evidence = Evidence(with_plurals_marked(trees), facts)
    first = list(_items(distant.changes(evidence), evidence))
    others = (
        item
        for builder in (modifiers, subjects, government)
        for item in _items(builder.changes(evidence), evidence)
        if _is_whole_word(item.slot) and evidence.spelling.allows(item.slot, item.link.target)
    )
    # A word gives one item for a feature, and a pair of forms counts for one feature.
    slots = {item.slot for item in first}
    chosen: dict[tuple[str, str, str], Item] = {}
    for item in shuffled(others, lambda item: (str(item.slot), item.feature)):
        place = item.slot.before, item.slot.after, item.feature
        if place not in chosen and item.slot not in slots:
            chosen[place] = item
            slots.add(item.slot)
    return first + sorted(chosen.values(), key=lambda x: (x.link.tree.line, x.link.target.token))


def _items(changes: Iterator[Change], evidence: Evidence) -> Iterator[Item]:
    for link, feature, form in changes:
        is_contracted = link.target.form.startswith(("'", "’"))  # "there's" has no "thereare"
        if not is_contracted and (wrong := in_token(link.tree, link.target, form)):
            slot = link.slot(link.tree.surface(link.target), wrong)
            if not evidence.spelling.elision_tells(slot):
                yield Item(link, feature, slot)


def _is_whole_word(slot: Slot) -> bool:
    is_joined = slot.before[-1:].isalpha() or slot.after[:1].isalpha()
    return not is_joined and all(map(_WORD.fullmatch, slot.forms))
