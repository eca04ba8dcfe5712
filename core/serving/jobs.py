"""Runs in the background, for an interface that must stay responsive meanwhile."""

import logging
import threading
from contextvars import copy_context
from dataclasses import dataclass, field
from uuid import uuid4

import pandas as pd

from ..base import host, progress
from ..base.errors import LayerwiseError
from ..data.userdata import Data
from ..engine.imports import import_engine, import_transformers
from ..results.record import Request
from ..results.result import Result
from ..results.storage import UnsavedError
from ..workflows import running
from . import turns, visitors

MOST_QUEUED = 8  # in a server for visitors, each of whom may have one
_REMEMBERED = 200  # finished jobs, for their owners to come back to


class _Stopped(BaseException):
    """Not an Exception, so that no handler on the way mistakes it for a fault."""


@dataclass(eq=False)
class Job:
    request: Request
    data: Data | None  # until it ends
    checksum: str  # of the data
    id: str = field(default_factory=lambda: uuid4().hex)
    owner: str = field(default_factory=visitors.who)
    update: progress.Update = field(
        default_factory=lambda: progress.Update("Waiting for another run to end", 0, None)
    )
    result: Result | None = None
    error: str = ""
    unsaved: pd.DataFrame | None = None  # the table of a run that could not be kept
    running: bool = True
    stop_asked: bool = False

    def _stop_if_asked(self) -> None:
        if self.stop_asked:
            raise _Stopped

    def _report(self, update: progress.Update) -> None:
        self._stop_if_asked()
        self.update = update

    def _work(self) -> None:
        try:
            while not _one_at_a_time.acquire(timeout=0.2):
                self._stop_if_asked()
            try:
                with progress.reporting(self._report), turns.background(self._stop_if_asked):
                    self._report(progress.Update("Starting", 0, None))
                    import_engine()
                    import_transformers()
                    self.result = running.carry_out(self.request, self.data)
            finally:
                _one_at_a_time.release()
        except _Stopped:
            pass
        except UnsavedError as error:
            self.error, self.unsaved = str(error), error.table
        except LayerwiseError as error:
            self.error = str(error)
        except Exception:  # a thread has no caller to tell
            logging.getLogger(__name__).exception("The run failed")
            self.error = "The run failed. The server's log has the details."
        finally:
            self.running, self.data = False, None


_jobs: list[Job] = []
_listing, _one_at_a_time = threading.Lock(), threading.Lock()


def start(request: Request, data: Data | None = None) -> None:
    """Start the run, unless it is under way. One that was stopped goes on from where it was."""
    job = Job(request, data, data.checksum if data else "")
    with _listing:
        under_way = [other for other in _jobs if other.running]
        own = [other for other in under_way if other.owner == job.owner]
        if any(_same_work(job, other) for other in own):
            return
        if host.current.is_shared and (own or len(under_way) >= MOST_QUEUED):
            raise LayerwiseError(
                "You have a run under way, and one at a time is the limit here. Wait, or stop it."
                if own
                else f"{MOST_QUEUED} runs are waiting, which is the limit. Try again in a while."
            )
        ended = [other for other in _jobs if not other.running and not _replaces(job, other)]
        _jobs[:] = [*ended[-_REMEMBERED:], *under_way, job]
    threading.Thread(target=copy_context().run, args=(job._work,), daemon=True).start()


def own() -> list[Job]:
    """The asker's jobs in this process, oldest first."""
    return [job for job in list(_jobs) if job.owner == visitors.who()]


def dismiss(job: Job) -> None:
    """Forget a job that has ended."""
    with _listing:
        _jobs[:] = [other for other in _jobs if other is not job]


def _same_work(one: Job, other: Job) -> bool:
    return (one.request, one.checksum, one.owner) == (other.request, other.checksum, other.owner)


def _replaces(new: Job, ended: Job) -> bool:
    """An unsaved table stays, since the second try may fail too."""
    return _same_work(new, ended) and ended.unsaved is None
