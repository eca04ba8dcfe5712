"""The commands that take runs to their effects, and to a figure."""

from argparse import Namespace

from ..base.errors import LayerwiseError
from ..figures.plate import Plate
from ..results.study import Study, study
from ..results.table import CURVE
from .output import note, write


def effects(args: Namespace) -> None:
    made = _study(args)
    write(made.table, args.format)
    _say(made.effects())


def figure(args: Namespace) -> None:
    if args.layer is not None and args.kind != "regions":
        raise LayerwiseError(f"--kind {args.kind} draws every layer. Leave out --layer.")
    made = _study(args)
    plate = made.regions(args.layer) if args.kind == "regions" else made.figures[args.kind]()
    plate.save(args.output)
    print(f"{plate.caption}\n\n{made.method}")
    _say(plate)


def _study(args: Namespace) -> Study:
    curve = {column: value for column in CURVE if (value := getattr(args, column))}
    return study(args.runs, args.by, args.region, **curve)


def _say(plate: Plate) -> None:
    for line in (*plate.finding.splitlines(), *plate.notes):
        note(line)
