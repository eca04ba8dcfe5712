"""Experiments over whole corpora. Each is one module, of the shape that `base` describes."""

import platform
from datetime import UTC, datetime
from importlib import import_module, metadata

from .. import store
from ..corpora import files
from ..errors import LayerwiseError, quoted
from ..options import PROTOCOLS, Setup, check_choice
from ..results import storage, table
from ..results.record import EXPERIMENTS, SCORINGS, Record, Request
from ..results.storage import Result
from ..sampling import SEED
from .base import Measurement

_LANGUAGES = {"head-direction": "ru", "splits": "he", "tasks": "he"}  # where not English
_LIBRARIES = ("layerwise", "torch", "transformers", "tokenizers", "pymorphy3", "kiwipiepy")


def run(
    experiment: str,
    *,
    model: str | None = None,
    lang: str | None = None,
    protocol: str = "default",
    dataset: str | None = None,
    scoring: str = "form",
    limit: int | None = None,
    finetune: bool = False,
    fresh: bool = False,
    device: str | None = None,
    precision: str = "exact",
) -> Result:
    """Run an experiment, and keep the result among the user's runs.

    An interrupted run goes on from where it was, unless `fresh`, which reads no cache.
    """
    setup = Setup.of(model, lang or _LANGUAGES.get(experiment, "en"), device, precision)
    dataset = dataset or ("gulordava" if experiment == "agreement" else None)
    request = Request(
        experiment,
        setup.model,
        setup.language.code,
        protocol,
        dataset,
        scoring,
        precision,
        limit,
        finetune,
    )
    with store.fresh(fresh):
        return carry_out(request, device)


def carry_out(request: Request, device: str | None = None, *, ship: bool = False) -> Result:
    _check(request)
    setup = Setup.of(request.model, request.lang, device, request.precision)
    module = import_module(f".{request.experiment.replace('-', '_')}", __name__)
    with files.recording() as checksums:
        measured: Measurement = module.measure(request, setup)
    if not measured.scores:
        reasons = {reason for counts in measured.skipped.values() for reason in counts}
        raise LayerwiseError(
            f"Model {quoted(request.model)} could score no item ({'; '.join(sorted(reasons))}). "
            f"Use a model for {setup.language.name}, or a higher limit."
        )
    record = Record(
        request,
        finished=datetime.now(UTC).isoformat(timespec="seconds"),
        revision=measured.revision or setup.identity()[1],
        checksums=checksums,
        seed=SEED,
        versions=_versions(),
        settings=measured.settings,
        skipped={name: dict(counts) for name, counts in measured.skipped.items()},
        best_layers=measured.best_layers,
        facts=measured.facts,
    )
    rows = table.summarise(request, measured.scores)
    return storage.save(record, rows, table.itemise(measured.items), measured.weights, ship=ship)


def _check(request: Request) -> None:
    check_choice("Experiment", request.experiment, EXPERIMENTS)
    check_choice("Protocol", request.protocol, PROTOCOLS)
    check_choice("Scoring", request.scoring, SCORINGS)
    if request.limit is not None and request.limit < 1:
        raise LayerwiseError(f"The limit {request.limit} leaves nothing to run. Use 1 or more.")
    if request.experiment != "agreement" and (request.dataset or request.scoring != "form"):
        raise LayerwiseError(
            f"{request.experiment} has no choice of data set or scoring, which are options of "
            "agreement. Leave them out."
        )
    if request.finetune and request.experiment != "tasks":
        raise LayerwiseError(f"{request.experiment} trains no model. Use --finetune with tasks.")
    if request.protocol != "default" and request.experiment in ("splits", "tasks"):
        raise LayerwiseError(
            f"{request.experiment} has one protocol. Leave it out; the paper's way with tasks is "
            "--finetune."
        )


def _versions() -> dict[str, str]:
    installed = {package.name: package.version for package in metadata.distributions()}
    versions = {name: installed[name] for name in _LIBRARIES if name in installed}
    return {"python": platform.python_version(), **versions}
