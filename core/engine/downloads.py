"""A model's files from the hub."""

import errno
import io
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import ExitStack
from fnmatch import filter as matching
from functools import partial
from typing import Any

from ..base.errors import ModelError, first_line, quoted
from ..base.model_names import label
from ..base.progress import Meter
from . import devices, memory

VOCABULARY = ["tokenizer.json", "vocab.*", "*.model"]
WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]  # in order of preference
_TIMEOUT, _LONGEST_WAIT = 10, 86400  # seconds


def download(name: str, weights: bool) -> None:
    """`name` is a hub id, with any @revision."""
    try:
        _download(name, weights)
    except ModelError:
        raise
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        raise ModelError(f"Model {quoted(name)} {_why_not(name, error)}") from error


def _why_not(name: str, error: BaseException) -> str:
    from huggingface_hub import errors

    repository, _, revision = name.partition("@")
    while isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__  # it wraps whatever kept the hub from answering
    status = getattr(getattr(error, "response", None), "status_code", 0)
    log_in = 'log in with "hf auth login" or set HF_TOKEN'
    if isinstance(error, errors.GatedRepoError):
        return f"is gated. Accept its terms at huggingface.co/{repository}, and then {log_in}."
    if isinstance(error, errors.RevisionNotFoundError):
        return f"has no revision {quoted(revision)}. Use one of its branches, tags or commits."
    if isinstance(error, errors.RepositoryNotFoundError) or status in (401, 403, 404):
        return (
            "is not a folder here, and the hub does not show it. Check the name or, if the model "
            f"is private, {log_in}."
        )
    if status == 429:
        return f"has to wait: the hub has had too many requests. Try in a few minutes, or {log_in}."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
        return f"cannot be saved ({error.strerror}). Free some space, or move HF_HOME."
    return (
        f"is not on this machine and could not be downloaded ({first_line(error)}). Check the "
        "connection and try again, or use a model that is here."
    )


def _download(name: str, weights: bool) -> None:
    from huggingface_hub import constants, model_info, snapshot_download

    # People set a huge number to mean "never", and the hub's HTTP library overflows on it.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    repository, _, revision = name.partition("@")
    info = model_info(repository, revision=revision or None, timeout=_TIMEOUT)
    if weights and info.safetensors and (most := devices.only_memory()):
        memory.check_room(name, 2 * info.safetensors.total, most)  # even in half precision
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
    stopped = threading.Event()  # as when the user presses Stop or Ctrl-C

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False)
            super().__init__(*args, **options)
            bars.append(self)

        def update(self, n: float | None = 1) -> None:
            if stopped.is_set():
                raise CancelledError
            super().update(n or 0)

    meter, shown = Meter(title, 1), 0.0
    with ThreadPoolExecutor(1) as thread, ExitStack() as on_leaving:
        on_leaving.callback(stopped.set)
        fetching = thread.submit(fetch, tqdm_class=Bar)
        while wait([fetching], timeout=0.2).not_done:
            done = max(
                (bar.n / bar.total for bar in bars if bar.total and bar.unit == "B"), default=0
            )
            meter.advance(done - shown)
            shown = done
    fetching.result()
    meter.advance(1)
