"""Loading a model before it is asked for."""

import threading
from contextlib import suppress

from ..base.errors import LayerwiseError
from ..engine import checkpoints
from ..engine.imports import import_engine

_DELAY = 1.0  # seconds, for the browser to draw the page that is already answered
_started: set[str] = set()


def start(model: str) -> None:
    """In the background, once. Somebody who only browses is never made to download anything."""
    if model not in _started:
        _started.add(model)
        timer = threading.Timer(_DELAY, _load, [model])
        timer.daemon = True
        timer.start()


def _load(name: str) -> None:
    with suppress(LayerwiseError):  # the first sentence will say what is wrong
        if checkpoints.on_disk(name):
            import_engine()
            from ..engine import models

            if models.has_room():
                model = models.load(name)
                states = model.network.states([model.vocabulary.encode("Warm.").ids])
                list(model.network.logits(states[:, 0]))  # reads the head in from disk
