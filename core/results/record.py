"""What a run was asked to do, and where its numbers came from."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from ..data.userdata import Layout

FORMAT_VERSION = 1
READS = "the model reads"  # a setting that only the runs of causal models have
CHANCE = "chance"  # a fact, where that of the accuracy depends on the items
Value = str | int | bool | tuple[str, ...] | None
_FIRST_FIELDS = (
    "experiment", "model", "lang", "protocol", "dataset", "scoring", "precision", "limit",
    "finetune", "lens", "last_layer", "data",
)  # fmt: skip


@dataclass(frozen=True)
class Request:
    experiment: str
    model: str
    lang: str
    protocol: str = "default"
    dataset: str | None = None  # for an experiment that offers several
    scoring: str = "form"
    precision: str = "exact"
    limit: int | None = None
    finetune: bool = False
    lens: str = "raw"
    last_layer: bool = False  # whether the other layers are left unread
    data: str | None = None  # the name of the user's file
    sheet: str | None = None  # of that file
    keep_lang: bool = False  # whether to run even if that file seems to be in another language
    column: tuple[str, ...] = ()  # this and the next two are that file's `Layout`
    good: tuple[str, ...] = ()
    count_from: int | None = None

    # Other options that an experiment declares, where they differ from their defaults.
    more: dict[str, Value] = field(default_factory=dict, hash=False)

    # The options of all experiments.
    COMMON: ClassVar = ("precision", "limit", "data", "sheet", "keep_lang", *Layout._fields)

    @property
    def layout(self) -> Layout:
        return Layout(self.column, self.good, self.count_from)

    def values(self) -> dict[str, Value]:
        return {name: value for name, value in vars(self).items() if name != "more"} | self.more

    def changed(self) -> dict[str, Value]:
        """What differs from a plain request."""
        plain = type(self)(self.experiment, self.model, self.lang).values()
        return {
            name: value for name, value in self.values().items() if value != plain.get(name, ...)
        }

    def with_values(self, **values: Any) -> "Request":
        known = {name: value for name, value in values.items() if name in vars(self)}
        more = {name: value for name, value in values.items() if name not in known}
        return replace(self, **known, more=self.more | more)

    def identity(self) -> dict[str, Value]:
        """What tells runs apart. A new option counts only where it is used, so old runs keep it."""
        first = {name: getattr(self, name) for name in _FIRST_FIELDS}
        # A run's settings name its sheet, and keeping the language changes no number.
        return first | {k: v for k, v in self.changed().items() if k not in ("sheet", "keep_lang")}


@dataclass(frozen=True)
class Record:
    request: Request
    finished: str  # ISO 8601, in UTC
    revision: str  # of the model
    checksums: dict[str, str]  # sha256 of each data file
    seed: int
    versions: dict[str, str]
    settings: dict[str, int | float | str] = field(default_factory=dict)
    skipped: dict[str, dict[str, int]] = field(default_factory=dict)  # by data set, then reason
    best_layers: dict[str, int] = field(default_factory=dict)  # chosen on dev data
    facts: dict[str, float] = field(default_factory=dict)  # about the data, not the model
    notes: list[str] = field(default_factory=list)  # on how the user's file was read
    format_version: int = FORMAT_VERSION
