"""Experiments over whole corpora. Each is one module, of the shape that `base` describes."""

import os
from datetime import UTC, datetime
from importlib import import_module
from itertools import islice

from .. import store, userdata
from ..corpora import files
from ..errors import LayerwiseError, quoted
from ..instruments.reading import check_script
from ..languages import WrongLanguageError
from ..options import Setup
from ..results import storage, table
from ..results.record import TRAINED_VOCABULARIES, Record, Request, versions
from ..results.result import Result
from ..sampling import SEED
from ..userdata import Data
from .base import Measurement
from .requests import check, request_for


def run(
    experiment: str,
    *,
    model: str | None = None,
    lang: str | None = None,
    data: str | os.PathLike[str] | None = None,
    protocol: str = "default",
    lens: str = "raw",
    dataset: str | None = None,
    scoring: str | None = None,
    last_layer: bool = False,
    limit: int | None = None,
    finetune: bool = False,
    fresh: bool = False,
    device: str | None = None,
    precision: str = "exact",
) -> Result:
    """Run an experiment on its own test sets or on the file `data`, and keep the result.

    An interrupted run goes on from where it was, unless `fresh`, which reads no cache.
    """
    own = None if data is None else userdata.load(data)
    lang = lang or (own.language.code if own and own.language else None)
    request = request_for(
        experiment, model, lang, data=own and own.name, protocol=protocol, lens=lens,
        dataset=dataset, scoring=scoring, last_layer=last_layer, limit=limit, finetune=finetune,
        precision=precision,
    )  # fmt: skip
    with store.fresh(fresh):
        return carry_out(request, own, device)


def carry_out(request: Request, data: Data | None = None, device: str | None = None) -> Result:
    storage.check_writable()
    return storage.save(compute(request, data, device))


def compute(
    request: Request, data: Data | None = None, device: str | None = None
) -> storage.Finished:
    check(request)
    setup = _setup(request, device)
    if data:
        check_data(request, data)
    module = import_module(f".{request.experiment.replace('-', '_')}", __name__)
    with files.recording() as checksums:
        measured: Measurement = module.measure(request, setup, data)
    if not measured.scores:
        reasons = {reason for counts in measured.skipped.values() for reason in counts}
        raise LayerwiseError(
            f"Model {quoted(request.model)} could score no item ({'; '.join(sorted(reasons))}). "
            f"Check the sentences, or use a model for {setup.language.name} or a higher limit."
        )
    record = Record(
        request,
        finished=datetime.now(UTC).isoformat(timespec="seconds"),
        revision=measured.revision or setup.identity()[1],
        checksums=checksums | ({data.name: data.checksum} if data else {}),
        seed=SEED,
        versions=versions(),
        settings=measured.settings | ({"data read as": data.read_as} if data else {}),
        skipped={name: dict(counts) for name, counts in measured.skipped.items()},
        best_layers=measured.best_layers,
        facts=measured.facts,
    )
    tables = {
        "table": table.summarise(request, measured.scores),
        "items": table.itemise(measured.items),
    }
    rows = data.frame() if data and measured.rows is None else measured.rows
    if rows is not None:
        reasons_by_row = [measured.left_out.get(item, "") for item in rows["item"]]
        tables["rows"] = rows.rename(columns={"skipped": "skipped_yours"}).assign(
            skipped=reasons_by_row
        )
    return storage.Finished(record, tables, measured.weights, data.raw if data else None)


def check_data(request: Request, data: Data) -> None:
    """Refuse a file that does not suit the experiment, or is plainly in another language."""
    data.require(request.experiment)
    setup = _setup(request)
    if data.language and data.language != setup.language and setup.model == setup.language.model:
        raise WrongLanguageError(data.name, f"not {setup.language.name}", data.language)
    opening = " ".join(islice(data.sentences().values(), 50))
    check_script(setup, opening, any_language=request.experiment in ("agreement", "splits"))


def _setup(request: Request, device: str | None = None) -> Setup:
    no_model = (request.experiment, request.model) == ("splits", TRAINED_VOCABULARIES)
    return Setup.of(None if no_model else request.model, request.lang, device, request.precision)
