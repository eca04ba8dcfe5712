"""Each command: a call to the API, its table, and notes on what the numbers hide."""

import inspect
import subprocess
import sys
from argparse import Namespace
from typing import Any

import pandas as pd

from .. import experiments, paths, store
from .. import rebuild as cache
from ..engine import checkpoints
from ..errors import LayerwiseError, quoted
from ..instruments import agreement as agreement_instrument
from ..instruments import analysis
from ..instruments import gender as gender_instrument
from ..instruments import head_direction as head_instrument
from ..instruments import order as order_instrument
from ..instruments import pieces as pieces_instrument
from ..instruments.reading import Seen
from ..pretraining import launch
from ..results.reading import read_results
from ..results.table import select
from .output import note, write

RESULT_FILTERS = ("model", "lang", "dataset", "protocol", "readout", "condition", "group", "metric")


def order(args: Namespace) -> None:
    answers = [order_instrument.order(sentence, **_common(args)) for sentence in args.sentences]
    for answer in answers:
        _note_unknown(answer.detection.seen)
    _write_answers(args, answers)
    note(f"Its probe is most accurate at layer {answers[0].best_layer}.")


def head_direction(args: Namespace) -> None:
    answers = [head_instrument.head_direction(s, **_common(args)) for s in args.sentences]
    _write_answers(args, answers)


def agreement(args: Namespace) -> None:
    answers = [agreement_instrument.agreement(s, **_common(args)) for s in args.sentences]
    for answer in answers:
        _note_unknown(answer.scores.seen)
        if not answer.equal_pieces:
            pieces = " | ".join(" ".join(form.pieces) for form in answer.scores.forms)
            note(f"The forms differ in pieces ({pieces}). {agreement_instrument.LENGTH_CAVEAT}")
    _write_answers(args, answers)


def gender(args: Namespace) -> None:
    options = {**_common(args), "protocol": args.protocol}
    answers = [gender_instrument.gender(sentence, **options) for sentence in args.sentences]
    for answer in answers:
        _note_unknown(answer.completions.seen)
        if answer.assumed:
            note(gender_instrument.ASSUMED.format(*map(quoted, answer.table["word"][:2])))
        if not answer.completions.layers[-1]:
            note(f"No gendered word is among the likeliest fillers of {quoted(answer.sentence)}.")
        elif not answer.equal_pieces:
            note(f"The two genders' words differ in pieces. {agreement_instrument.LENGTH_CAVEAT}")
    _write_answers(args, answers)


def pieces(args: Namespace) -> None:
    answers = [
        pieces_instrument.pieces(sentence, model=model, lang=args.lang)
        for sentence in args.sentences
        for model in args.model or [None]
    ]
    write(pd.concat([answer.table for answer in answers], ignore_index=True), args.format)


def analyse(args: Namespace) -> None:
    options = {"model": args.model, "finetune": args.finetune, "device": args.device}
    _write_answers(args, [analysis.analyse(sentence, **options) for sentence in args.sentences])


def pretrain(args: Namespace) -> None:
    accepted = inspect.signature(launch.pretrain).parameters
    given = {
        name: value for name, value in vars(args).items() if name in accepted and value is not None
    }
    write(launch.pretrain(**given), args.format)
    note(f"The model is in {args.output}. Use it with --model, or in any page's picker.")


def run(args: Namespace) -> None:
    names = ("protocol", "dataset", "scoring", "limit", "finetune", "fresh")
    result = experiments.run(
        args.experiment, **_common(args), **{n: getattr(args, n) for n in names}
    )
    write(result.table, args.format)
    for part, reasons in result.record.skipped.items():
        for reason, count in reasons.items():
            note(f"Skipped in {part}: {count} ({reason}).")
    note(f"Saved in {result.folder}")


def results(args: Namespace) -> None:
    wanted = {name: value for name in RESULT_FILTERS if (value := getattr(args, name)) is not None}
    if "model" in wanted:
        wanted["model"] = checkpoints.canonical(wanted["model"])
    table = read_results(args.experiment)
    for column, value in wanted.items():
        if select(table, **{column: value}).empty:
            found = ", ".join(sorted(set(table[column]) - {""})[:12])
            raise LayerwiseError(
                f"No result has the {column} {quoted(value)}. Use one of: {found}."
            )
        table = select(table, **{column: value})
    write(table, args.format)


def rebuild(args: Namespace) -> None:
    with store.fresh(args.fresh):
        for name, build in cache.parts(args.parts, args.device).items():
            print(name, flush=True)
            if not args.list:
                build()


def test(args: Namespace) -> int:
    if not (paths.ROOT / "tests").is_dir():
        raise LayerwiseError(
            f"There are no tests in {paths.ROOT}: they come with a checkout. "
            'Clone the repository, and run "python run.py test" there.'
        )
    return subprocess.call([sys.executable, "-m", "pytest", *args.options], cwd=paths.ROOT)


def _common(args: Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("model", "lang", "device", "precision")}


def _write_answers(args: Namespace, answers: list[Any]) -> None:
    write(pd.concat([answer.table for answer in answers], ignore_index=True), args.format)
    note(f"Model: {answers[0].model}")


def _note_unknown(seen: Seen) -> None:
    if seen.unknown:
        note(
            f"The model cannot read {quoted(' '.join(seen.unknown))}. It saw: "
            f"{' '.join(seen.pieces)}"
        )
