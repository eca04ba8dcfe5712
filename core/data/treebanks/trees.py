"""CoNLL-U, read into sentences whose tokens know where they stand in the text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import conllu
from conllu.exceptions import ParseException

from ...base.errors import DataError, first_line, quoted
from ...text.words import Span, normalise
from ..corpora import files

_COLUMNS = 10


class Node(NamedTuple):
    """A syntactic word. A surface token, such as French "du", can hold several."""

    form: str
    lemma: str
    pos: str
    features: Mapping[str, str]
    head: int | None  # an index among the sentence's nodes
    relation: str  # without its subtype
    token: int


class Tree(NamedTuple):
    id: str
    line: int
    text: str
    tokens: list[Span]
    nodes: list[Node]

    def surface(self, node: Node) -> str:
        return self.text[slice(*self.tokens[node.token])]

    def head_of(self, node: Node) -> Node | None:
        return None if node.head is None else self.nodes[node.head]

    def dependents(self) -> Mapping[int | None, list[Node]]:
        """By the index of their head. The list is empty for a word that has none."""
        found = defaultdict(list)
        for node in self.nodes:
            found[node.head].append(node)
        return found


def read(pattern: str) -> list[Tree]:
    """The pinned treebanks whose names match."""
    return [tree for name in files.find(pattern) for tree in parse(files.read_lines(name), name)]


def parse(lines: Sequence[str], name: str) -> Iterator[Tree]:
    for filled, group in groupby(enumerate(lines, 1), lambda line: bool(line[1].strip())):
        numbers, block = zip(*group, strict=True)
        rows = {n: line for n, line in zip(numbers, block, strict=True) if line[:1] != "#"}
        if not filled or not rows:
            continue
        for number, line in rows.items():
            if (count := line.strip().count("\t") + 1) != _COLUMNS:
                raise DataError(
                    f"Line {number} of {quoted(name)} has {count} columns, and CoNLL-U has "
                    f"{_COLUMNS} with tabs between them. Mend that line: {quoted(line, 40)}"
                )
        try:
            yield _tree(conllu.parse("\n".join(line.strip() for line in block))[0], numbers[0])
        except (ParseException, ValueError) as error:
            raise DataError(
                f"The sentence at line {numbers[0]} of {quoted(name)} is not valid CoNLL-U "
                f"({first_line(error)}). Mend or remove it."
            ) from error


def _tree(sentence: Any, line: int) -> Tree:
    surface: list[Any] = []
    nodes: list[Node] = []
    covered = 0
    words = [row for row in sentence if isinstance(row["id"], int)]
    if [row["id"] for row in words] != list(range(1, len(words) + 1)):
        raise ValueError("its words are not numbered 1, 2, 3: an empty line may be missing")
    for row in sentence:
        number = row["id"]
        if isinstance(number, int):
            if number > covered:
                surface.append(row)
            if not 0 <= (head := row["head"] or 0) <= len(words):
                raise ValueError(f"word {number} has the head {head}")
            form, lemma = (normalise(row[column]) for column in ("form", "lemma"))
            syntax = head - 1 if head else None, row["deprel"].partition(":")[0]
            features = {name: value for name, value in (row["feats"] or {}).items() if value}
            nodes.append(Node(form, lemma, row["upos"], features, *syntax, len(surface) - 1))
        elif number and number[1] == "-":
            surface.append(row)
            covered = number[2]
    forms = [normalise(row["form"]) for row in surface]
    text = normalise(sentence.metadata.get("text") or "")
    if (spans := _spans(text, forms)) is None:
        spaces = ("" if (row["misc"] or {}).get("SpaceAfter") == "No" else " " for row in surface)
        text = " ".join("".join(map(str.__add__, forms, spaces)).split())
        spans = _spans(text, forms) or []
    return Tree(sentence.metadata.get("sent_id") or "", line, text, spans, nodes)


def _spans(text: str, forms: list[str]) -> list[Span] | None:
    """Where each form stands, provided that the text spells them all in turn."""
    spans = [(0, 0)]
    for form in forms:
        if (start := text.find(form, spans[-1][1])) < 0:
            return None
        spans.append((start, start + len(form)))
    return spans[1:]
