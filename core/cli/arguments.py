"""The commands and their options."""

import argparse
import inspect
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from .. import agreement, analyse, gender, head_direction, order, pieces, surprisal, trace
from .. import parse as parse_sentence
from ..base.choices import PRECISIONS
from ..base.commands import PROGRAM, flag
from ..base.errors import LayerwiseError
from ..data.userdata.layout import ROLES
from ..experiments.shared.options import LENS, PROTOCOL, SCORING
from ..experiments.surprisal import WORD_BOUNDARIES
from ..results.declaration import all_options, experiments
from ..results.study import FIGURES
from ..results.table import CURVE
from ..results.trash import DAYS
from ..training.pretraining.recipe import SIZES
from ..workflows.requests import describe_option
from . import maps, runs, sentences, serve, studies, upkeep
from .output import FORMATS

Command = Callable[..., ArgumentParser]  # from its function, its summary and any other name
_MODEL = "a hub id or a folder (default: the language's)"
_RUN = f'a name that "{PROGRAM} runs" lists, or its last eight characters'
_WITHOUT_A_TABLE = (
    runs.report, runs.delete, runs.restore, studies.figure, upkeep.rebuild, upkeep.test,
)  # fmt: skip
_INSTRUMENTS: dict[Callable[..., Any], str] = {
    surprisal: "how unexpected each word is, at each layer",
    parse_sentence: "each word's part of speech and head, at each layer",
    order: "how likely each layer finds two words swapped",
    head_direction: "score each verb-noun swap by layer",
    agreement: 'compare forms: "The keys [are|is] here."',
    gender: 'complete a blank: "The cook said that ___ left."',
    trace: "which word's states carry the agreement, at each layer",
    pieces: "how a vocabulary cuts each word; loads no weights",
    analyse: "a Hebrew sentence's segments, tags and entities",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LayerwiseError(f'{message}. See "{self.prog} --help".')


def parse(argv: Sequence[str]) -> argparse.Namespace:
    if argv[:1] == ["test"]:
        return argparse.Namespace(command=upkeep.test, options=argv[1:])
    parser = _Parser(
        prog=PROGRAM,
        description="See what language models know about language, layer by layer. "
        "With no command, opens the app.",
    )
    _app_options(parser)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(action: Callable[..., object], summary: str, name: str = "") -> ArgumentParser:
        name = (name or action.__name__).replace("_", "-")
        sub = subparsers.add_parser(name, help=summary, description=summary)
        sub.set_defaults(command=action)
        if action not in _WITHOUT_A_TABLE:
            sub.add_argument("--format", choices=FORMATS, default="table")
        return sub

    for add in (_sentence_commands, _making_runs, _reading_runs, _studies, _maps, _upkeep_commands):
        add(command)
    arguments = parser.parse_args(argv)
    if getattr(arguments, "format", None) == "xlsx" and sys.stdout.isatty():
        raise LayerwiseError('A terminal cannot show xlsx. End the command with "> table.xlsx".')
    return arguments


def _app_options(parser: ArgumentParser) -> None:
    parser.set_defaults(command=serve.serve)
    parser.add_argument("--port", type=int, help="the app's port (default: 8501 or the next free)")
    parser.add_argument("--no-browser", action="store_true", help="do not open the app's page")
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on; 0.0.0.0 serves others"
    )
    for option, value, summary in (
        ("model", "MODEL", "a model that visitors may use (default: the shipped results' five)"),
        ("host", "NAME", "a name that visitors reach the app by (default with --host: any)"),
    ):
        parser.add_argument(
            f"--allow-{option}", action="append", default=[], metavar=value, help=summary
        )
    _device(parser, default=None)


def _sentence_commands(command: Command) -> None:
    for instrument, summary in _INSTRUMENTS.items():
        sub = command(partial(sentences.ask, instrument), summary, instrument.__name__)
        accepted = inspect.signature(instrument).parameters
        if "contrast" in accepted:
            sub.add_argument(
                "sentences", nargs=1, metavar="SENTENCE", help='"The keys [are|is] here."'
            )
            sub.add_argument("contrast", nargs="?", metavar="CONTRAST", help="default: proposed")
        else:
            sub.add_argument("sentences", nargs="+", metavar="SENTENCE")
        sub.add_argument("--model", action="append", help=f"{_MODEL}; repeat it to compare")
        if "lang" in accepted:
            lang = accepted["lang"].default
            sub.add_argument(
                "--lang", default=lang, help=f"an ISO 639-1 code (default: {lang or 'en'})"
            )
        if instrument is parse_sentence:
            sub.add_argument("--run", help=f"use the probes of your run of syntax: {_RUN}")
        if "finetune" in accepted:
            sub.add_argument("--finetune", action="store_true", help="use your fine-tuned run")
        if "word_boundaries" in accepted:
            sub.add_argument("--word-boundaries", action="store_true", help=WORD_BOUNDARIES.help)
        for option in (x for x in (PROTOCOL, LENS, SCORING) if x.name in accepted):
            sub.add_argument(
                flag(option.name), choices=option.choices, default=option.default, help=option.help
            )
        _computing(sub)


def _run_language() -> str:
    others = (f"; {x.language} for {x.name}" for x in experiments().values() if x.language != "en")
    return f"an ISO 639-1 code (default: en{''.join(others)})"


def _by(
    parser: ArgumentParser,
    summary: str = "break one run's curve down by these columns of its items",
) -> None:
    parser.add_argument(
        "--by", action="extend", nargs="+", default=[], metavar="COLUMN", help=summary
    )


def _layout(parser: ArgumentParser) -> None:
    roles = "; ".join(f"{role}: {meaning}" for role, meaning in ROLES.items())
    parser.add_argument(
        "--column",
        action="extend",
        nargs="+",
        dest="columns",
        metavar="ROLE=NAME",
        help=f"which column of the file is which; the others are guessed. {roles}",
    )
    summary = "the labels of the grammatical rows; or first or second, of every two rows"
    parser.add_argument("--good", action="extend", nargs="+", metavar="LABEL", help=summary)
    summary = "the position of a sentence's first word, in your column of positions"
    parser.add_argument("--count-from", type=int, choices=(0, 1), help=summary)


def _making_runs(command: Command) -> None:
    run = command(runs.run, "run an experiment over a corpus or your file, and keep the result")
    run.add_argument("experiment", choices=experiments())
    run.add_argument("--model", help=_MODEL)
    run.add_argument("--lang", help=_run_language())
    run.add_argument("--data", metavar="FILE", help="text, CSV, TSV, xlsx, JSON, CoNLL-U or BMES")
    run.add_argument("--sheet", help="of a workbook, or all (default: the first that has a header)")
    _layout(run)
    run.add_argument(
        "--keep-lang", action="store_true", help="run a file that seems to be in another language"
    )
    _by(run)
    run.add_argument("--items", action="store_true", help="print a row for each item and layer")

    sweep = command(runs.sweep, "run experiments for several models and languages")
    sweep.add_argument("experiments", nargs="+", choices=experiments())
    for option, summary in (("--model", _MODEL), ("--lang", _run_language())):
        sweep.add_argument(option, action="extend", nargs="+", default=[], help=summary)
    _scheduler(sweep)

    for sub in (run, sweep):
        for name, (first, *_) in all_options().items():
            kind = "store" if first.choices else "store_true"
            sub.add_argument(flag(name), action=kind, default=None, help=describe_option(name))
        sub.add_argument(
            "--limit",
            type=int,
            metavar="N",
            help="use N items or professions; for grammar, N of each paradigm",
        )
        sub.add_argument("--fresh", action="store_true", help="read no cache and no checkpoint")
        _computing(sub)


def _reading_runs(command: Command) -> None:
    sub = command(runs.results, "print shipped results, your own and the papers'")
    sub.add_argument("experiment", nargs="?", choices=experiments())
    sub.add_argument("--run", help=f"only this run: {_RUN}")
    _by(sub)
    for column in runs.RESULT_FILTERS:
        sub.add_argument(f"--{column}", help=f"only this {column}")

    sub = command(runs.runs, "list the shipped runs and your own")
    sub.add_argument("experiment", nargs="?", choices=experiments())
    sub.add_argument("--own", action="store_true", help="only your own")
    sub.add_argument("--deleted", action="store_true", help="only those that can be restored")

    sub = command(runs.items, "print a run's row for each item and layer")
    sub.add_argument("run", metavar="RUN", help=_RUN)
    sub.add_argument("--skipped", action="store_true", help="print the rows that were skipped")

    sub = command(runs.compare, "the paired difference of two runs, by layer")
    for name in ("first", "second"):
        sub.add_argument(name, metavar="RUN", help=_RUN)
    for column in CURVE:
        sub.add_argument(f"--{column}", help="of the first run's curve (default: its main one's)")
        sub.add_argument(f"--other-{column}", help="of the second's (default: the same)")

    sub = command(runs.report, "write a run as one HTML file, with its method and provenance")
    sub.add_argument("run", metavar="RUN", help=_RUN)
    sub.add_argument("--output", metavar="FILE", help="default: standard output")

    sub = command(runs.delete, f"delete runs of your own; they can be restored for {DAYS} days")
    sub.add_argument("runs", nargs="+", metavar="RUN", help=_RUN)
    sub.add_argument("--for-good", action="store_true", help="keep nothing to restore")

    sub = command(runs.restore, "bring back deleted runs")
    sub.add_argument("runs", nargs="+", metavar="RUN", help=f'as "{PROGRAM} runs --deleted" lists')


def _studies(command: Command) -> None:
    effects = command(studies.effects, "each main effect and interaction, by layer")
    figure = command(studies.figure, "write a figure for a paper, and print its caption and method")
    for sub in (effects, figure):
        sub.add_argument("runs", nargs="+", metavar="RUN", help=_RUN)
        _by(sub, "up to three factors (default: your columns that look like them)")
        sub.add_argument("--region", help="of a surprisal run (default: the critical one)")
        for column in CURVE:
            sub.add_argument(f"--{column}", help="of the curve (default: the main one's)")
    figure.add_argument("--kind", choices=FIGURES, default="effects")
    figure.add_argument("--layer", type=int, help="for --kind regions (default: the last)")
    figure.add_argument("--output", required=True, metavar="FILE", help="a .pdf, .svg or .png")


def _maps(command: Command) -> None:
    sub = command(maps.grammar_map, "the layer at which each phenomenon of a run is acquired")
    sub.add_argument("run", metavar="RUN", help=f"of the experiment grammar: {_RUN}")
    sub.add_argument("--phenomenon", help="give this one's paradigms")
    sub.add_argument("--readout", choices=LENS.choices, help="default: the run's own lens")
    sub.add_argument("--equal-length", action="store_true", help="only pairs of equal length")

    sub = command(
        maps.learnt_layers, "the layer at which a run's probes learn each label and the tree"
    )
    sub.add_argument("run", metavar="RUN", help=f"of the experiment syntax: {_RUN}")


def _upkeep_commands(command: Command) -> None:
    sub = command(upkeep.fetch, "download the models and corpora, to work offline afterwards")
    sub.add_argument("--model", action="append", help="default: the shipped results' five")

    _pretraining(command(upkeep.pretrain, "train a vocabulary and a BERT on text"))

    sub = command(upkeep.rebuild, "compute the shipped cache/ again")
    sub.add_argument("parts", nargs="*", metavar="PART", help="the start of a part's name")
    sub.add_argument("--list", action="store_true", help="name the parts, and build nothing")
    sub.add_argument("--fresh", action="store_true", help="read no cache and no checkpoint")
    _scheduler(sub)
    _device(sub)

    command(upkeep.test, "run the tests of a checkout; other arguments go to pytest")


def _pretraining(parser: ArgumentParser) -> None:
    parser.add_argument("texts", nargs="+", metavar="TEXT", help="a sentence on each line")
    parser.add_argument(
        "--output", default="pretrained", metavar="FOLDER", help="default: pretrained"
    )
    parser.add_argument("--size", choices=SIZES, default="base")
    for option, summary in {
        "vocab-size": "default: 128000",
        "steps": "default: the paper's for the size",
        "batch-size": "sequences a step (default: the paper's for the size)",
        "max-length": "pieces a sequence (default: 512)",
        "layers": "default: 6 for small, 12 for base",
        "width": "default: 512 for small, 768 for base",
        "micro-batch": "sequences in a device's memory at once (default: 16)",
        "checkpoint-every": "steps (default: 100)",
        "processes": "default: one a GPU",
    }.items():
        parser.add_argument(f"--{option}", type=int, metavar="N", help=summary)
    parser.add_argument("--learning-rate", type=float, metavar="RATE", help="default: 6e-3")
    _computing(parser)


def _scheduler(parser: ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler (default: none)")


def _computing(parser: ArgumentParser) -> None:
    parser.add_argument("--precision", choices=PRECISIONS, default="exact")
    _device(parser)


def _device(parser: ArgumentParser, default: str | None = argparse.SUPPRESS) -> None:
    parser.add_argument(
        "--device", default=default, help="cuda, mps or cpu (default: the best here)"
    )
