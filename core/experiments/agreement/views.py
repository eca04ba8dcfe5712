"""The views of agreement runs."""

from collections.abc import Iterator, Mapping

import pandas as pd

from ...base.model_names import MBERT, label
from ...figures.base import BLUE, GREEN, GREY, LANGUAGE_COLOURS, ORANGE, PINK, RED
from ...figures.curves import Line
from ...figures.view import View
from ...results import choosing
from ...results.published import paper_lines
from ...results.record import READS
from ...results.result import Result
from ...results.table import select
from ...results.views import LEAST_ITEMS, of_lines
from ...text.findings import Finding, joined, with_interval
from ..shared.options import LENS_CAVEAT, lens_notes
from . import stimuli

_COLOURS = {"original": BLUE, "nonce": ORANGE, "all": BLUE}
_SCORINGS = {
    "auto": "Forms of equal length in pieces are compared alone, and others as whole sentences.",
    "form": "Forms are compared on their own here, so the one with fewer pieces has an advantage.",
    "sentence": "Whole sentences are compared.",
}
_EARLY_LEAD = 0.6


def has_full_views(run: Result) -> bool:
    return not (run.request.data or run.request.last_layer)


def conditions(run: Result) -> list[str]:
    return list(run.table["condition"].unique())


def of_run(run: Result) -> Iterator[View]:
    if has_full_views(run):
        yield overall(run, overlay=True)
        for condition in conditions(run):
            found = (lens(run, condition), protocols(run, condition), length(run, condition))
            yield from (view for view in found if view)


def _at_layer_0(run: Result) -> str:
    return "only the piece before" if READS in run.record.settings else "no context"


def remarks(run: Result, rows: pd.DataFrame) -> list[str]:
    """What layer 0 gets right without seeing any context is not grammar."""
    first = select(rows, metric="accuracy", layer=0)
    leading = first[(first["value"] > _EARLY_LEAD) & (first["n"] >= LEAST_ITEMS)]
    return [
        f"Layer 0 sees {_at_layer_0(run)}, and already gets {row['value']:.0%} for "
        f"{row['series']}. That comes from frequency or length, and only a gain on it can be "
        "grammar."
        for _, row in leading.nlargest(1, "value").iterrows()
    ]


def how_scored(run: Result) -> str:
    ways = {
        "form": "of the form itself, summed over its pieces",
        "sentence": "of the whole sentence, summed over its words",
    }
    used = set(run.items["scoring"]) if "scoring" in run.items else {run.request.scoring}
    said = ", or ".join(way for name, way in ways.items() if name in used)
    return (
        "An item's margin is the score of its grammatical version minus that of its ungrammatical "
        f"one. It is correct where that is above 0. A score is the log-probability {said}."
    )


def overall(run: Result, overlay: bool = False) -> View:
    request = run.request
    lines = [Line(name, _accuracy(run, name), _COLOURS[name]) for name in conditions(run)]
    findings = [
        Finding(
            f"On {line.label} sentences, {{}} gets {{}} right at the last layer{_rise(line.rows)}.",
            label(request.model),
            with_interval(line.rows.iloc[-1]),
        )
        for line in lines
    ]
    notes = [_SCORINGS[request.scoring], *lens_notes(request.lens)]
    if overlay:
        same = {"experiment": request.experiment, "lang": request.lang, "dataset": request.dataset}
        # The paper's figures for this model or, if it did not use it, for those that it did.
        same |= (
            {"model": request.model} if paper_lines("", None, **same, model=request.model) else {}
        )
        theirs = [
            x
            for name in conditions(run)
            for x in paper_lines(name, _COLOURS[name], **same, condition=name)
        ]
        lines += theirs
        notes.append(
            "The paper's figures are on the same sentences, with RuBERT for Russian, and look each "
            "form up as one vocabulary entry."
            if theirs
            else "The paper has figures only for the English and Russian Gulordava sets."
        )
    return of_lines("Accuracy by layer", lines, "Accuracy", [run], findings, notes, floor=0.3)


def lens(run: Result, condition: str, equal_pieces: bool = False) -> View | None:
    """The raw readout against the fitted lens, where the run was made with both."""
    twins = choosing.twins(run, "lens")
    group = {"by": "pieces", "level": "equal"} if equal_pieces else {}
    if len(twins) < 2 or len(raw := _accuracy(twins["raw"], condition, **group)) < 3:
        return None
    fitted = _accuracy(twins["fitted"], condition, **group)
    said = Finding(
        f"{{}}: layer {raw['layer'].iloc[-3]} gets {{}} through the raw head and {{}} through the "
        "fitted lens, and the last layer gets {}.",
        twins["raw"].label + _of(condition) + (", with equal pieces" if equal_pieces else ""),
        *(
            f"{value:.0%}"
            for value in (raw["value"].iloc[-3], fitted["value"].iloc[-3], raw["value"].iloc[-1])
        ),
    )
    lines = [Line("raw readout", raw, GREY), Line("fitted lens", fitted, PINK)]
    title = f"The two readouts, on {'forms with equal pieces' if equal_pieces else 'all items'}"
    findings = _if_enough(said, raw)
    return of_lines(
        title + _of(condition),
        lines,
        "Accuracy",
        list(twins.values()),
        findings,
        [LENS_CAVEAT],
        floor=0.3,
        height=260,
    )


def late_jump() -> Result:
    """The run that raised the question of the lens."""
    return choosing.shipped(
        "agreement", model=MBERT, lang="ru", protocol="default", dataset="gulordava"
    )[0]


def protocols(run: Result, condition: str) -> View | None:
    if len(twins := choosing.twins(run, "protocol")) < 2:
        return None
    ours, theirs = (_accuracy(twins[protocol], condition) for protocol in ("default", "paper"))
    split = _accuracy(twins["default"], condition, by="split", level="yes")["n"]
    share = split.iloc[0] / ours["n"].iloc[0] if len(split) else 0
    lines = [
        Line("every piece scored", ours.assign(with_a_split_form=share), _COLOURS[condition]),
        Line("the paper's method: one entry or [UNK]", theirs, GREY),
    ]
    said = Finding(
        "{} of these items have a split form. The last layer gets {} with every piece scored, "
        "and {} by the paper's method.",
        f"{share:.0%}",
        *(f"{line.rows['value'].iloc[-1]:.1%}" for line in lines),
    )
    title, runs = f"What scoring every piece changes{_of(condition)}", list(twins.values())
    return of_lines(title, lines, "Accuracy", runs, _if_enough(said, ours), floor=0.3, height=260)


def length(run: Result, condition: str) -> View | None:
    unequal = {"by": "pieces", "level": "unequal", "condition": condition}
    if (baseline := run.curve(**unequal, metric="fewer_pieces_baseline")).empty:
        return None
    equal = _accuracy(run, condition, by="pieces", level="equal")
    longer, shorter = (
        _accuracy(run, condition, by="good form", level=x) for x in ("longer", "shorter")
    )
    wins = run.curve(**unequal, metric="fewer_pieces_wins")
    lines = [
        Line("right, with equal pieces", equal, _COLOURS[condition]),
        Line("right, where the good form is longer", longer, PINK),
        Line("right, where it is shorter", shorter, GREEN),
        Line("the shorter form wins", wins, RED),
        Line("the shorter form is the good one", baseline, GREY, dashed=True),
    ]
    late = wins.iloc[max(len(wins) - 3, 0)]
    said = Finding(
        "Where the forms differ in pieces, the shorter wins {} of the time at layer "
        f"{late['layer']}, and {{}} at the last. It is the right one in {{}}.",
        *(f"{row['value']:.0%}" for row in (late, wins.iloc[-1], baseline.iloc[-1])),
    )
    title, drawn = (
        f"Does the shorter form just win{_of(condition)}?",
        [x for x in lines if len(x.rows)],
    )
    return of_lines(title, drawn, "Share of items", [run], _if_enough(said, wins), height=260)


def mistakes(run: Result, condition: str, layer: int, with_sentences: bool = False) -> View:
    """The items that a layer gets wrong, worst first. Their sentences need the corpus."""
    items = select(run.items, condition=condition)
    wrong = items[["item"]].assign(layer=layer, margin=items[str(layer)], run=run.name)
    wrong = wrong[wrong["margin"] <= 0].sort_values("margin", ignore_index=True)
    if with_sentences:
        typed = {pair.id: stimuli.as_typed(pair) for pair in stimuli.built_in(run.request)}
        wrong.insert(0, "sentence", wrong["item"].map(typed))
    said = Finding("This layer gets {} of these items wrong.", f"{len(wrong):,}")
    return View(f"Mistakes at layer {layer}{_of(condition)}", run.title, wrong, [said])


def as_typed(run: Result) -> Mapping[str, str]:
    """The options under which a typed sentence is scored as the run scored its items."""
    request = run.request
    protocol = request.protocol if request.scoring == "form" else "default"
    named = {"lang": request.lang, "model": request.model, "lens": request.lens}
    return named | {"protocol": protocol, "scoring": request.scoring}


def verbs(condition: str, mbert: bool = False, equal_pieces: bool = False) -> View:
    same = {"protocol": "default", "dataset": "gulordava"}
    runs = [
        run
        for lang in LANGUAGE_COLOURS
        for run in choosing.shipped(
            "agreement", **same, lang=lang, model=MBERT if mbert and lang != "en" else None
        )
    ]
    by = "equal-pieces target" if equal_pieces else "target"
    lines = [
        Line(
            run.label,
            _accuracy(run, condition, by=by, level="verb"),
            LANGUAGE_COLOURS[run.request.lang],
        )
        for run in runs
    ]
    each = (
        Finding(f"{run.label} {{}}", with_interval(line.rows.iloc[-1]))
        for run, line in zip(runs, lines, strict=True)
        if line.rows["n"].max() >= LEAST_ITEMS
    )
    said = joined([Finding(f"On {condition} sentences at the last layer:"), joined(each, "; ")])
    title = f"The languages compared on verbs{_of(condition)}"
    return of_lines(title, lines, "Accuracy on verbs", runs, [said.then(".")], floor=0.3)


def _accuracy(run: Result, condition: str, **group: str) -> pd.DataFrame:
    return run.curve(condition=condition, metric="accuracy", **group)


def _of(condition: str) -> str:
    return "" if condition == "all" else f" ({condition} sentences)"


def _if_enough(finding: Finding, rows: pd.DataFrame) -> list[Finding]:
    if (n := rows["n"].iloc[0]) < LEAST_ITEMS:
        return [Finding("There are too few such items for a finding (n = {}).", n)]
    return [finding]


def _rise(curve: pd.DataFrame) -> str:
    """Layer 0 sees hardly any context, so grammar is only a gain on it, and on chance."""
    start = curve["value"].iloc[0]
    clear = curve["low"] > max(start, 0.5)
    if not clear.iloc[-1]:
        return ", which is not clearly above both chance and layer 0"
    floor = "chance" if start <= 0.5 else f"the {start:.0%} of layer 0"
    return f", and stays above {floor} from layer {max(curve['layer'][~clear], default=-1) + 1}"
