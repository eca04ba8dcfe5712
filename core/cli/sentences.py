"""The commands that take sentences: a call to the API, its table, and its findings as notes."""

import inspect
from argparse import Namespace
from collections.abc import Callable
from typing import Any

from ..experiments.shared.typed import Answers, findings, notes
from .output import note, write


def ask(instrument: Callable[..., Answers[Any]], args: Namespace) -> None:
    accepted = inspect.signature(instrument).parameters
    options = {name: value for name, value in vars(args).items() if name in accepted}
    models = args.model or [None]
    by_model = [instrument(args.sentences, **options | {"model": model}) for model in models]
    answers = Answers(answer for each in zip(*by_model, strict=True) for answer in each)
    write(answers.table, args.format)
    for line in (*findings(answers), *answers[0].differences(answers), *notes(answers)):
        note(line)
