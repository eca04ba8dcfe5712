"""A real server and a real browser. The tests use them too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from layerwise.core.base.paths import ROOT

CHART = '[data-testid="stVegaLiteChart"] svg.marks, [data-testid="stVegaLiteChart"] canvas'


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@contextmanager
def server(
    options: Sequence[str] = (),
    command: Sequence[str] = (sys.executable, "-m", "layerwise.core.cli"),
    cwd: Path = ROOT,
) -> Iterator[tuple[str, int]]:
    """The app, started as a user starts it: its address and its process id."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [*command, "--port", str(port), "--no-browser", *options]
    with subprocess.Popen(words, cwd=cwd, stdout=subprocess.DEVNULL) as app:
        try:
            wait_for(port)
            yield f"http://127.0.0.1:{port}", app.pid
        finally:
            app.kill()


def wait_for(port: int) -> None:
    for _ in range(1200):
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise TimeoutError(f"The app did not start on port {port}.")
