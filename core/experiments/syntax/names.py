"""What a syntax run measures, and its plain names."""

from ...data.treebanks.surface import POS

TREE = "tree"  # a kind of answer, beside the kinds of label
LABEL, RELATION, LANGUAGE = "label", "relation", "language"  # groups
TASK, CONTROL, UNTRAINED, CHAIN, HELD_OUT = "task", "control", "untrained", "chain", "held-out"
READOUT = "word"
LANGUAGES, LABELLED = "languages trained on", "share of words with a label"  # a setting, and a fact

CONDITIONS = {
    TASK: "the probe",
    CONTROL: "control task",
    UNTRAINED: "untrained model",
    CHAIN: "chain of neighbours",
    HELD_OUT: "language left out of training",
}
TAGS = {  # the parts of speech whose names do not explain themselves
    "ADP": "preposition or postposition",
    "AUX": "auxiliary verb",
    "CCONJ": "coordinating conjunction",
    "DET": "determiner",
    "INTJ": "interjection",
    "PART": "particle",
    "PROPN": "name",
    "SCONJ": "subordinating conjunction",
    "X": "other",
}
_KINDS = {POS: "Part of speech", TREE: "Tree"}


def title(kind: str) -> str:
    return _KINDS.get(kind, kind)
