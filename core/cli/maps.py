"""The layer at which each thing appears, in a run of grammar or of syntax."""

from argparse import Namespace

from ..experiments.grammar import mapping
from ..experiments.syntax import learning
from .output import note, write


def grammar_map(args: Namespace) -> None:
    made = mapping.grammar_map(
        args.run, phenomenon=args.phenomenon, readout=args.readout, equal_length=args.equal_length
    )
    write(made.acquired, args.format)
    view = made.view()
    for line in (*view.findings, *view.notes):
        note(line)


def learnt_layers(args: Namespace) -> None:
    write(learning.learnt_layers(args.run), args.format)
