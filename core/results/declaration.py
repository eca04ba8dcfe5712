"""What an experiment declares. Commands, pages, comparisons and reports know it only from this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from ..base.choices import check_choice
from ..base.commands import command
from ..data.userdata import Data, Kind
from ..engine.setup import Setup
from ..figures.view import View
from ..languages import Language
from .measurement import Measurement
from .record import Request, Value

if TYPE_CHECKING:
    from .result import Result

Measure = Callable[[Request, Setup, Data | None], Measurement]  # None for the built-in data


class Metric(NamedTuple):
    """A rate between 0 and 1, unless it has a `unit`."""

    title: str
    chance: float | None = None
    from_margin: bool = False  # whether its items are kept as margins, and count where over 0
    unit: str = ""

    @property
    def axis(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    def form(self, signed: bool = False) -> str:
        """How its values are printed."""
        return ("+" if signed else "") + (".2f" if self.unit else ".1%")


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    help: str
    choices: Mapping[str, str] = field(default_factory=dict)  # with plain names; none for a switch
    default: Value | Callable[[Request], Value] = False  # it may depend on the earlier options
    when_off: str = ""  # what a run's title says of a switch that is off
    takes_hours: bool = False  # which a shared server refuses
    # For a choice of built-in data: those that a language has.
    available: Callable[[Language], Sequence[str]] | None = None

    def offered(self, language: Language | None) -> list[str]:
        """The choices for a language's built-in data or, without one, for a user's file."""
        if not self.available:
            return list(self.choices)
        return list(self.available(language)) if language else []

    def usual(self, request: Request) -> Value:
        return self.default(request) if callable(self.default) else self.default

    def of(self, request: Request) -> Value:
        return request.values().get(self.name, self.usual(request))


class Inputs(NamedTuple):
    """The kinds of file that an experiment reads."""

    described: str  # for a user who gave it another kind
    made_for: Sequence[Kind] = ()  # for which it is offered first
    also: Sequence[Kind] = ()
    any_language: bool = False  # whether the right model is all that a language needs
    reshape: Callable[[Data], Data] = lambda data: data  # into a row for each of its items


@dataclass(frozen=True)
class Experiment:
    name: str
    title: str
    method: str  # in brief, as Markdown
    measure: Measure
    metrics: Mapping[str, Metric]
    inputs: Inputs
    options: Sequence[Option] = ()
    language: str = "en"  # the default
    set_languages: Mapping[str, str] = field(default_factory=dict)  # of sets that have only one
    many_languages: Sequence[str] = ()  # its sets that mix languages, whichever one is asked for
    # Whether it has data of its own in a language.
    built_in: Callable[[Language], object] = lambda _: False
    other_models: Mapping[str, str] = field(default_factory=dict)  # that are no checkpoints
    names: Mapping[str, str] = field(default_factory=dict)  # of data sets, readouts and conditions
    main_curve: Mapping[str, str] = field(default_factory=dict)  # if it is not the first
    # Whether two runs on different built-in sets, the first of them named, have the same items.
    shares_items: Callable[[Request, Request, str], bool] = lambda *_: False
    needs_same_file: bool = False  # for two runs on a user's files to pair up
    views: Callable[["Result"], Iterable[View]] = lambda _: ()  # besides those that any run has
    # What a reader of some of a run's rows has to know.
    remarks: Callable[["Result", pd.DataFrame], list[str]] = lambda *_: []
    # For a paper's paragraph of method: how a run's items got their values.
    how_scored: Callable[["Result"], str] = lambda _: ""
    # How it reads a file: a row for each item, with `item` and `read as`.
    preview: Callable[[Data, Language], pd.DataFrame] | None = None
    shipped: Sequence[Request] = ()
    # A call for each answer to ship in a language, on a device.
    examples: Callable[[Language, str | None], Iterable[Callable[[], object]]] = lambda *_: ()
    place: int = 100  # in lists of experiments

    def option(self, name: str) -> Option | None:
        return next((option for option in self.options if option.name == name), None)

    def unusual(self, request: Request) -> dict[str, Value]:
        """The options that a command has to name to get this run."""
        return {x.name: x.of(request) for x in self.options if x.of(request) != x.usual(request)}

    def command(self, request: Request) -> str:
        """The command line that makes a run."""
        common = {name: request.changed().get(name) for name in request.COMMON}
        options = {"model": request.model, "lang": request.lang, **self.unusual(request), **common}
        return command("run", self.name, **options)


_declared: dict[str, Experiment] = {}


def declare(experiment: Experiment) -> Experiment:
    _declared[experiment.name] = experiment
    return experiment


def experiments() -> dict[str, Experiment]:
    return {x.name: x for x in sorted(_declared.values(), key=lambda x: x.place)}


def experiment_named(name: str) -> Experiment:
    check_choice("Experiment", name, experiments())
    return _declared[name]


def takers(option: str) -> list[Experiment]:
    return [experiment for experiment in experiments().values() if experiment.option(option)]


def all_options() -> dict[str, list[Option]]:
    """By name. Several experiments may have an option, each with its own choices."""
    names = dict.fromkeys(option.name for x in experiments().values() for option in x.options)
    return {name: [option for x in takers(name) if (option := x.option(name))] for name in names}


def suited(data: Data) -> list[Experiment]:
    """The experiments that can use a file, the likeliest first."""
    every = experiments().values()
    made_for = [x for x in every if data.kinds & set(x.inputs.made_for)]
    return made_for + [x for x in every if data.kinds & set(x.inputs.also) and x not in made_for]


def measure_in(module: str) -> Measure:
    """A module's `measure`, imported at the first run, since torch takes seconds."""
    return lambda *arguments: import_module(module).measure(*arguments)
