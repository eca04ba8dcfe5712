"""The task that a user's file holds the answers to."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from ...base.errors import DataError, quoted
from ...base.sampling import shuffled
from ...data.corpora.hebrew import Segment, Token
from ...data.treebanks.trees import Tree
from ...data.userdata import Data
from ...data.userdata.data import MOST_GROUPS
from ...training.tagging.catalogue import TASKS, Splits, Task, comment
from ...training.tagging.labels import Sentence, TokenLabels
from ...training.tagging.mentions import as_biose, labels_for

LEAST = 30  # sentences


def own_task(data: Data, left_out: dict[str, str]) -> tuple[Task, dict[str, list[str]], Splits]:
    """The task, and its ids and sentences in each split. A unit stays on one side."""
    named = {task.name: replace(task, dataset=data.dataset) for task in TASKS}
    sentences: Sequence[Sentence]
    if data.trees:
        task, sentences = named["morphology"], [_tokens(tree) for tree in data.trees]
    elif data.entities:
        sentences = [_entities(tagged) for tagged in data.entities]
        labels = labels_for(
            {token.label[2:] for sentence in sentences for token in sentence} - {""}
        )
        task = replace(named["token-ner"], labels=lambda _: TokenLabels(labels))
    else:
        column = data.label_column or ""
        cells = [
            (text, data.labels(i).get(column)) for i, text in enumerate(data.sentences().values())
        ]
        sentences = [comment(text, label) if text and label else [] for text, label in cells]
        classes = tuple(sorted({sentence[0].label for sentence in sentences if sentence}))
        task = replace(named["sentiment"], labels=lambda _: TokenLabels(classes))
        if not 2 <= len(classes) <= MOST_GROUPS:
            raise DataError(
                f"The column {column} of {quoted(data.name)} has one value, or too many. "
                f"Use 2 to {MOST_GROUPS} classes."
            )
    by_id = dict(zip(data.ids, sentences, strict=True))
    left_out |= {id_: "an empty cell" for id_, sentence in by_id.items() if not sentence}
    units = shuffled({data.units[id_] for id_ in by_id if id_ not in left_out}, str)
    if len(units) < LEAST:
        raise DataError(
            f"{quoted(data.name)} has {len(units)} different sentences or units, which is too "
            "few to train "
            f"on. Give {LEAST} or more; thousands are better."
        )
    lots = ["test"] * 2 + ["dev"] + ["train"] * 7
    split = {unit: lots[place % len(lots)] for place, unit in enumerate(units)}
    ids: dict[str, list[str]] = {name: [] for name in ("train", "dev", "test")}
    for id_ in sorted(by_id.keys() - left_out.keys()):
        ids[split[data.units[id_]]].append(id_)
    return task, ids, {name: [by_id[id_] for id_ in members] for name, members in ids.items()}


def _tokens(tree: Tree) -> Sentence:
    tokens = []
    for _, group in groupby(tree.nodes, lambda node: node.token):
        nodes = list(group)
        features = ("|".join(map("=".join, node.features.items())) for node in nodes)
        segments = (Segment(n.form or "_", n.pos, f) for n, f in zip(nodes, features, strict=True))
        tokens.append(Token(tree.surface(nodes[0]), tuple(segments)))
    return tokens if all(token.text for token in tokens) else []


def _entities(tagged: Sequence[tuple[str, str]]) -> Sentence:
    labels = as_biose([label for _, label in tagged])
    return [Token(word, label=label) for (word, _), label in zip(tagged, labels, strict=True)]
