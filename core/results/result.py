"""A finished run, as its folder holds it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import pandas as pd
import safetensors.numpy

from .. import languages
from ..base import host, paths, store
from ..base.errors import LayerwiseError, first_line
from ..base.model_names import label
from ..data.userdata.data import unclashed
from ..figures.view import View, Viewable
from . import breakdowns, effects, regions, views
from .breakdowns import By
from .declaration import Experiment, Metric, experiment_named
from .record import CHANCE, Record, Request
from .table import CURVE, ITEM_COLUMNS, LAYER_COLUMNS, MARGIN, WEIGHT, select

if TYPE_CHECKING:
    import altair

SHIPPED = paths.SHIPPED / "results"
WEIGHTS, DATA = "probes.safetensors", "data"
DIGESTS = "sha256.json"  # of the folder's other files. Shipped runs and older ones have none


@dataclass(frozen=True, repr=False)
class Result(Viewable):
    """A run: `table`, `by_item`, `skipped_rows`, `record`, `finding`, `chart()`, `effects()`."""

    record: Record
    folder: Path

    @property
    def request(self) -> Request:
        return self.record.request

    @property
    def name(self) -> str:
        """What commands know it by."""
        return self.folder.name

    @property
    def experiment(self) -> Experiment:
        return experiment_named(self.request.experiment)

    def metric(self, name: str) -> Metric:
        """With this run's own chance level, where it has one."""
        usual = self.experiment.metrics[name]
        chance = self.record.facts.get(CHANCE) if usual.from_margin else None
        return usual if chance is None else usual._replace(chance=chance)

    @property
    def title(self) -> str:
        return f"{self.experiment.title} · {self.label}"

    @property
    def label(self) -> str:
        """What tells it from the experiment's other runs."""
        return self.label_without()

    def label_without(self, *options: str) -> str:
        request, experiment = self.request, self.experiment
        parts = [request.data, request.sheet and f"sheet {request.sheet}"]
        parts.append("" if self.mixes_languages else languages.get(request.lang).name)
        parts.append(self.model_label)
        unusual = experiment.unusual(request)
        for option in (x for x in experiment.options if x.name not in options):
            named = option.choices.get(str(option.of(request)), option.label)
            parts.append(named if option.name in unusual else option.when_off)
        parts.append(f"limit {request.limit}" if request.limit else "")
        if not self.shipped:
            parts.append(f"yours, {self.record.finished[:19].replace('T', ' ')} UTC")
        return " · ".join(filter(None, parts))

    @property
    def mixes_languages(self) -> bool:
        return self.request.dataset in self.experiment.many_languages

    @property
    def model_label(self) -> str:
        return self.experiment.other_models.get(self.request.model) or label(self.request.model)

    @property
    def command(self) -> str:
        """The command line that makes it."""
        return self.experiment.command(self.request)

    def __repr__(self) -> str:
        return f"<Run {self.title}>"

    def view(self, by: By = (), **curve: str) -> View:
        return views.of_run(self, breakdowns.find_curve(self, curve), by)

    def chart(self, by: By = (), **curve: str) -> "altair.LayerChart":
        """The main curve as an Altair chart.

        Args:
            by: a column of the items to break it down by, or a list of them.
            curve: another curve's dataset, readout, condition or metric.
        """
        return self.view(by, **curve).chart()

    def breakdown(self, by: By, **curve: str) -> pd.DataFrame:
        """The table behind `chart`: the result columns, and a column for each of `by`."""
        return breakdowns.breakdown(self, breakdowns.find_curve(self, curve), by)

    def effects(self, *by: str, region: str | None = None, **curve: str) -> pd.DataFrame:
        """Each main effect and interaction by layer, on margins or surprisal where it has them.

        The columns begin with term, layer, value, low, high, p (Holm-corrected over layers),
        n (units) and direction.

        Args:
            by: up to three columns of the items. With none, those that look like its factors.
            region: of a surprisal run. The default is its main one.
            curve: another curve's dataset, readout, condition or metric.
        """
        return effects.of_run(self, effects.find_curve(self, curve), by, region).table

    @property
    def main_region(self) -> str:
        """What the overall curve is of, in a run whose items are words in regions."""
        return str(self.record.settings.get(regions.MAIN, ""))

    def curve(self, by: str | list[str] = "", **wanted: object) -> pd.DataFrame:
        """Some rows of `summary`: the overall ones, unless a grouping is named."""
        return select(self.summary, by=by, **wanted)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The table, with each group as two columns: `by` and `level`."""
        # A user's column may have an equals sign in its name, and a label may too.
        own = [name for column in self.rows for name in (f"{column}_yours", str(column))]
        groups = self.table["group"]
        by = {
            group: next((x for x in own if group.startswith(f"{x}=")), group.partition("=")[0])
            for group in groups.unique()
        }
        levels = {group: group[len(name) + 1 :] for group, name in by.items()}
        return self.table.assign(by=groups.map(by), level=groups.map(levels))

    @property
    def shipped(self) -> bool:
        return self.folder.parent == SHIPPED

    @property
    def weights(self) -> Path:
        """The probes or heads for typed sentences, in a run that has any."""
        return self.folder / WEIGHTS

    def checked(self, name: str) -> Path:
        """One of its files, provided that it is as it was saved."""
        try:
            if expected := self._digests().get(name):
                with (self.folder / name).open("rb") as file:
                    if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                        raise ValueError(f"{name} has changed since it was saved")
        except (OSError, ValueError) as error:
            raise unreadable(self.folder, error) from error
        return self.folder / name

    def _digests(self) -> dict[str, str]:
        try:
            return msgspec.json.decode((self.folder / DIGESTS).read_bytes(), type=dict[str, str])
        except FileNotFoundError:
            return {DATA: self.record.checksums.get(self.request.data or "", "")}

    def read_weights(self) -> store.Arrays:
        try:
            return safetensors.numpy.load_file(self.checked(WEIGHTS))
        except (OSError, safetensors.SafetensorError) as error:
            raise unreadable(self.folder, error) from error

    @property
    def data(self) -> bytes:
        """The user's file, as it was given."""
        try:
            return self.checked(DATA).read_bytes()
        except OSError as error:
            raise unreadable(self.folder, error) from error

    @cached_property
    def table(self) -> pd.DataFrame:
        """The result columns, and `run`: "shipped", or the name of the user's run."""
        table = self._read("table").assign(run="shipped" if self.shipped else self.name)
        return table.assign(lang="all") if self.mixes_languages else table

    @cached_property
    def items(self) -> pd.DataFrame:
        """A row for each item and metric, with a column for each layer."""
        return self._read("items")

    @property
    def item_groups(self) -> list[str]:
        """The items' columns that are the experiment's own groups."""
        layers = self.items.filter(regex=LAYER_COLUMNS).columns
        return list(self.items.columns.difference([*ITEM_COLUMNS, *layers]))

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The user's items: item, line, their own columns, and why any was `skipped`."""
        if not self.checked("rows.parquet").exists():
            return pd.DataFrame({"item": [], "line": [], "skipped": []}, dtype=str)
        return self._read("rows")

    @property
    def skipped_rows(self) -> pd.DataFrame:
        return self.rows[self.rows["skipped"] != ""]

    @property
    def by_item(self) -> pd.DataFrame:
        """A row for each item, metric and layer, beside its groups and the user's own columns."""
        if self.items.empty:
            return pd.DataFrame(columns=["item", "layer", "value"])
        layers = list(self.items.filter(regex=LAYER_COLUMNS))
        is_weight = self.items["metric"].str.endswith(WEIGHT)
        items = self.items[~is_weight]
        if is_weight.any():  # then each has one, and a sentence with no mention has no F1
            weights = self.items[is_weight].set_axis(items.index)
            items = items.assign(**{str(x): items[x].where(weights[x] > 0) for x in layers})
        if len(self.rows):
            own = self.rows.drop(columns=["skipped", "unit"], errors="ignore")
            # A `condition` of the user's says more than ours does where that is the same for all.
            idle = [name for name in CURVE if name in own and items[name].nunique() == 1]
            clashing = {name: f"{name}_ours" for name in self.item_groups if name in own}
            items = items.drop(columns=idle).rename(columns=clashing)
            rows = own.set_index("item").reindex(regions.sentence_ids(items["item"]))
            ours = [*items.columns, "layer", "value", "correct"]
            rows = rows.rename(columns=unclashed(list(rows.columns), ours))
            items = items.join(rows.set_axis(items.index))
        about = [name for name in items if name not in layers]
        long = items.melt(about, layers, "layer", ignore_index=False).dropna(subset="value")
        long = long.sort_index(kind="stable").reset_index(drop=True).astype({"layer": int})
        if (self.items["metric"][~is_weight] == MARGIN).all():
            long["correct"] = (long["value"] > 0).astype(int)
        return long

    def _read(self, name: str) -> pd.DataFrame:
        try:
            return pd.read_parquet(self.checked(f"{name}.parquet"))
        except (OSError, ValueError) as error:
            raise unreadable(self.folder, error) from error


def unreadable(folder: Path, error: Exception) -> LayerwiseError:
    if host.current.is_shared:  # the cause names a path too
        return LayerwiseError(f"The run {folder.name} cannot be read. Delete it, or run it again.")
    return LayerwiseError(
        f"The run in {folder} cannot be read ({first_line(error)}). Restore or remove that folder."
    )
