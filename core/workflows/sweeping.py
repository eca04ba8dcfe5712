"""Many runs at once: one after another here, or side by side on a Dask cluster."""

import asyncio
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from typing import Any

from ..base import extras, progress, store
from ..base.arguments import documented
from ..base.errors import LayerwiseError, NoDataError, first_line, quoted
from ..results import storage
from ..results.declaration import all_options, experiment_named
from ..results.record import Request
from ..results.result import Result
from ..training import saved_epochs
from . import requests, running

_CONNECT_SECONDS = 10
_Computed = storage.Finished | tuple[str, bool]  # or why not, and whether for want of data


@dataclass(frozen=True)
class Swept:
    request: Request
    result: Result | None
    problem: str = ""
    failed: bool = False  # false for a combination that merely has no data


@documented
def sweep(
    names: Sequence[str],
    *,
    models: Sequence[str] = (),
    langs: Sequence[str] = (),
    scheduler: str | None = None,
    device: str | None = None,
    fresh: bool = False,
    **options: Any,
) -> list[Swept]:
    """Each experiment for each model and language, kept among the user's runs.

    Args:
        names: the experiments, as for `run`.
        models: hub ids or folders. The default is each language's own.
        langs: ISO 639-1 codes. The default is each experiment's own.
        scheduler: the address of a Dask scheduler, to run them side by side.
        options: those of `run`. Each goes to the experiments that have it.
    """
    grid = []
    for name, model, lang in product(names, models or [""], langs or [""]):
        others = [x for x in all_options() if not experiment_named(name).option(x)]
        own = {option: value for option, value in options.items() if option not in others}
        grid.append(requests.request_for(name, model, lang, **own))
    storage.check_writable()
    with store.fresh(fresh):
        done = {swept.request: swept for swept in carry_out_all(grid, scheduler, device)}
    return [done[request] for request in dict.fromkeys(grid)]


def carry_out_all(
    grid: Sequence[Request], scheduler: str | None, device: str | None, *, ship: bool = False
) -> Iterator[Swept]:
    """Each run as it ends. Workers send their results back, so they need share no disk with us."""
    # By model, so that a process loads each one once.
    ordered = sorted(dict.fromkeys(grid), key=lambda request: (request.model, request.precision))
    meter = progress.Meter("Runs", len(ordered))
    arguments = device, store.is_fresh()
    here = ((request, _compute(request, *arguments)) for request in ordered)
    for request, computed in _on_cluster(scheduler, ordered, arguments) if scheduler else here:
        if isinstance(computed, storage.Finished):
            result = storage.save(computed, ship=ship)
            saved_epochs.remove(request, computed.checkpoints)
            yield Swept(request, result)
        else:
            yield Swept(request, None, computed[0], failed=not computed[1])
        meter.advance(1)


def _compute(request: Request, device: str | None, fresh: bool) -> _Computed:
    try:
        with store.fresh(fresh):
            return running.compute(request, device=device)
    except LayerwiseError as error:
        return str(error), isinstance(error, NoDataError)


def _on_cluster(
    scheduler: str, grid: Sequence[Request], arguments: tuple[str | None, bool]
) -> Iterator[tuple[Request, _Computed]]:
    extras.require(f"The scheduler {quoted(scheduler)} needs Dask", "cluster")
    from distributed import Client, as_completed

    try:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own event loop is running
            thread.submit(
                asyncio.run, asyncio.wait_for(_greet(scheduler), _CONNECT_SECONDS)
            ).result()
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LayerwiseError(
            f"The scheduler {quoted(scheduler)} does not answer ({first_line(error)}). "
            'Start one with "dask scheduler", or leave out --scheduler.'
        ) from error
    with client:
        # Dask hands a dead worker's runs to another. Not pure: a model's folder may have changed.
        futures = {client.submit(_compute, r, *arguments, pure=False): r for r in grid}
        for future in as_completed(futures, loop=client.loop):
            try:
                computed = future.result()
            except Exception as error:  # whatever killed the run there, the others go on
                computed = f"Its worker failed ({first_line(error)}). See that worker's log.", False
            request = futures.pop(future)
            yield request, computed
            if isinstance(computed, storage.Finished) and computed.checkpoints:  # it is saved now
                client.run(saved_epochs.remove, request, computed.checkpoints, on_error="ignore")


async def _greet(scheduler: str) -> None:
    """Dask's client waits for ever at a port that is open but is no scheduler's."""
    from distributed.comm.core import connect

    await (await connect(scheduler)).close()
