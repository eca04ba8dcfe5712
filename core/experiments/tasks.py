"""The Hebrew tasks (Gueta et al., section 3), on each frozen layer or by fine-tuning."""

import shutil
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
from torch import Tensor

from .. import paths, store
from ..corpora import hebrew
from ..corpora.hebrew import Token
from ..engine import models
from ..errors import LayerwiseError, SentenceError
from ..options import Setup
from ..results.record import Request
from ..results.table import Scores
from ..sampling import shuffled
from ..tasks import catalogue, finetuning, frozen, heads, trained
from ..tasks.breakdown import task_scores
from ..tasks.catalogue import TASKS, TYPED, Splits, Task
from ..tasks.heads import Input
from .base import Measurement


@dataclass(frozen=True)
class _Outcome:
    predicted: list[list[list[Token]]]  # [layer, test sentence, token]
    chosen: int  # the best layer, or the best epoch


@dataclass
class _Data:
    """One kind of input, as the model reads it."""

    setup: Setup
    inputs: Mapping[str, Sequence[Input]]

    @cached_property
    def vectors(self) -> dict[str, Tensor]:
        network = self.setup.load().network
        return {
            s: frozen.vectors(network, its, f"Reading the {s} set")
            for s, its in self.inputs.items()
        }


def measure(request: Request, setup: Setup) -> Measurement:
    if setup.language.code != "he":
        raise LayerwiseError(
            f"The tasks have no data in {setup.language.name}. Use the language he."
        )
    treebank = hebrew.treebank()
    result = Measurement(settings=_settings(request.finetune))
    data, checkpoints = None, []
    for task in TASKS:
        gold, inputs, skipped = _usable(setup, catalogue.gold(task, treebank), request.limit)
        result.skipped[f"{task.dataset} ({task.name})"] = skipped
        if not all(gold.values()):
            return Measurement(skipped=result.skipped)
        if data is None or data.inputs != inputs:  # the vectors take gigabytes: one set at a time
            data = _Data(setup, inputs)
        key = store.key("task", task.name, task.epochs, setup.identity(), result.settings, gold)
        if request.finetune:
            checkpoints.append(paths.user_cache() / "checkpoints" / key[:16])
            outcome, weights = _fine_tuned(task, data, gold, checkpoints[-1])
            result.facts[f"best epoch/{task.name}"] = outcome.chosen
        else:
            outcome, weights = _remembered(key, lambda: _frozen(task, data, gold))  # noqa: B023
            result.best_layers |= dict.fromkeys((*task.metrics, task.name), outcome.chosen)
        result.weights |= weights if task.name in TYPED else {}
        readout, layer = (
            ("finetuned", setup.load().network.depth) if request.finetune else ("frozen", 0)
        )
        about = Scores(
            task.dataset, readout, "", "", [], [], np.empty(0), skipped.total(), first_layer=layer
        )
        pieces = [one.pieces for one in inputs["test"]]
        result.scores += task_scores(task, gold, pieces, outcome.predicted, about)
    classes = Counter(sentence[0].label for sentence in gold["test"])
    result.facts["majority class"] = round(max(classes.values()) / classes.total(), 4)
    for folder in checkpoints:
        shutil.rmtree(folder)
    return result


def _settings(finetune: bool) -> dict[str, int | float | str]:
    way = finetuning if finetune else frozen
    epochs = (
        {f"{task.name} epochs": task.epochs for task in TASKS}
        if finetune
        else {"epochs": frozen.EPOCHS}
    )
    return {
        "batch size": way.BATCH,
        "learning rate": way.LEARNING_RATE,
        "words of a comment": catalogue.COMMENT_WORDS,
        **epochs,
    }


def _usable(
    setup: Setup, gold: Splits, limit: int | None
) -> tuple[Splits, dict[str, list[Input]], Counter[str]]:
    """The sentences that the model can take, their inputs, and the test set's skip counts."""
    vocabulary = setup.load().vocabulary
    kept: dict[str, list[Sequence[Token]]] = {split: [] for split in gold}
    inputs: dict[str, list[Input]] = {split: [] for split in gold}
    skipped: Counter[str] = Counter()
    for split, sentences in gold.items():
        for index in sorted(shuffled(range(len(sentences)), lambda index: index)[:limit]):
            try:
                inputs[split].append(heads.encode(vocabulary, sentences[index]))
                kept[split].append(sentences[index])
            except SentenceError as error:
                skipped[error.reason] += split == "test"
    return kept, inputs, skipped


def _frozen(task: Task, data: _Data, gold: Splits) -> tuple[_Outcome, store.Arrays]:
    labels, vectors = task.labels(gold["train"]), data.vectors
    dtype = models.compute_dtype(data.setup.precision, vectors["train"].device)
    by_layer = frozen.train(task.name, labels, gold["train"], vectors["train"], dtype)

    def predictions(split: str) -> list[list[list[Token]]]:
        open_labels = heads.allowed(labels, gold[split])
        return [
            heads.predict(labels, gold[split], frozen.scores(head, its), open_labels)
            for head, its in zip(by_layer, vectors[split], strict=True)
        ]

    best = int(np.argmax([heads.merit(task, gold["dev"], its) for its in predictions("dev")]))
    return _Outcome(predictions("test"), best), trained.to_arrays(
        task.name, labels, {"head": by_layer[best]}
    )


def _fine_tuned(
    task: Task, data: _Data, gold: Splits, folder: Path
) -> tuple[_Outcome, store.Arrays]:
    model, labels = data.setup.load(), task.labels(gold["train"])
    device = model.network.device
    tagger = finetuning.Tagger(
        model.checkpoint.folder, labels, device, models.compute_dtype(data.setup.precision, device)
    )
    epoch = finetuning.train(task, tagger, gold, data.inputs, folder)
    outcome = _Outcome([tagger.predict(gold["test"], data.inputs["test"])], epoch)
    return outcome, trained.to_arrays(task.name, labels, tagger.state_dict())


def _remembered(
    key: str, compute: Callable[[], tuple[_Outcome, store.Arrays]]
) -> tuple[_Outcome, store.Arrays]:
    if (stored := store.read_arrays(key)) is not None:
        weights = dict(stored)
        return msgspec.json.decode(weights.pop("outcome").tobytes(), type=_Outcome), weights
    outcome, computed = compute()
    store.write_arrays(
        key, {**computed, "outcome": np.frombuffer(msgspec.json.encode(outcome), np.uint8)}
    )
    return outcome, computed
