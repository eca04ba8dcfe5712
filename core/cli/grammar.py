"""The map of a grammar run."""

from argparse import Namespace

from ..experiments.grammar import mapping
from .output import note, write


def grammar_map(args: Namespace) -> None:
    made = mapping.grammar_map(
        args.run, phenomenon=args.phenomenon, readout=args.readout, equal_length=args.equal_length
    )
    write(made.acquired, args.format)
    view = made.view()
    for line in (*view.findings, *view.notes):
        note(line)
