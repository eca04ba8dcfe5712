"""What a run was asked to do, and where its numbers came from."""

import platform
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib import metadata

FORMAT_VERSION = 1
EXPERIMENTS = ("word-order", "head-direction", "agreement", "gender", "splits", "tasks")
TRAINED_VOCABULARIES = "wordpiece"  # as the model of `splits`: train vocabularies of several sizes
ATLAS = "ntrex-atlas"  # as the data set of `word-order` and `splits`: parallel in 21 languages
_LIBRARIES = ("layerwise", "torch", "transformers", "tokenizers", "pymorphy3", "kiwipiepy")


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

    def options(self) -> dict[str, object]:
        """What differs from the defaults."""
        plain = asdict(Request(self.experiment, self.model, self.lang))
        return {name: value for name, value in asdict(self).items() if value != plain[name]}

    def command(self) -> list[str]:
        """The command line that makes this run."""
        options = self.options()
        if self.scoring != usual_scoring(self.experiment, self.protocol, self.dataset):
            options["scoring"] = self.scoring
        else:
            options.pop("scoring", None)
        return command("run", self.experiment, model=self.model, lang=self.lang, **options)


def usual_scoring(experiment: str, protocol: str, dataset: str | None) -> str:
    """In agreement, the paper's method and the Gulordava sets are defined on forms."""
    if experiment == "agreement":
        return "form" if protocol == "paper" or dataset == "gulordava" else "auto"
    return "auto" if experiment == "gender" else "form"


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


def command(name: str, /, *arguments: str, **options: object) -> list[str]:
    """A command line as its words. An option that is None is left out, and a list repeats it."""
    flags: list[str] = []
    for option, values in options.items():
        flag = f"--{option.replace('_', '-')}"
        for value in values if isinstance(values, list) else [values]:
            if value is True:
                flags.append(flag)
            elif value is not None and value is not False:
                flags += [f"{flag}={value}"] if str(value)[:1] == "-" else [flag, str(value)]
    if any(argument.startswith("-") for argument in arguments):
        return ["layerwise", name, *flags, "--", *arguments]
    return ["layerwise", name, *arguments, *flags]


@cache
def versions() -> dict[str, str]:
    installed = {name: metadata.distributions(name=name) for name in _LIBRARIES}
    found = {name: package.version for name, its in installed.items() for package in its}
    return {"python": platform.python_version(), **found}
