"""Runs in the background, for an interface that must stay responsive meanwhile."""

import logging
import threading
from dataclasses import dataclass, field

from . import experiments, progress
from .errors import LayerwiseError, first_line
from .results.record import Request
from .results.storage import Result


class _Stopped(BaseException):
    """Not an Exception, so that no handler on the way mistakes it for a fault."""


@dataclass
class Job:
    request: Request
    update: progress.Update = field(
        default_factory=lambda: progress.Update("Waiting to start", 0, None)
    )
    result: Result | None = None
    error: str = ""
    running: bool = True
    stop_asked: bool = False

    def _report(self, update: progress.Update) -> None:
        if self.stop_asked:
            raise _Stopped
        self.update = update

    def _work(self) -> None:
        try:
            with _one_at_a_time, progress.reporting(self._report):
                self._report(progress.Update("Starting", 0, None))
                self.result = experiments.carry_out(self.request)
        except _Stopped:
            pass
        except LayerwiseError as error:
            self.error = str(error)
        except Exception as error:  # a thread has no caller to tell
            logging.getLogger(__name__).exception("The run failed")
            self.error = f"The run failed ({first_line(error)}). The server's log has the details."
        finally:
            self.running = False


_jobs: dict[Request, Job] = {}
_one_at_a_time = threading.Lock()


def start(request: Request) -> None:
    """Start the run, unless it is under way. One that was stopped goes on from where it was."""
    if request not in _jobs or not _jobs[request].running:
        _jobs.pop(request, None)
        job = _jobs[request] = Job(request)
        threading.Thread(target=job._work, daemon=True).start()


def of(experiment: str) -> list[Job]:
    """This process's jobs for an experiment, oldest first."""
    return [job for request, job in list(_jobs.items()) if request.experiment == experiment]
