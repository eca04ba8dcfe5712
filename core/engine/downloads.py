"""A model's files from the hub."""

import io
from concurrent.futures import ThreadPoolExecutor, wait
from fnmatch import filter as matching
from functools import partial
from typing import Any

from ..base.model_names import label
from ..base.progress import Meter

VOCABULARY = ["tokenizer.json", "vocab.*", "*.model"]
WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]  # in order of preference
_TIMEOUT = 10  # seconds


def download(name: str, weights: bool) -> None:
    """`name` is a hub id, with any @revision."""
    from huggingface_hub import model_info, snapshot_download

    repository, _, revision = name.partition("@")
    info = model_info(repository, revision=revision or None, timeout=_TIMEOUT)
    files = [file.rfilename for file in info.siblings or []]
    fetch = partial(snapshot_download, repository, revision=revision or None)
    # The vocabulary and then the weights come last, so that they mark a download as whole.
    steps = [(["*.json", "*.txt"], VOCABULARY), (VOCABULARY, [])]
    if weights:
        steps += [([kind], []) for kind in WEIGHTS if matching(files, kind)][:1]
    for wanted, not_yet in steps:
        step = partial(fetch, allow_patterns=wanted, ignore_patterns=["*/*", *not_yet])
        _with_progress(step, f"Downloading {label(name)}")


def _with_progress(fetch: "partial[Any]", title: str) -> None:
    """The hub counts bytes in threads of its own, and a page can only be drawn from this one."""
    from tqdm import tqdm

    bars: list[Any] = []

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False)
            super().__init__(*args, **options)
            bars.append(self)

    meter, shown = Meter(title, 1), 0.0
    with ThreadPoolExecutor(1) as thread:
        fetching = thread.submit(fetch, tqdm_class=Bar)
        while wait([fetching], timeout=0.2).not_done:
            done = max(
                (bar.n / bar.total for bar in bars if bar.total and bar.unit == "B"), default=0
            )
            meter.advance(done - shown)
            shown = done
    fetching.result()
    meter.advance(1)
