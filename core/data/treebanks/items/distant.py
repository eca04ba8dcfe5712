"""A verb or adjective in the wrong number, far from its cue. After Gulordava et al. (2018)."""

from collections.abc import Iterator

from ..agreement import CUES, OPPOSITE, Link, links
from .evidence import Change, Evidence

_LEAST_DISTANCE = 3  # tokens from the cue to the target


def changes(evidence: Evidence) -> Iterator[Change]:
    for link in links(evidence.trees, "Number"):
        other = OPPOSITE[link.cue.features["Number"]]
        if link.distance < _LEAST_DISTANCE or _cue_allows(other, link, evidence):
            continue
        if form := evidence.other_forms(link, "Number").get(other):
            yield Change(link, "Number", form)


def _cue_allows(number: str, link: Link, evidence: Evidence) -> bool:
    if link.cue.form.lower() in evidence.facts.either_number.split():
        return True
    if all(cell.number != number for cell in evidence.pronoun_cells(link.cue)):
        return False
    if "Rel" not in link.cue.features.get("PronType", ""):
        return True
    # A relative pronoun, such as German "die", needs earlier words of that number to refer to.
    earlier = (node for node in link.tree.nodes if node.token < link.cue.token)
    return any(
        node.relation == "conj" or (node.pos in CUES and node.features.get("Number") == number)
        for node in earlier
    )
