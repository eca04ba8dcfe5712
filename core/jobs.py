"""Runs in the background, for an interface that must stay responsive meanwhile."""

import logging
import threading
from contextvars import copy_context
from dataclasses import dataclass, field

from . import access, experiments, progress, turns, warming
from .errors import LayerwiseError
from .results.record import Request
from .results.result import Result
from .userdata import Data

MOST_QUEUED = 8  # in a server for visitors, each of whom may have one
_REMEMBERED = 200  # finished jobs, for their owners to come back to


class _Stopped(BaseException):
    """Not an Exception, so that no handler on the way mistakes it for a fault."""


@dataclass(eq=False)
class Job:
    request: Request
    data: Data | None
    owner: str = field(default_factory=access.who)
    update: progress.Update = field(
        default_factory=lambda: progress.Update("Waiting for another run to end", 0, None)
    )
    result: Result | None = None
    error: str = ""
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
                    warming.import_engine()
                    self.result = experiments.carry_out(self.request, self.data)
            finally:
                _one_at_a_time.release()
        except _Stopped:
            pass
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
    job = Job(request, data)
    with _listing:
        running = [other for other in _jobs if other.running]
        own = [other for other in running if other.owner == job.owner]
        if any(_same_work(job, other) for other in own):
            return
        if access.is_visitor() and (own or len(running) >= MOST_QUEUED):
            raise LayerwiseError(
                "You have a run under way, and one at a time is the limit here. Wait, or stop it."
                if own
                else f"{MOST_QUEUED} runs are waiting, which is the limit. Try again in a while."
            )
        ended = [j for j in _jobs if not j.running and (j.request, j.owner) != (request, job.owner)]
        _jobs[:] = [*ended[-_REMEMBERED:], *running, job]
    threading.Thread(target=copy_context().run, args=(job._work,), daemon=True).start()


def own() -> list[Job]:
    """The asker's jobs in this process, oldest first."""
    return [job for job in list(_jobs) if job.owner == access.who()]


def _same_work(one: Job, other: Job) -> bool:
    checksums = {data and data.checksum for data in (one.data, other.data)}
    return one.request == other.request and len(checksums) == 1
