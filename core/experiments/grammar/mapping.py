"""A run's map: each phenomenon's accuracy by layer, and the layer at which it is acquired."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Any

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from ...base.choices import check_choice
from ...base.errors import LayerwiseError, quoted
from ...base.model_names import leftwards
from ...figures.maps import layer_map
from ...figures.view import View, Viewable
from ...results import storage
from ...results.items import Items, items_of
from ...results.record import CHANCE, READS
from ...results.result import Result
from ...text.findings import Finding, listed
from ..shared.options import lens_notes
from . import acquisition, phenomena
from .acquisition import ACQUIRED, FROM_THE_START, HIDDEN, NEVER, VERDICTS
from .stimuli import PARADIGM, PHENOMENON

_MOST_NAMED = 3
_SAID = {
    NEVER: " Near chance or below at the last layer: {}.",
    HIDDEN: " Acquired only on the pairs of equal length: {}.",
    FROM_THE_START: " Layer 0 does nearly as well with next to no context, so frequency or length "
    "may decide: {}.",
}
_FEW_GAIN = " Most paradigms gain little in {}, so look at them one by one."


@dataclass(frozen=True, repr=False)
class GrammarMap(Viewable):
    """`table` has a row for each phenomenon and layer, and `acquired` one for each phenomenon."""

    run: Result
    readout: str
    phenomenon: str | None = None  # whose paradigms are the rows
    equal_length: bool = False

    @property
    def by(self) -> str:
        return PARADIGM if self.phenomenon else PHENOMENON

    @property
    def table(self) -> pd.DataFrame:
        return _table(self).copy()

    @property
    def acquired(self) -> pd.DataFrame:
        """With the last layer's accuracy."""
        return self.table.drop_duplicates("series", keep="last").reset_index(drop=True)

    def view(self, order: Sequence[str] = (), relative: bool = False) -> View:
        """The rows named in `order` come first, so that two maps line up."""
        table, run = self.table, self.run
        title = f"Accuracy by {self.by} and layer" + (", equal length" if self.equal_length else "")
        about = described(run, self.readout)
        if table.empty:
            return View(title, about, table, notes=["No pair here has sentences of equal length."])
        places = {name: place for place, name in enumerate(order)}
        table = table.sort_values("series", key=lambda x: x.map(places), kind="stable")
        figure = layer_map(table.reset_index(drop=True), relative)
        return View(title, about, figure, [_finding(self.acquired)], self._notes())

    def _notes(self) -> list[str]:
        sizes, skipped = self.acquired["n"], self.run.record.skipped.values()
        counts = listed([f"{n:,}" for n in dict.fromkeys([sizes.min(), sizes.max()])], "to")
        reasons = [f"{n:,}, as {why}" for one in skipped for why, n in one.items()]
        size = f"n = {counts} a row."
        if self.phenomenon:
            return [size, *lens_notes(self.readout)]
        return [
            f"{size} Skipped: {'; '.join(reasons) or 'none'}.",
            *lens_notes(self.readout),
            *([leftwards(self.run.request.model)] if READS in self.run.record.settings else []),
        ]

    def __repr__(self) -> str:
        return f"<Map of {self.run.title}>"


def grammar_map(
    run: Result | str,
    *,
    phenomenon: str | None = None,
    readout: str | None = None,
    equal_length: bool = False,
) -> GrammarMap:
    """In which layer each phenomenon of a grammar run is acquired.

    Args:
        run: a run of the experiment grammar, or its name.
        phenomenon: one whose paradigms to map, in place of all the phenomena.
        readout: raw or fitted. The default is the run's own lens.
        equal_length: use only the pairs whose sentences have equally many pieces.
    """
    found = storage.named(run) if isinstance(run, str) else run
    if not has_a_map(found):
        raise LayerwiseError(
            f"The run {quoted(found.name, 200)} has no map. Make one with run grammar, and without "
            "--last-layer."
        )
    readout = readout or found.request.lens
    check_choice("Readout", readout, list(found.table["readout"].unique()))
    if phenomenon is not None:
        check_choice("Phenomenon", phenomenon, list(found.curve(PHENOMENON)["level"].unique()))
    return GrammarMap(found, readout, phenomenon, equal_length and "pieces" in found.item_groups)


def has_a_map(run: Result) -> bool:
    return run.request.experiment == "grammar" and not run.request.last_layer


def described(run: Result, readout: str) -> str:
    """A run with the lens holds the raw readout too, so its title would name the wrong one."""
    suite = [] if run.request.data else [run.experiment.names[run.request.dataset or ""]]
    return " · ".join([*suite, run.label_without("dataset", "lens"), f"{readout} readout"])


def accuracy(run: Result, readout: str, condition: str = "all") -> dict[str, str]:
    """That curve of the run."""
    dataset = run.table["dataset"].iloc[0]
    return {"dataset": dataset, "readout": readout, "condition": condition, "metric": "accuracy"}


def items(run: Result, readout: str, phenomenon: str | None, condition: str = "all") -> Items:
    every = items_of(run, accuracy(run, readout, condition))
    assert every is not None
    return every.where((every.about[PHENOMENON] == phenomenon).to_numpy()) if phenomenon else every


def chance(run: Result, paradigms: Sequence[str]) -> float:
    return float(np.mean([run.record.facts.get(f"{CHANCE} in {x}", 0.5) for x in paradigms]))


def _identity(shown: GrammarMap) -> tuple[object, ...]:
    run = shown.run
    return run.folder, run.record.finished, shown.readout, shown.phenomenon, shown.equal_length


@cached(LRUCache(200), _identity, Lock())
def _table(shown: GrammarMap) -> pd.DataFrame:
    """In the order of acquisition. Resampling takes most of a second, so it is kept."""
    run, by = shown.run, shown.by
    chosen = items(run, shown.readout, shown.phenomenon)
    if shown.equal_length:
        chosen = chosen.where((chosen.about["pieces"] == "equal").to_numpy())
    parts = []
    for name, about in chosen.about.groupby(by):
        _, right, weights = chosen.where(about.index)
        assert weights is not None
        level = chance(run, list(about[PARADIGM].unique()))
        values, units, weight = right.to_numpy(), about["unit"].tolist(), weights.to_numpy()[:, :1]
        lengths = list(about.get("good sentence", ()))
        estimate, found = acquisition.of_items(values, units, weight, level, lengths)
        title = phenomena.about(run, str(name)).title if by == PHENOMENON else name
        row = {by: name, "series": title, "layer": range(values.shape[1]), **estimate._asdict()}
        row |= {"n": len(about), CHANCE: level, **found._asdict()}
        if by == PHENOMENON:
            row["paradigms_gaining"] = _share_gaining(run, right.groupby(about[PARADIGM]).mean())
        parts.append(pd.DataFrame(row))
    if not parts:
        return pd.DataFrame(columns=[by, "series"])
    parts.sort(key=lambda x: _place(x.iloc[-1]))
    about_run = run.table.iloc[0][["model", "lang", "dataset", "protocol", "run"]]
    return pd.concat(parts, ignore_index=True).round(6).assign(readout=shown.readout, **about_run)


def _share_gaining(run: Result, curves: pd.DataFrame) -> float:
    """Of paradigms [paradigm, layer]. A mean can rise while most of its parts do not."""
    start = np.maximum(curves.iloc[:, 0], [chance(run, [name]) for name in curves.index])
    return float(np.mean(acquisition.is_gain(start, curves.iloc[:, -1])))


def _place(last: "pd.Series[Any]") -> tuple[int, float]:
    is_acquired = last["verdict"] == ACQUIRED
    return VERDICTS.index(last["verdict"]), last["acquired"] if is_acquired else -last["value"]


def _finding(rows: pd.DataFrame) -> Finding:
    acquired = rows[rows["verdict"] == ACQUIRED]
    if acquired.empty:
        said = Finding("Nothing here is clearly acquired in the layers.")
    elif len(acquired) == 1:
        said = Finding("{} is acquired at layer {}.", *_when(acquired.iloc[0]))
    else:
        first, last = acquired.iloc[0], acquired.iloc[-1]
        both = *_when(first), *_when(last)
        said = Finding("The earliest is {}, at layer {}, and the latest is {}, at layer {}", *both)
        said = said.then(_doubt(acquired["acquired_low"], acquired["acquired_high"]))
    groups = {template: rows[rows["verdict"] == verdict] for verdict, template in _SAID.items()}
    if "paradigms_gaining" in rows:
        groups[_FEW_GAIN] = acquired[acquired["paradigms_gaining"] < 0.5]
    for template, named in groups.items():
        if len(named):
            said = said.then(template, some_of(list(named["series"])))
    return said


def some_of(names: Sequence[str]) -> str:
    return listed([*names[:_MOST_NAMED], *(["others"] if names[_MOST_NAMED:] else [])])


def _doubt(low: "pd.Series[float]", high: "pd.Series[float]") -> str:
    """What the intervals, in order of acquisition, leave open about the first and the last."""
    if low.max() <= high.min():
        return ". But none is clearly earlier than another."
    close = {"early": low.iloc[1:] <= high.iloc[0], "late": high.iloc[:-1] >= low.iloc[-1]}
    ends = [f"as {end}" for end, others in close.items() if others.any()]
    return f". Others may be {listed(ends, 'or')}." if ends else "."


def _when(row: "pd.Series[Any]") -> tuple[str, str]:
    layer = f"{row['acquired']:.1f} ({row['acquired_low']:.1f} to {row['acquired_high']:.1f})"
    return row["series"], layer
