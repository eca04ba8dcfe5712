"""A model with its language, device and precision, which can be named without loading it."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .. import languages
from ..base.choices import PRECISIONS, check_choice
from ..base.errors import ModelError, quoted
from . import checkpoints, devices, in_memory
from .imports import import_engine

if TYPE_CHECKING:
    from .models import Model

# A hub id with any @revision, a folder, or a transformers model with its tokenizer.
ModelSource = str | os.PathLike[str] | tuple[Any, Any] | None


@dataclass(frozen=True)
class Setup:
    model: str
    language: languages.Language
    device: str | None = None
    precision: str = "exact"
    untrained: bool = False  # for a control: the same network, with random weights

    @classmethod
    def of(
        cls,
        model: ModelSource = None,
        lang: str = "en",
        device: str | None = None,
        precision: str = "exact",
    ) -> "Setup":
        language = languages.get(lang)
        check_choice("Precision", precision, PRECISIONS)
        devices.check_name(device)
        name = model_name(model) or default_model(language)
        return cls(name, language, device, precision)

    def load(self) -> "Model":
        """The model. This is where torch is first imported."""
        import_engine()
        from . import models

        return models.load(self.model, self.device, self.precision, self.untrained)

    def identity(self) -> tuple[str, str, str]:
        """What decides the model's numbers, for cache keys. Downloads it, but does not load it."""
        name = f"{self.model}, untrained" if self.untrained else self.model
        return name, checkpoints.fetch(self.model).revision, self.precision


def default_model(language: languages.Language) -> str:
    """The language's own, unless a server for visitors does not offer it."""
    offered = checkpoints.offered()
    return language.model if language.model in offered else offered[0]


def model_name(model: ModelSource) -> str:
    """Empty for none."""
    if model is None or isinstance(model, str | os.PathLike):
        return checkpoints.canonical(os.fspath(model or ""))
    if isinstance(model, list | tuple) and all(isinstance(name, str) for name in model):
        raise ModelError(f"The model {quoted(model)} is a list of names. Give one in each call.")
    return in_memory.adopt(model)
