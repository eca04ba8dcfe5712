"""Who is asking: the machine's owner, or a visitor to an app that is served to others."""

import hashlib
import json
import os
from contextvars import ContextVar
from pathlib import Path

from . import paths

MODELS_SETTING = "LAYERWISE_SERVED_MODELS"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
# What one visitor may ask for.
MOST_ROWS = 10_000
MOST_BYTES = 10 * 2**20
MOST_RUNS = 20

_visitor: ContextVar[str] = ContextVar("visitor", default="")
# Each listed model's hub id or folder, by the name that visitors know it by. None without visitors.
_models: dict[str, str] | None = None


def is_loopback(host: str | None) -> bool:
    return host in LOOPBACK


def serve_others(default_models: list[str]) -> None:
    """From now on everyone in this process is a visitor, whether or not they are identified."""
    global _models
    listed: dict[str, str] = {}
    for model in dict.fromkeys(json.loads(os.environ.get(MODELS_SETTING, "[]")) or default_models):
        name = Path(model).name if Path(model).is_absolute() else model
        listed[f"{name}-{len(listed) + 1}" if name in listed else name] = model
    _models = listed


def listed_models() -> list[str] | None:
    """The models that visitors may use, or None where there are no visitors."""
    return None if _models is None else list(_models)


def location(model: str) -> str:
    """The folder behind a visitor's name for a model. Any other name stays as it is."""
    return (_models or {}).get(model, model)


def is_visitor() -> bool:
    return _models is not None


def identify(secret: str) -> None:
    """This thread now works for the visitor who holds the secret."""
    _visitor.set(hashlib.sha256(secret.encode()).hexdigest()[:32])


def who() -> str:
    """Empty for the owner."""
    return (_visitor.get() or "unknown") if is_visitor() else ""


def runs_folder() -> Path:
    home = paths.user_data()
    return home / "visitors" / who() if is_visitor() else home / "runs"
