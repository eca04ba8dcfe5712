"""Loading a model before it is asked for."""

import threading
from contextlib import suppress
from importlib import import_module

from .engine import checkpoints
from .errors import LayerwiseError

_DELAY = 1.0  # seconds, for the browser to draw the page that is already answered
_started: set[str] = set()
_importing = threading.Lock()


def start(model: str) -> None:
    """In the background, once. Somebody who only browses is never made to download anything."""
    if model not in _started:
        _started.add(model)
        timer = threading.Timer(_DELAY, _load, [model])
        timer.daemon = True
        timer.start()


def import_engine() -> None:
    """Two threads that import torch and transformers at once can each find the other's half."""
    with _importing:
        import_module(".engine.models", __package__)


def _load(name: str) -> None:
    with suppress(LayerwiseError):  # the first sentence will say what is wrong
        if checkpoints.on_disk(name):
            import_engine()
            from .engine import models

            if models.has_room():
                model = models.load(name)
                states = model.network.states([model.vocabulary.encode("Warm.").ids])
                list(model.network.logits(states[:, 0]))  # reads the head in from disk
