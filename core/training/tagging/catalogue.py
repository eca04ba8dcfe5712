"""The tasks of the paper's Table 2. Each has a model of its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from ...data.corpora import hebrew
from ...data.corpora.hebrew import Token
from . import metrics
from .labels import Labels, SegmentLabels, Sentence, TokenLabels
from .mentions import LABELS

COMMENT_WORDS = 100  # a longer comment is cut here
Splits = Mapping[str, Sequence[Sentence]]


@dataclass(frozen=True)
class Task:
    name: str
    dataset: str
    inputs: str  # tasks with the same inputs read the same vectors
    labels: Callable[[Sequence[Sentence]], Labels]  # from the training sentences
    metrics: Mapping[str, metrics.Metric]  # the last one chooses a layer or an epoch
    epochs: int  # of fine-tuning
    learning_rate: float = 1e-4  # likewise, for all but the head


TASKS = (
    Task(
        "morphology",
        "htb",
        "words",
        partial(SegmentLabels.learn, tagged=True),
        {
            "seg_f1": metrics.segments,
            "feats_f1": metrics.features,
            "pos_f1": metrics.parts_of_speech,
        },
        epochs=5,
    ),
    Task(
        "joint",
        "htb",
        "words",
        partial(SegmentLabels.learn, tagged=False),
        {"joint_seg_f1": metrics.segments, "joint_ner_f1": metrics.nemo},
        epochs=5,
    ),
    Task(
        "token-ner",
        "htb",
        "words",
        lambda _: TokenLabels(LABELS),
        {"token_ner_f1": metrics.nemo},
        epochs=8,
        learning_rate=5e-5,
    ),
    Task(
        "segment-ner",
        "htb",
        "segments",
        lambda _: TokenLabels(LABELS),
        {"segment_ner_f1": metrics.nemo},
        epochs=4,
    ),
    Task(
        "sentiment",
        "facebook",
        "comments",
        lambda _: TokenLabels(("positive", "negative", "neutral")),
        {"sentiment_accuracy": metrics.accuracy},
        epochs=1,
    ),
)
TYPED = ("morphology", "token-ner")  # what a typed sentence is analysed with


def comment(text: str, label: str) -> Sentence:
    """A whole text as one token."""
    return [Token(" ".join(text.split()[:COMMENT_WORDS]), label=label)]


def gold(task: Task, treebank: Splits) -> Splits:
    """The task's sentences in each split, with only the answers that it predicts."""
    if task.inputs == "comments":
        return {split: [comment(*c) for c in hebrew.comments(split)] for split in hebrew.SPLITS}

    def converted(sentence: Sentence) -> Sentence:
        if task.inputs == "segments":
            return [Token(s.form, label=s.entity) for token in sentence for s in token.segments]
        if task.name == "token-ner":
            return [token._replace(segments=()) for token in sentence]
        return sentence

    return {split: list(map(converted, sentences)) for split, sentences in treebank.items()}
