"""The options that every instrument and experiment shares."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import languages
from .engine import checkpoints, devices
from .errors import LayerwiseError, quoted

if TYPE_CHECKING:
    from .engine.models import Model

PRECISIONS = ("exact", "fast")
PROTOCOLS = ("default", "paper")
LENSES = ("raw", "fitted")
SCORINGS = ("auto", "form", "sentence")


@dataclass(frozen=True)
class Setup:
    model: str
    language: languages.Language
    device: str | None = None
    precision: str = "exact"

    @classmethod
    def of(
        cls,
        model: str | None = None,
        lang: str = "en",
        device: str | None = None,
        precision: str = "exact",
    ) -> "Setup":
        language = languages.get(lang)
        check_choice("Precision", precision, PRECISIONS)
        devices.check_name(device)
        name = checkpoints.canonical(str(model or "")) or default_model(language)
        return cls(name, language, device, precision)

    def load(self) -> "Model":
        """The model. This is where torch is first imported."""
        from .engine import models

        return models.load(self.model, self.device, self.precision)

    def identity(self) -> tuple[str, str, str]:
        """What decides the model's numbers, for cache keys. Downloads it, but does not load it."""
        return self.model, checkpoints.fetch(self.model).revision, self.precision


def default_model(language: languages.Language) -> str:
    """The language's own, unless a server for visitors does not offer it."""
    offered = checkpoints.offered()
    return language.model if language.model in offered else offered[0]


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise LayerwiseError(f"{name} {quoted(value)} is not known. Use {' or '.join(choices)}.")
