"""What the code asks of the process that it runs in.

By default that is one person's script or command. `serving` puts a server's answers in its place.
"""

import threading
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from . import paths


class Host:
    is_shared = False  # whether strangers use it, who must not see its files or hold it for hours
    # The only models on offer: each one's hub id or folder, by the name that users know it by.
    models: Mapping[str, str] | None = None
    most_rows = 250_000
    most_bytes = 100 * 2**20
    most_runs: int | None = None

    _processor = threading.Lock()  # two passes at once only fight over the cores

    def runs_folder(self) -> Path:
        return paths.user_data() / "runs"

    def step(self) -> AbstractContextManager[object]:
        """Around one short use of a model."""
        return self._processor

    def background(self) -> AbstractContextManager[object]:
        """Around long work, which may be made to wait between its steps."""
        return nullcontext()

    def give_way(self) -> None:
        """Between the steps of training."""


current = Host()
