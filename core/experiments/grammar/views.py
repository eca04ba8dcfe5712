"""What stands behind a map: its controls and its items, and several maps together."""

from collections.abc import Iterator, Mapping
from itertools import chain

import pandas as pd

from ...figures.maps import depth_grid
from ...figures.view import View
from ...results.record import READS
from ...results.result import Result
from ...results.table import MARGIN, select
from ...text.findings import Finding, listed
from . import mapping, published, stimuli
from .acquisition import LEAST_GAIN
from .mapping import GrammarMap
from .stimuli import CONTROL, PARADIGM, PHENOMENON

_LEAST_EQUAL = 10  # pairs of equal length, for a figure of their own
_EXAMPLES = 6
_CONTROLS = {"layer 0": "the embeddings", "the shorter wins": "length"}
_WELL_ABOVE_CHANCE = 0.7


def of_run(run: Result) -> Iterator[View]:
    for readout in run.table["readout"].unique():
        if mapping.has_a_map(run):
            yield GrammarMap(run, readout).view()
        yield controls(run, readout)


def how_scored(run: Result) -> str:
    if READS not in run.record.settings:
        how = (
            "A sentence's score is its pseudo-log-likelihood, with each piece masked in turn "
            "together with the later pieces of its word (Kauf and Ivanova 2023)."
        )
    elif run.request.protocol == "paper":
        how = "A text's score is its log-probability after its first piece, with no start token."
    else:
        how = "A text's score is its log-probability after the model's start token."
    return f"{how} An item's margin is by how much its good sentence, or its prediction, leads."


def controls(run: Result, readout: str, phenomenon: str | None = None) -> View:
    """Each paradigm's last layer, beside what needs no grammar, and beside published figures."""
    conditions = run.table["condition"].unique()
    rows = chain.from_iterable(_paradigms(run, readout, phenomenon, x) for x in conditions)
    table = pd.DataFrame(rows).dropna(axis="columns", how="all")
    if run.request.dataset == "blimp":
        table = table.merge(published.blimp(), how="left")
    notes = ["low and high bound the last layer's 95% interval."]
    if "the shorter wins" in table:
        notes.append(
            "Length is counted in the model's pieces, and a tie is half right. Fewer than "
            f"{_LEAST_EQUAL} pairs of equal length get no figure."
        )
    about = mapping.described(run, readout)
    return View("Each paradigm beside its controls", about, table, _explained(table), notes)


def _explained(table: pd.DataFrame) -> list[Finding]:
    """Which paradigms need no grammar, by the controls that the run has."""
    if not (own := [name for name in _CONTROLS if name in table]):
        return []
    best, named = table[own].max(axis="columns"), listed([_CONTROLS[x] for x in own], "or")
    is_easy = (best > table["last layer"] - LEAST_GAIN) & (best > _WELL_ABOVE_CHANCE)
    if easy := list(table[PARADIGM][is_easy]):
        return [Finding(f"By {named} alone, one does nearly as well on: {{}}.", listed(easy))]
    return [Finding(f"No high score here is explained by {named} alone.")]


def _paradigms(
    run: Result, readout: str, phenomenon: str | None, condition: str
) -> Iterator[dict[str, object]]:
    chosen = mapping.items(run, readout, phenomenon, condition)
    right = chosen.values.iloc[:, -1]
    summary = run.curve(PARADIGM, readout=readout, condition=condition).set_index("level")
    for name, about in chosen.about.groupby(PARADIGM):
        own = summary.loc[[name]]
        curve, shorter = (select(own, metric=x) for x in ("accuracy", "fewer_pieces_baseline"))
        is_pairs = "pieces" in about
        equal = about.index[about["pieces"] == "equal"] if is_pairs else about.index[:0]
        last = curve.iloc[-1]
        yield {
            PARADIGM: f"{name} (control)" if condition == CONTROL else name,
            "n": len(about),
            "last layer": last["value"],
            **last[["low", "high"]],
            "chance": None if is_pairs else mapping.chance(run, [str(name)]),
            "layer 0": curve["value"].iloc[0] if len(curve) > 1 else None,
            "the shorter wins": shorter["value"].mean(),
            "equal length": right[equal].mean() if len(equal) >= _LEAST_EQUAL else None,
            "equal n": len(equal) if is_pairs else None,
        }


def examples(run: Result, readout: str, phenomenon: str) -> pd.DataFrame:
    """paradigm, good and bad: the shortest item of each paradigm, and more where there are few."""
    rows = _with_sentences(run, mapping.items(run, readout, phenomenon).about[[PARADIGM]])
    each = max(_EXAMPLES // rows[PARADIGM].nunique(), 1)
    by_length = rows.sort_values("good", key=lambda good: good.str.len(), kind="stable")
    return by_length.groupby(PARADIGM).head(each).sort_values(PARADIGM, kind="stable")


def mistakes(run: Result, readout: str, phenomenon: str, layer: int) -> View:
    """The items that a layer gets wrong, the worst first."""
    wanted = {"readout": readout, "condition": "all", "metric": MARGIN, PHENOMENON: phenomenon}
    items = select(run.items, **wanted).set_index("item")
    margins = items[[PARADIGM]].assign(margin=items[str(layer)], layer=layer, n=len(items))
    wrong = margins[margins["margin"] <= 0].sort_values("margin")
    said = Finding(
        "Layer {} gets {} of {} items wrong.", layer, f"{len(wrong):,}", f"{len(items):,}"
    )
    notes = ["The margin is by how much the good sentence leads, in log-probability."]
    if "pieces" not in items:
        notes = ["The margin is of the whole prediction, and the sentences are of its first part."]
    table = _with_sentences(run, wrong).assign(model=run.request.model, readout=readout)
    about = mapping.described(run, readout)
    return View("The items that a layer gets wrong", about, table, [said], notes)


def _with_sentences(run: Result, rows: pd.DataFrame) -> pd.DataFrame:
    known = stimuli.of_run(run, list(rows[PARADIGM].unique()))
    good, bad = ([getattr(known[id_], side) for id_ in rows.index] for side in ("good", "bad"))
    return rows.assign(good=good, bad=bad).reset_index()


def together(maps: Mapping[str, GrammarMap]) -> View:
    """Maps by their labels. The phenomena that most of them have come first."""
    table = pd.concat(
        (_by_depth(x).assign(map=label) for label, x in maps.items()), ignore_index=True
    )
    rows = table.groupby("series").agg(suites=("dataset", "nunique"), depth=("relative", "mean"))
    order = rows.sort_values(["suites", "depth"], ascending=[False, True]).index
    table = table.sort_values("series", key=lambda x: x.map(order.get_loc), kind="stable")
    notes = [
        "A cell gives a depth, and not an accuracy: 0% is layer 0, and 100% is the last layer. In "
        "brackets are 95% intervals. An empty cell means that the suite has no such items. Suites "
        "that share a row test it with other sentences, and often other rules. So compare models "
        "within a suite, and compare suites with care."
    ]
    figure = depth_grid(table.reset_index(drop=True))
    return View("Where each phenomenon is acquired", "; ".join(maps), figure, [], notes)


def compared(first: GrammarMap, second: GrammarMap) -> Finding:
    """What each acquires at a clearly smaller share of its depth, if they map one suite."""
    if first.table.empty or second.table.empty:
        return Finding()
    both = _by_depth(first).merge(_by_depth(second), on=["dataset", "series"])
    both = both.dropna(subset=["relative_x", "relative_y"])
    if both.empty:
        return Finding()
    one_earlier = both["relative_high_x"] < both["relative_low_y"]
    other_earlier = both["relative_high_y"] < both["relative_low_x"]
    alike = int((~one_earlier & ~other_earlier).sum())
    said = Finding("Both acquire {} of these, and {} at about the same depth.", len(both), alike)
    for which, earlier in (("first", one_earlier), ("second", other_earlier)):
        if names := list(both["series"][earlier]):
            said = said.then(f" Earlier in the {which} map: {{}}.", mapping.some_of(names))
    return said


def _by_depth(shown: GrammarMap) -> pd.DataFrame:
    rows = shown.acquired
    ends = ("", "_low", "_high")
    return rows.assign(**{f"relative{x}": rows[f"acquired{x}"] / rows["layer"] for x in ends})
