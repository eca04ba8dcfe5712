"""The commands that take sentences: a call to the API, its table, and notes on what it hides."""

from argparse import Namespace
from typing import Any

import pandas as pd

from ..engine.checkpoints import label
from ..errors import quoted
from ..instruments import agreement as agreement_instrument
from ..instruments import analysis
from ..instruments import gender as gender_instrument
from ..instruments import head_direction as head_instrument
from ..instruments import order as order_instrument
from ..instruments import pieces as pieces_instrument
from ..instruments import trace as trace_instrument
from ..instruments.reading import Seen
from ..text.findings import Finding
from .output import note, write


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
    options = {**_common(args), "lens": args.lens, "scoring": args.scoring}
    answers = [agreement_instrument.agreement(sentence, **options) for sentence in args.sentences]
    _write_answers(args, answers)
    for answer in answers:
        _note_unknown(answer.seen)
        _note_findings(answer.finding, answer.scores.note_on_pieces(label(answer.model)))


def gender(args: Namespace) -> None:
    options = {**_common(args), "lens": args.lens, "scoring": args.scoring}
    answers = [
        gender_instrument.gender(sentence, protocol=args.protocol, **options)
        for sentence in args.sentences
    ]
    _write_answers(args, answers)
    for answer in answers:
        _note_unknown(answer.seen)
        scores = answer.completions.scores
        _note_findings(answer.finding, scores.note_on_pieces(label(answer.model)))


def trace(args: Namespace) -> None:
    answer = trace_instrument.trace(args.sentence, args.contrast, **_common(args))
    found = answer.effects
    _note_unknown(found.seen)
    if found.masked:
        note(trace_instrument.MASKED)
    note(f"The margin is {found.margins[0]:.2f}, and {found.margins[1]:.2f} in: {found.contrast}")
    _write_answers(args, [answer])
    _note_findings(answer.finding)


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


def _common(args: Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("model", "lang", "device", "precision")}


def _write_answers(args: Namespace, answers: list[Any]) -> None:
    write(pd.concat([answer.table for answer in answers], ignore_index=True), args.format)
    note(f"Model: {answers[0].model}")


def _note_findings(*findings: Finding | None) -> None:
    note(" ".join(str(finding) for finding in findings if finding))


def _note_unknown(seen: Seen) -> None:
    if seen.unknown:
        note(
            f"The model cannot read {quoted(' '.join(seen.unknown))}. It saw: "
            f"{' '.join(seen.pieces)}"
        )
