"""The commands and their options."""

import argparse
from collections.abc import Callable, Sequence
from typing import NoReturn

from ..errors import LayerwiseError
from ..options import PRECISIONS, PROTOCOLS
from ..pretraining.recipe import SIZES
from ..results.record import EXPERIMENTS, SCORINGS
from . import commands, serve
from .output import FORMATS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LayerwiseError(f'{message}. See "{self.prog} --help".')


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="layerwise",
        description="See what BERT-style models know about language, layer by layer. "
        "With no command, opens the app.",
    )
    parser.add_argument("--port", type=int, help="the app's port (default: 8501 or the next free)")
    parser.add_argument(
        "--no-browser", action="store_true", help="start the app without opening it"
    )
    _add_device(parser, default=None)
    parser.set_defaults(command=serve.serve)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, action: Callable[..., object], summary: str) -> argparse.ArgumentParser:
        sub = subparsers.add_parser(name, help=summary, description=summary)
        sub.set_defaults(command=action)
        return sub

    for name, action, summary, lang in (
        ("order", commands.order, "how likely each layer finds two words swapped", "en"),
        ("head-direction", commands.head_direction, "score each verb-noun swap by layer", "ru"),
        ("agreement", commands.agreement, 'compare forms: "The keys [are|is] here."', "en"),
        ("gender", commands.gender, 'complete a blank: "The cook said that ___ left."', "en"),
    ):
        sub = command(name, action, summary)
        sub.add_argument("sentences", nargs="+", metavar="SENTENCE")
        _add_common(sub, lang, with_protocol=name == "gender")

    sub = command("pieces", commands.pieces, "how a vocabulary cuts each word; loads no weights")
    sub.add_argument("sentences", nargs="+", metavar="SENTENCE")
    _add_common(sub, "en", with_protocol=False, several_models=True)

    sub = command("analyse", commands.analyse, "a Hebrew sentence's segments, tags and entities")
    sub.add_argument("sentences", nargs="+", metavar="SENTENCE")
    sub.add_argument("--model", help="one that has a run of tasks (default: XLM-R)")
    sub.add_argument("--finetune", action="store_true", help="use your fine-tuned run of it")
    _add_device(sub)
    _add_format(sub)

    sub = command("run", commands.run, "run an experiment over a corpus, and keep the result")
    sub.add_argument("experiment", choices=EXPERIMENTS)
    _add_common(sub, None, with_protocol=True)
    sub.add_argument("--finetune", action="store_true", help="for tasks: train the whole model")
    sub.add_argument("--dataset", help="for agreement: gulordava (default), blimp or rublimp")
    sub.add_argument("--scoring", choices=SCORINGS, default="form", help="for agreement")
    sub.add_argument("--limit", type=int, metavar="N", help="use N items, sentences or professions")
    sub.add_argument("--fresh", action="store_true", help="read no cache and no checkpoint")

    sub = command("results", commands.results, "print shipped results, your own and the paper's")
    sub.add_argument("experiment", nargs="?", choices=EXPERIMENTS)
    for column in commands.RESULT_FILTERS:
        sub.add_argument(f"--{column}", help=f"only this {column}")
    _add_format(sub)

    _add_pretraining(
        command("pretrain", commands.pretrain, "train a vocabulary and a BERT on text")
    )

    sub = command("rebuild", commands.rebuild, "compute the shipped cache/ again")
    sub.add_argument("parts", nargs="*", metavar="PART", help="the start of a part's name")
    sub.add_argument("--list", action="store_true", help="name the parts, and build nothing")
    sub.add_argument("--fresh", action="store_true", help="read no cache and no checkpoint")
    _add_device(sub)

    command("test", commands.test, "run the tests of a checkout; other arguments go to pytest")
    if argv[:1] == ["test"]:
        return argparse.Namespace(command=commands.test, options=argv[1:])
    return parser.parse_args(argv)


def _add_pretraining(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("texts", nargs="+", metavar="TEXT", help="UTF-8, a sentence a line")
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
    parser.add_argument("--precision", choices=PRECISIONS, default="exact")
    _add_device(parser)
    _add_format(parser)


def _add_common(
    parser: argparse.ArgumentParser,
    lang: str | None,
    with_protocol: bool,
    several_models: bool = False,
) -> None:
    parser.add_argument(
        "--model",
        action="append" if several_models else "store",
        help="a hub id or a folder (default: the language's)"
        + "; repeat it to compare" * several_models,
    )
    own = lang or "en; ru for head-direction; he for splits and tasks"
    parser.add_argument("--lang", default=lang, help=f"an ISO 639-1 code (default: {own})")
    if with_protocol:
        parser.add_argument("--protocol", choices=PROTOCOLS, default="default")
    parser.add_argument("--precision", choices=PRECISIONS, default="exact")
    _add_device(parser)
    _add_format(parser)


def _add_device(parser: argparse.ArgumentParser, default: str | None = argparse.SUPPRESS) -> None:
    parser.add_argument(
        "--device", default=default, help="cuda, mps or cpu (default: the best here)"
    )


def _add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="table")
