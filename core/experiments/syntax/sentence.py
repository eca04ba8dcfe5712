"""A typed sentence's tree and parts of speech, at every layer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd
import regex

from ... import languages
from ...base.errors import LayerwiseError, SentenceError, quoted
from ...base.model_names import label
from ...data.treebanks.surface import POS, ROOT, Annotated
from ...engine.setup import ModelSource, Setup
from ...figures.trees import trees
from ...figures.view import View
from ...results import storage
from ...results.result import Result
from ...text.findings import Caution, Finding, listed
from ...text.slots import has_slot
from ...text.swaps import has_several_sentences
from ...text.words import is_unspaced, normalise, split_words
from ..shared import typed
from ..shared.answers import answered, check_size
from ..shared.reading import Seen, seen
from .names import READOUT, TAGS, TREE
from .provenance import Provenance, shipped_run

MOST_WORDS = 60
_EXAMPLE = "She ate the pizza with a fork."
_PUNCTUATION = regex.compile(r"[\p{P}--[%‰&§#@]]+", regex.VERSION1)
_LONGEST_UNSPACED = 12  # letters of one word, in a script that has no spaces
_MOST_DRAWN = 12  # sentences


@dataclass(frozen=True)
class Parsed:
    kind: str  # of its labels
    labels: list[list[str]]  # [layer, word]. Empty where the probes have none
    heads: list[list[int]]  # likewise
    provenance: Provenance
    seen: Seen


@dataclass(frozen=True, repr=False)
class Parse(typed.Answer):
    lang: str
    words: list[str]
    parsed: Parsed

    @property
    def last_layer(self) -> int:
        return len(self.parsed.heads or self.parsed.labels) - 1

    @property
    def best_layer(self) -> int:
        """The layer whose trees, or else whose labels, were best on development sentences."""
        best = self.parsed.provenance.best_layers
        return best.get(TREE, best.get(self.parsed.kind, self.last_layer))

    @property
    def table(self) -> pd.DataFrame:
        """sentence, layer, position, word, pos, head (empty for the root), model, readout.

        Probes of your own labels fill a column `label`, and leave `pos` and `head` empty.
        """
        parsed, layers = self.parsed, range(self.last_layer + 1)
        rows = [(self.sentence, x, *word) for x in layers for word in enumerate(self.words)]
        table = pd.DataFrame(rows, columns=["sentence", "layer", "position", "word"])
        labels = [x for layer in parsed.labels for x in layer] or ""
        heads = pd.Series([x for layer in parsed.heads for x in layer], dtype="Int64")
        table = table.assign(pos="", head=heads.where(heads != ROOT))
        table["pos" if parsed.kind in (POS, "") else "label"] = labels
        return table.assign(model=self.model, readout=READOUT)

    @property
    def finding(self) -> Finding:
        return self.finding_at(self.best_layer)

    def finding_at(self, layer: int) -> Finding:
        said = Finding("At layer {} of {}, ", layer, label(self.model))
        if not self.parsed.heads:
            return said.then("the probe labels the words: {}", self._labelled(layer))
        root = self.words[self.parsed.heads[layer].index(ROOT)]
        said = said.then("the tree's root is {}.", root)
        arcs, best = self._arcs(layer), self._arcs(self.best_layer)
        if layer != self.best_layer:
            shared = f"{len(arcs & best)} of {len(best)}"
            return said.then(f" It shares {{}} arcs with layer {self.best_layer}.", shared)
        settled = self._settled()
        if not any(settled.values()):
            return said
        last = max(sorted(settled, key=sorted), key=settled.__getitem__)
        ends = (self.words[at] for at in sorted(last))
        return said.then(
            " The last arc to settle joins {} and {}, at layer {}.", *ends, settled[last]
        )

    @property
    def notes(self) -> list[str]:
        return [*self._about_the_probes(), *self._key(), *self.parsed.seen.notes(self.model)]

    def _about_the_probes(self) -> list[str]:
        provenance, kind = self.parsed.provenance, self.parsed.kind
        what = {TREE: "arcs", kind: "parts of speech" if kind == POS else "labels"}
        scores = [
            f"{provenance.tested[x]:.0%} of the {what[x]}" for x in what if x in provenance.tested
        ]
        is_new = self.lang not in provenance.langs
        best = "trees" if self.parsed.heads else what[kind]
        said = f"Probes are small readers that we train. Their {best} are best at layer "
        said += f"{self.best_layer}."
        if scores:
            where = "languages" if is_new and len(provenance.langs) > 1 else "sentences"
            said += f" In {where} that they never saw, they get {listed(scores)} right."
        notes = [said, "A probe shows what can be read from a layer, and not what the model uses."]
        if is_new:
            others = [languages.get(code).name for code in provenance.langs]
            learnt = listed(others) if len(others) < 4 else f"{len(others)} other languages"
            language = languages.get(self.lang).name
            notes.append(
                Caution(
                    f"These probes never saw {language}. They learnt from {learnt}, so "
                    "expect more mistakes."
                )
            )
        if provenance.labelled < 0.9:
            notes.append(
                Caution(
                    f"Only {provenance.labelled:.0%} of the training words had a label. Here "
                    "every word gets one, so read only the words that are like those you labelled."
                )
            )
        return notes

    def _key(self) -> list[str]:
        """How to read the tree."""
        if not self.parsed.heads:
            return []
        notes = [
            "An arrow points from a head to its dependent. Scores and colours ignore its direction."
        ]
        tags = {tag for layer in self.parsed.labels for tag in layer}
        if named := [f"{tag}: {name}" for tag, name in TAGS.items() if tag in tags]:
            notes.append("; ".join(named) + ".")
        if has_several_sentences(self.sentence):
            notes.append(
                Caution(
                    "This looks like several sentences, and a tree is for one. Type each alone."
                )
            )
        return notes

    def at(self, layer: int) -> View:
        """One layer's tree."""
        if layer not in range(self.last_layer + 1):
            raise LayerwiseError(f"There is no layer {layer!r}. Use 0 to {self.last_layer}.")
        figure = trees(self._drawn([layer], ""), self.best_layer)
        return View(
            f"Layer {layer}", typed.about([self]), figure, [self.finding_at(layer)], self.notes
        )

    def every_layer(self) -> View:
        figure = trees(
            self._drawn(range(self.last_layer + 1), "Layer {layer}"), self.best_layer, small=True
        )
        return View("Every layer", typed.about([self]), figure)

    @classmethod
    def view_of(cls, answers: Sequence[Self]) -> View:
        """Each at its best layer."""
        if len(answers) == 1:
            return answers[0].at(answers[0].best_layer)
        shown = answers[:_MOST_DRAWN]
        rows = pd.concat(
            (x._drawn([x.best_layer], "{model}, layer {layer}") for x in shown), ignore_index=True
        )
        notes = typed.notes(answers)
        if len(answers) > _MOST_DRAWN:
            notes.append(f"The first {_MOST_DRAWN} are drawn.")
        return View(
            "At the best layer", typed.about(answers), trees(rows), typed.findings(shown), notes
        )

    def _labelled(self, layer: int) -> str:
        both = zip(self.words, self.parsed.labels[layer], strict=True)
        return " ".join(f"{word}/{tag}" for word, tag in both if not _PUNCTUATION.fullmatch(word))

    def _arcs(self, layer: int) -> set[frozenset[int]]:
        """Without their direction, and without punctuation."""
        heads = self.parsed.heads[layer] if self.parsed.heads else []
        return {
            frozenset([word, head])
            for word, head in enumerate(heads)
            if head != ROOT and not _PUNCTUATION.fullmatch(self.words[word])
        }

    def _settled(self) -> dict[frozenset[int], int]:
        """For each arc of the best layer, the layer from which it is there without a break."""
        settled = dict.fromkeys(self._arcs(self.best_layer), 0)
        for layer in range(self.best_layer):
            settled |= dict.fromkeys(settled.keys() - self._arcs(layer), layer + 1)
        return settled

    def _drawn(self, layers: Sequence[int], panel: str) -> pd.DataFrame:
        """The table's rows, with what the figure needs."""
        table = self.table
        tags = table["label" if "label" in table else "pos"]
        settled = self._settled()
        table["tag"] = tags
        best_tags = tags[table["layer"] == self.best_layer].to_numpy()
        table["same tag"] = tags == best_tags[table["position"]]
        arcs = map(frozenset, zip(table["position"], table["head"], strict=True))
        table["settled at"] = pd.Series(map(settled.get, arcs), dtype="Int64")
        table["same arc"] = table["settled at"].notna()
        is_word = table["word"].map(_PUNCTUATION.fullmatch).isna()
        table["has arc"] = table["head"].notna() & is_word
        table["is root"] = table["head"].isna() & bool(self.parsed.heads)
        table["panel"] = [panel.format(layer=x, model=label(self.model)) for x in table["layer"]]
        return table[table["layer"].isin(layers)].reset_index(drop=True)


@typed.instrument
def parse(
    sentences: list[str],
    *,
    model: ModelSource = None,
    lang: str | None = None,
    run: Result | str | None = None,
    device: str | None = None,
    precision: str = "exact",
) -> list[Parse]:
    """Each word's part of speech and head, at each layer, as `table`, `finding` and `chart()`.

    The answer's `at(layer)` and `every_layer()` have a `chart()` too.

    Args:
        run: a run of `syntax` on your own data, or its name. Its probes and its model then read
            the sentence, and its language is the default.
    """
    chosen = _with_probes(run, model) if run else None
    lang = lang or (chosen.request.lang if chosen else "en")
    setup = Setup.of(chosen.request.model if chosen else model, lang, device, precision)
    chosen = chosen or shipped_run(setup.model, setup.language.code)
    texts = [_checked(setup, sentence) for sentence in sentences]

    def compute(batch: Sequence[str]) -> list[Parsed]:
        from .ready_made import probes_for

        pieces = [seen(setup, text) for text in batch]  # which refuses before any training
        ready = probes_for(setup, chosen)
        kind = next(iter(ready.probes.classes), "")
        return [
            Parsed(
                kind,
                labels[kind].tolist() if kind else [],
                [] if heads is None else heads.tolist(),
                ready.provenance,
                saw,
            )
            for (labels, heads), saw in zip(
                ready.read(setup, list(map(_unannotated, batch))), pieces, strict=True
            )
        ]

    version = chosen and (chosen.name, "" if chosen.shipped else chosen.record.finished)
    found = answered(Parsed, setup, texts, compute, lambda text: (text, version))
    return [
        Parse(sentence, setup.model, setup.language.code, _unannotated(text).words, parsed)
        for sentence, text, parsed in zip(sentences, texts, found, strict=True)
    ]


def _with_probes(run: Result | str, model: ModelSource) -> Result:
    found = storage.named(run) if isinstance(run, str) else run
    if found.request.experiment != "syntax" or not found.weights.exists():
        raise LayerwiseError(
            f"The run {found.name} keeps no syntax probes. Name a run of syntax on your own data."
        )
    if model and Setup.of(model).model != found.request.model:
        raise LayerwiseError(
            f"The probes of the run {found.name} can read only {found.model_label}. "
            "Leave out the model."
        )
    return found


def _unannotated(text: str) -> Annotated:
    words = split_words(text)
    marks = [bool(_PUNCTUATION.fullmatch(word.text)) for word in words]
    return Annotated("", "", text, [word.span for word in words], {}, punctuation=marks)


def _checked(setup: Setup, sentence: str) -> str:
    check_size(sentence)
    words = split_words(text := normalise(sentence))
    if has_slot(text):
        cause = f"a blank or listed forms. Type a plain sentence, like this: {_EXAMPLE}"
    elif not any(word.is_lexical for word in words):
        cause = f"no words. Type a sentence, like this: {_EXAMPLE}"
    elif len(words) > MOST_WORDS:
        cause = f"{len(words)} words and marks, and the limit is {MOST_WORDS}. Shorten it."
    elif any(
        is_unspaced(x.text) and (" " not in text or len(x.text) > _LONGEST_UNSPACED) for x in words
    ):
        cause = "no spaces between its words, and a tree needs words. Type a space after each."
    else:
        languages.check_script(setup.language, text)
        return text
    raise SentenceError(f"{quoted(sentence)} has {cause}")
