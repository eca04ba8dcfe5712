"""The commands that make runs, and those that read them."""

import sys
from argparse import Namespace
from pathlib import Path

import pandas as pd

from .. import experiments, reporting, sweeping
from ..engine import checkpoints
from ..errors import LayerwiseError, quoted
from ..figures.runs import describe
from ..results import analysis, comparison, storage
from ..results.reading import read_results
from ..results.result import Result
from ..results.table import select
from .output import note, write

RESULT_FILTERS = ("model", "lang", "dataset", "protocol", "readout", "condition", "group", "metric")
_OPTIONS = ("protocol", "lens", "dataset", "scoring", "last_layer", "limit", "finetune")
_HOW = ("fresh", "device", "precision")
_LISTED = 20  # skipped rows


def run(args: Namespace) -> None:
    names = ("model", "lang", "data", "sheet", "keep_lang", *_OPTIONS, *_HOW)
    try:
        result = experiments.run(args.experiment, **{name: getattr(args, name) for name in names})
    except storage.UnsavedError as error:
        write(error.table, args.format)
        raise
    write(result.by_item if args.items else result.table, args.format)
    if read_as := result.record.settings.get("data read as"):
        note(f"{quoted(result.request.data)} was read as {read_as}.")
    for remark in analysis.remarks(result):
        note(remark)
    _note_skipped(result)
    note(f"Saved in {result.folder}")


def sweep(args: Namespace) -> None:
    options = {name: getattr(args, name) for name in (*_OPTIONS, *_HOW, "scheduler")}
    try:
        swept = sweeping.sweep(args.experiments, models=args.model, langs=args.lang, **options)
    except storage.UnsavedError as error:
        write(error.table, args.format)
        raise
    if tables := [its.result.table for its in swept if its.result]:
        write(pd.concat(tables, ignore_index=True), args.format)
    for its in swept:
        what = f"{its.request.experiment}, {its.request.lang}, {its.request.model}"
        if its.result:
            note(f"{what}: saved as {its.result.name}")
        else:
            note(f"{what}: {'failed' if its.failed else 'passed over'}. {its.problem}")
    if (failed := sum(its.failed for its in swept)) or not tables:
        raise LayerwiseError(
            f"{failed or len(swept)} of {len(swept)} runs could not be made, for the reasons "
            "above. Mend those, and give the command again."
        )


def results(args: Namespace) -> None:
    wanted = {name: value for name in RESULT_FILTERS if (value := getattr(args, name)) is not None}
    if "model" in wanted:
        wanted["model"] = checkpoints.canonical(wanted["model"])
    table = storage.named(args.run).table if args.run else read_results(args.experiment)
    for column, value in wanted.items():
        if select(table, **{column: value}).empty:
            found = ", ".join(sorted(set(table[column]) - {""})[:12])
            raise LayerwiseError(
                f"No result has the {column} {quoted(value)}. Use one of: {found}."
            )
        table = select(table, **{column: value})
    write(table, args.format)


def runs(args: Namespace) -> None:
    listing = storage.deleted if args.deleted else storage.own if args.own else storage.stored
    found = listing(args.experiment)
    rows = [(its.name, its.request.experiment, its.title, its.record.finished) for its in found]
    write(pd.DataFrame(rows, columns=["run", "experiment", "title", "finished"]), args.format)


def items(args: Namespace) -> None:
    result = storage.named(args.run)
    write(result.skipped_rows if args.skipped else result.by_item, args.format)


def compare(args: Namespace) -> None:
    first, second = storage.named(args.first), storage.named(args.second)
    which = {name: value for name in comparison.CURVE if (value := getattr(args, name))}
    against = {name: its for name in comparison.CURVE if (its := getattr(args, f"other_{name}"))}
    write(comparison.paired_difference(first, second, against, **which), args.format)
    ours, theirs = comparison.chosen(first, second, against, which)
    note(f"{first.title} ({describe(ours)}) minus {second.title} ({describe(theirs)})")


def report(args: Namespace) -> None:
    page = reporting.report(args.run)
    if not args.output:
        sys.stdout.write(page)
        return
    try:
        Path(args.output).write_text(page, encoding="utf-8")
    except OSError as error:
        raise LayerwiseError(
            f"The report cannot be written to {quoted(args.output)} ({error.strerror}). "
            "Choose another place."
        ) from error


def delete(args: Namespace) -> None:
    names = [storage.name_in_full(name, deleted_too=args.for_good) for name in args.runs]
    for name in dict.fromkeys(names):
        storage.delete(name, for_good=args.for_good)
        undo = " for good." if args.for_good else f". To undo it: layerwise restore {name[-8:]}"
        note(f"Deleted {name}{undo}")


def restore(args: Namespace) -> None:
    for name in dict.fromkeys(args.runs):
        note(f"Restored {storage.restore(name).name}")


def _note_skipped(result: Result) -> None:
    for part, reasons in result.record.skipped.items():
        for reason, count in reasons.items():
            note(f"Skipped in {part}: {count} ({reason}).")
    skipped = result.skipped_rows
    for row in skipped.head(_LISTED).to_dict("records"):
        text = row.get("good") or row.get("sentence") or row.get("bad") or ""
        note(f"  line {row['line']}: {quoted(text, 50)} ({row['skipped']})")
    if len(skipped) > _LISTED:
        note(f"  All of them: layerwise items {result.name} --skipped")
