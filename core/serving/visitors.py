"""A server for others: who is asking, and what they may use."""

import hashlib
import json
import os
from contextvars import ContextVar
from pathlib import Path

from ..base import host, paths
from ..base.model_names import SHIPPED_MODELS
from .turns import Server

MODELS_SETTING = "LAYERWISE_SERVED_MODELS"
LOOPBACK = ("localhost", "127.0.0.1", "::1")

_visitor: ContextVar[str] = ContextVar("visitor", default="unknown")


class SharedServer(Server):
    """Everyone in this process is a visitor, whether or not they are identified."""

    is_shared = True
    most_rows = 10_000
    most_bytes = 10 * 2**20
    most_runs = 20

    def __init__(self) -> None:
        listed: dict[str, str] = {}
        allowed = json.loads(os.environ.get(MODELS_SETTING, "[]")) or SHIPPED_MODELS
        for model in dict.fromkeys(allowed):
            name = Path(model).name if Path(model).is_absolute() else model
            listed[f"{name}-{len(listed) + 1}" if name in listed else name] = model
        self.models = listed

    def runs_folder(self) -> Path:
        return paths.user_data() / "visitors" / _visitor.get()


def serve(shared: bool) -> None:
    """Make this process a server. One that is shared stays so."""
    kind = SharedServer if shared else Server
    if not isinstance(host.current, kind):
        host.current = kind()


def identify(secret: str) -> None:
    """This thread now works for the visitor who holds the secret."""
    _visitor.set(hashlib.sha256(secret.encode()).hexdigest()[:32])


def who() -> str:
    """Empty for the owner."""
    return _visitor.get() if host.current.is_shared else ""
