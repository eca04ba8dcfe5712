"""Training and testing a tagger for each task."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import msgspec
import numpy as np
from torch import Tensor

from ...base import store
from ...base.errors import DataError, ModelError, NoDataError, SentenceError, quoted
from ...base.sampling import shuffled
from ...data.corpora import hebrew
from ...data.corpora.hebrew import Token
from ...data.userdata import Data
from ...engine.precision import arithmetic
from ...engine.setup import Setup
from ...readouts.probes import words
from ...results.measurement import Measurement
from ...results.record import Request
from ...results.table import Scores
from ...training import saved_epochs
from ...training.tagging import catalogue, finetuning, heads
from ...training.tagging.catalogue import TASKS, TYPED, Splits, Task
from ...training.tagging.heads import Input
from . import frozen, trained
from .breakdown import by_sentence, task_scores
from .own_data import own_task

_ById = Mapping[str, Mapping[str, Sequence[Token]]]  # by split, and then by sentence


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
            s: words.vectors(network, usable, f"Reading the {s} set")
            for s, usable in self.inputs.items()
        }


def measure(request: Request, setup: Setup, own: Data | None) -> Measurement:
    if request.finetune and setup.load().network.is_causal:
        raise ModelError(
            f"Model {quoted(setup.model)} is causal, and fine-tuning here is the second paper's "
            "recipe for masked models. Leave out --finetune, to read its frozen layers."
        )
    with saved_epochs.lock(request) if request.finetune else nullcontext():
        return _measure(request, setup, own)


def _measure(request: Request, setup: Setup, own: Data | None) -> Measurement:
    result = Measurement()
    data = None
    for task, ids, whole in [own_task(own, result.left_out)] if own else _papers_tasks(setup):
        chosen = _within_limit(ids, whole, request)
        test_ids, gold, inputs = _usable(setup, task, chosen, result.left_out)
        # Of the paper's data only the test set's count, but a user must hear of every row.
        counted = result.left_out.keys() & (own.ids if own else ids["test"])
        skipped = Counter(result.left_out[id_] for id_ in counted)
        result.skipped[f"{task.dataset} ({task.name})"] = skipped
        if not all(gold.values()):
            return Measurement(skipped=result.skipped)
        if data is None or data.inputs != inputs:  # the vectors take gigabytes: one set at a time
            data = _Data(setup, inputs)
        result.settings |= (settings := _settings(task, request.finetune))
        key = store.key("task", task.name, setup.identity(), settings, gold)
        if request.finetune:
            result.checkpoints.append(key[:16])
            outcome, weights = _fine_tuned(task, data, gold, saved_epochs.folder(key[:16]))
            result.facts[f"best epoch/{task.name}"] = outcome.chosen
        else:
            outcome, weights = _remembered(key, partial(_frozen, task, data, gold))
            result.best_layers |= dict.fromkeys((*task.metrics, task.name), outcome.chosen)
        result.weights |= weights if task.name in TYPED and not own else {}
        readout, layer = (
            ("finetuned", setup.load().network.depth) if request.finetune else ("frozen", 0)
        )
        about = Scores(
            task.dataset,
            readout,
            "",
            "",
            test_ids,
            [],
            np.empty(0),
            skipped.total(),
        )
        pieces = [one.pieces for one in inputs["test"]]
        scores = list(
            task_scores(task, gold, pieces, outcome.predicted, replace(about, first_layer=layer))
        )
        result.scores += scores
        result.items += [by_sentence(part, test_ids) for part in scores if part.condition == "all"]
        if task.name == "sentiment":
            classes = Counter(sentence[0].label for sentence in gold["test"])
            result.facts["majority class"] = round(max(classes.values()) / classes.total(), 4)
    return result


def _papers_tasks(setup: Setup) -> Iterator[tuple[Task, dict[str, list[str]], Splits]]:
    if setup.language.code != "he":
        raise NoDataError(
            f"The tasks have no data in {setup.language.name}. Use the language he, or give them "
            "your own with --data."
        )
    treebank = hebrew.treebank()
    for task in TASKS:
        gold = catalogue.gold(task, treebank)
        ids = {
            s: [f"{task.inputs}.{s}.{n}" for n in range(len(sentences))]
            for s, sentences in gold.items()
        }
        yield task, ids, gold


def _settings(task: Task, finetune: bool) -> dict[str, int | float | str]:
    training: dict[str, int | float | str]
    if finetune:
        training = {
            "batch size": finetuning.BATCH,
            "learning rate of the head": finetuning.HEAD_LEARNING_RATE,
            f"{task.name} learning rate": task.learning_rate,
            f"{task.name} epochs": task.epochs,
        }
    else:
        training = {
            "batch size": frozen.BATCH,
            "learning rate": frozen.LEARNING_RATE,
            "epochs": frozen.EPOCHS,
        }
    return {"words of a comment": catalogue.COMMENT_WORDS, **training}


def _within_limit(ids: Mapping[str, list[str]], gold: Splits, request: Request) -> _ById:
    chosen = {
        split: {
            ids[split][index]: sentences[index]
            for index in sorted(shuffled(range(len(sentences)), lambda i: i)[: request.limit])
        }
        for split, sentences in gold.items()
    }
    count = sum(len(sentence) for part in chosen.values() for sentence in part.values())
    if count > words.MOST_WORDS and not request.finetune:
        raise DataError(
            f"{quoted(request.data)} has {count:,} words, and the limit is {words.MOST_WORDS:,}, "
            "as each is held at every layer. Use a part of it, as with --limit 5000."
        )
    return chosen


def _usable(
    setup: Setup, task: Task, chosen: _ById, left_out: dict[str, str]
) -> tuple[list[str], Splits, dict[str, list[Input]]]:
    """The sentences that the model can take, with the test set's ids first and the inputs last."""
    vocabulary = setup.load().vocabulary
    inputs: dict[str, dict[str, Input]] = {split: {} for split in chosen}
    for split, sentences in chosen.items():
        for id_, sentence in sentences.items():
            try:
                inputs[split][id_] = heads.encode(vocabulary, sentence, task.inputs == "comments")
            except SentenceError as error:
                left_out[id_] = error.reason
    gold = {split: [chosen[split][id_] for id_ in usable] for split, usable in inputs.items()}
    return (
        list(inputs["test"]),
        gold,
        {split: list(usable.values()) for split, usable in inputs.items()},
    )


def _frozen(task: Task, data: _Data, gold: Splits) -> tuple[_Outcome, store.Arrays]:
    labels, vectors = task.labels(gold["train"]), data.vectors
    device = data.setup.load().network.device
    dtype = arithmetic(data.setup.precision, device).dtype
    by_layer = frozen.train(task.name, labels, gold["train"], vectors["train"], device, dtype)

    def predictions(split: str) -> list[list[list[Token]]]:
        open_labels = heads.allowed(labels, gold[split])
        return [
            heads.predict(labels, gold[split], words.outputs(head, layer), open_labels)
            for head, layer in zip(by_layer, vectors[split], strict=True)
        ]

    best = int(
        np.argmax([heads.main_score(task, gold["dev"], tagged) for tagged in predictions("dev")])
    )
    return _Outcome(predictions("test"), best), trained.to_arrays(
        task.name, labels, {"head": by_layer[best]}
    )


def _fine_tuned(
    task: Task, data: _Data, gold: Splits, folder: Path
) -> tuple[_Outcome, store.Arrays]:
    model, labels = data.setup.load(), task.labels(gold["train"])
    device = model.network.device
    tagger = finetuning.Tagger(
        model.checkpoint.folder, labels, device, arithmetic(data.setup.precision, device).dtype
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
