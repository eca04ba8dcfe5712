"""What a reader of a typed sentence's tree has to know about its probes. Needs no torch."""

from dataclasses import dataclass, field

from ...results import storage
from ...results.record import Request
from ...results.result import Result
from .corpus import EVERY_TREEBANK
from .names import HELD_OUT, LABEL, LABELLED, LANGUAGE, LANGUAGES, TASK, TREE


@dataclass(frozen=True)
class Provenance:
    best_layers: dict[str, int]  # by kind of answer, chosen on development sentences
    langs: list[str]  # that they were trained on
    tested: dict[str, float] = field(default_factory=dict)  # each kind's score at its best layer
    labelled: float = 1  # the share of the training words that had a label

    @classmethod
    def of(cls, run: Result, lang: str) -> "Provenance":
        record = run.record
        langs = str(record.settings[LANGUAGES]).split()
        if not run.mixes_languages:
            rows = run.curve(["", LABEL], condition=TASK, metric=["uuas", "accuracy"])
            rows = rows.assign(kind=rows["level"].where(rows["metric"] == "accuracy", TREE))
        elif lang in langs:
            rows = run.curve(LANGUAGE, level=lang, condition=TASK, metric="uuas").assign(kind=TREE)
        else:
            rows = run.curve(condition=HELD_OUT).assign(kind=TREE)
        best = rows[rows["layer"] == rows["kind"].map(record.best_layers)]
        tested = dict(zip(best["kind"], best["value"], strict=True))
        return cls(record.best_layers, langs, tested, record.facts[LABELLED])


def shipped_run(model: str, lang: str) -> Result | None:
    """The one whose probes read a model's typed sentences."""
    every = Request("syntax", model, "en", dataset=EVERY_TREEBANK)
    return storage.first_with_weights(Request("syntax", model, lang), every)
