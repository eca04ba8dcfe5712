"""A finished run, as its folder holds it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
import pandas as pd
import safetensors.numpy

from .. import access, languages, paths, store
from ..engine.checkpoints import label
from ..errors import LayerwiseError, first_line
from ..userdata.data import unclashed
from .record import ATLAS, Record, Request, usual_scoring
from .table import LAYER_COLUMNS, WEIGHT, WORD

SHIPPED = paths.SHIPPED / "results"
WEIGHTS, DATA = "probes.safetensors", "data"
DIGESTS = "sha256.json"  # of the folder's other files. Shipped runs and older ones have none
_CURVE_COLUMNS = ("dataset", "readout", "condition", "metric")
DATASETS = {
    "ntrex": "NTREX (news)",
    ATLAS: "the atlas's sentences",
    "flores": "FLORES (encyclopedic)",
    "pud": "PUD (news and Wikipedia)",
    "tatoeba": "Tatoeba (short, everyday)",
    "gulordava": "Gulordava",
    "blimp": "BLiMP",
    "rublimp": "RuBLiMP",
    "ud": "from its treebanks",
}


@dataclass(frozen=True)
class Result:
    """Its tables are read when first asked for."""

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
    def title(self) -> str:
        """What tells it from the experiment's other runs."""
        r = self.request
        own_set = r.dataset not in (None, "gulordava")
        parts = {
            r.data or "": True,
            f"sheet {r.sheet}": bool(r.sheet),
            languages.get(r.lang).name: bool(r.data or r.dataset)
            or r.experiment not in ("splits", "tasks"),
            label(r.model): True,
            DATASETS.get(r.dataset or "", ""): own_set,
            "the paper's method": r.protocol == "paper",
            "fitted lens": r.lens == "fitted",
            "fine-tuned" if r.finetune else "frozen": r.experiment == "tasks",
            f"{r.scoring} scoring": r.scoring != usual_scoring(r.experiment, r.protocol, r.dataset),
            "last layer": r.last_layer,
            f"limit {r.limit}": bool(r.limit),
            f"yours, {self.record.finished[:19].replace('T', ' ')} UTC": not self.shipped,
        }
        return " · ".join(part for part, holds in parts.items() if part and holds)

    @property
    def method(self) -> str:
        return method(self.request.experiment)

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
        return self._read("table").assign(run="shipped" if self.shipped else self.name)

    @cached_property
    def items(self) -> pd.DataFrame:
        """A row for each item and metric, with a column for each layer."""
        return self._read("items")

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
        """A row for each item, metric and layer, beside the user's own columns."""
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
            idle = [name for name in _CURVE_COLUMNS if name in own and items[name].nunique() == 1]
            items = items.drop(columns=idle)
            rows = own.set_index("item").reindex(items["item"].str.partition(WORD)[0])
            ours = [*items.columns, "layer", "value", "correct"]
            rows = rows.rename(columns=unclashed(list(rows.columns), ours))
            items = items.join(rows.set_axis(items.index))
        about = [name for name in items if name not in layers]
        long = items.melt(about, layers, "layer", ignore_index=False).dropna(subset="value")
        long = long.sort_index(kind="stable").reset_index(drop=True).astype({"layer": int})
        if self.request.experiment == "agreement":
            long["correct"] = (long["value"] > 0).astype(int)
        return long

    def _read(self, name: str) -> pd.DataFrame:
        try:
            return pd.read_parquet(self.checked(f"{name}.parquet"))
        except (OSError, ValueError) as error:
            raise unreadable(self.folder, error) from error


def method(experiment: str) -> str:
    """The experiment's method in brief, as Markdown."""
    return (Path(__file__).with_name("methods") / f"{experiment}.md").read_text(encoding="utf-8")


def unreadable(folder: Path, error: Exception) -> LayerwiseError:
    if access.is_visitor():  # the cause names a path too
        return LayerwiseError(f"The run {folder.name} cannot be read. Delete it, or run it again.")
    return LayerwiseError(
        f"The run in {folder} cannot be read ({first_line(error)}). Restore or remove that folder."
    )
