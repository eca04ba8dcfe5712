"""What a run was asked to do, and where its numbers came from."""

from dataclasses import dataclass, field

FORMAT_VERSION = 1
EXPERIMENTS = ("word-order", "head-direction", "agreement", "gender", "splits", "tasks")
TRAINED_VOCABULARIES = "wordpiece"  # as the model of `splits`: train vocabularies of several sizes
SCORINGS = ("form", "sentence")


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

    def command(self) -> list[str]:
        """The command line that makes this run."""
        words = ["layerwise", "run", self.experiment, "--model", self.model, "--lang", self.lang]
        plain = Request(self.experiment, self.model, self.lang)
        for option in ("protocol", "dataset", "scoring", "precision", "limit"):
            if getattr(self, option) != getattr(plain, option):
                words += [f"--{option}", str(getattr(self, option))]
        return words + ["--finetune"] * self.finetune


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
    format_version: int = FORMAT_VERSION
