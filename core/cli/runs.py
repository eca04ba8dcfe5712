"""The commands that make runs, and those that read them."""

import shlex
import sys
from argparse import Namespace
from pathlib import Path

import pandas as pd

from ..base.commands import PROGRAM, command
from ..base.errors import LayerwiseError, quoted
from ..engine import checkpoints
from ..results import comparison, effects, reporting, storage
from ..results.declaration import all_options
from ..results.reading import read_results
from ..results.result import Result
from ..results.table import CURVE, Curve, select
from ..text.findings import joined
from ..workflows import running, sweeping
from .output import note, write

RESULT_FILTERS = ("model", "lang", "dataset", "protocol", "readout", "condition", "group", "metric")
_HOW = ("limit", "fresh", "device", "precision")
_OF_A_FILE = ("sheet", "columns", "good", "count_from", "keep_lang")
_LISTED = 20  # skipped rows


def run(args: Namespace) -> None:
    names = ("model", "lang", "data", *_OF_A_FILE, *all_options(), *_HOW)
    try:
        result = running.run(args.experiment, **{name: getattr(args, name) for name in names})
    except storage.UnsavedError as error:
        write(error.table, args.format)
        raise
    note(f"Saved in {result.folder}")
    write(result.by_item if args.items else _table(result, args.by), args.format)
    if read_as := result.record.settings.get("data read as"):
        note(f"{quoted(result.request.data)} was read as {read_as}.")
    view = result.view(args.by)
    for line in (f"{view.title}. {joined(view.findings)}", *view.notes):
        note(line)
    _note_skipped(result)
    if by := effects.likely_factors(result, effects.find_curve(result, {})):
        note(f"For the effects: {command('effects', result.name[-8:])} --by {shlex.join(by)}")


def sweep(args: Namespace) -> None:
    options = {name: getattr(args, name) for name in (*all_options(), *_HOW, "scheduler")}
    try:
        swept = sweeping.sweep(args.experiments, models=args.model, langs=args.lang, **options)
    except storage.UnsavedError as error:
        write(error.table, args.format)
        raise
    if tables := [one.result.table for one in swept if one.result]:
        write(pd.concat(tables, ignore_index=True), args.format)
    for one in swept:
        what = f"{one.request.experiment}, {one.request.lang}, {one.request.model}"
        if one.result:
            note(f"{what}: saved as {one.result.name}")
        else:
            note(f"{what}: {'failed' if one.failed else 'passed over'}. {one.problem}")
    if (failed := sum(one.failed for one in swept)) or not tables:
        raise LayerwiseError(
            f"{failed or len(swept)} of {len(swept)} runs could not be made, for the reasons "
            "above. Mend those, and give the command again."
        )


def results(args: Namespace) -> None:
    wanted = {name: value for name in RESULT_FILTERS if (value := getattr(args, name)) is not None}
    if "model" in wanted:
        wanted["model"] = checkpoints.canonical(wanted["model"])
    if args.by and not args.run:
        raise LayerwiseError("--by breaks down one run. Name it with --run.")
    curve = {column: wanted[column] for column in CURVE if column in wanted}
    table = (
        _table(storage.named(args.run), args.by, curve)
        if args.run
        else read_results(args.experiment)
    )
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
    rows = [(one.name, one.request.experiment, one.title, one.record.finished) for one in found]
    write(pd.DataFrame(rows, columns=["run", "experiment", "title", "finished"]), args.format)


def items(args: Namespace) -> None:
    result = storage.named(args.run)
    write(result.skipped_rows if args.skipped else result.by_item, args.format)


def compare(args: Namespace) -> None:
    which = {name: value for name in CURVE if (value := getattr(args, name))}
    against = {name: value for name in CURVE if (value := getattr(args, f"other_{name}"))}
    sides = comparison.sides(storage.named(args.first), storage.named(args.second), against, which)
    view = comparison.difference(*sides)
    write(view.table, args.format)
    note(f"{view.about}\n{joined(view.findings)}")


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
        undo = " for good." if args.for_good else f". To undo it: {PROGRAM} restore {name[-8:]}"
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
        note(f"  All of them: {PROGRAM} items {result.name} --skipped")


def _table(run: Result, by: list[str], curve: Curve | None = None) -> pd.DataFrame:
    return run.breakdown(by, **(curve or {})) if by else run.table
