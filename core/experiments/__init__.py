"""Experiments over whole corpora. Each is one module, of the shape that `base` describes."""

import os
from datetime import UTC, datetime
from importlib import import_module

from .. import store, userdata
from ..corpora import files
from ..errors import LayerwiseError, quoted
from ..instruments.reading import check_script
from ..options import Setup
from ..results import storage, table
from ..results.record import TRAINED_VOCABULARIES, Record, Request, versions
from ..results.result import Result
from ..sampling import SEED
from ..tasks import saved_epochs
from ..userdata import Data, OtherLanguageError
from ..userdata.data import unclashed
from .base import Measurement
from .requests import check, language_for, request_for

_SAMPLED_SENTENCES, _SAMPLED_CHARACTERS = 50, 500  # that tell a file's language


def run(
    experiment: str,
    *,
    model: str | None = None,
    lang: str | None = None,
    data: str | os.PathLike[str] | None = None,
    sheet: str | None = None,
    keep_lang: bool = False,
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

    `sheet` names one of a workbook's. `keep_lang` runs a file that seems to be in another language.
    An interrupted run goes on from where it was, unless `fresh`, which reads no cache.
    """
    own = None
    if data is not None:
        named = userdata.named_language(os.fspath(data))
        lang = language_for(experiment, lang or (named.code if named else None)).code
        own = userdata.load(data, lang, sheet)
    request = request_for(
        experiment, model, lang, data=own and own.name, sheet=own.sheet if own else sheet,
        keep_lang=keep_lang, protocol=protocol, lens=lens, dataset=dataset, scoring=scoring,
        last_layer=last_layer, limit=limit, finetune=finetune, precision=precision,
    )  # fmt: skip
    with store.fresh(fresh):
        return carry_out(request, own, device)


def carry_out(request: Request, data: Data | None = None, device: str | None = None) -> Result:
    storage.check_writable()
    finished = compute(request, data, device)
    result = storage.save(finished)
    saved_epochs.remove(request, finished.checkpoints)
    return result


def compute(
    request: Request, data: Data | None = None, device: str | None = None
) -> storage.Finished:
    check(request)
    setup = _setup(request, device)
    notes = check_data(request, data) if data else []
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
        notes=notes,
    )
    tables = {
        "table": table.summarise(request, measured.scores),
        "items": table.itemise(measured.items),
    }
    rows = data.frame() if data and measured.rows is None else measured.rows
    if rows is not None:
        reasons_by_row = [measured.left_out.get(item, "") for item in rows["item"]]
        renamed = rows.rename(columns=unclashed(list(rows.columns), ["skipped"]))
        tables["rows"] = renamed.assign(skipped=reasons_by_row)
    raw = data.raw if data else None
    return storage.Finished(record, tables, measured.weights, raw, measured.checkpoints)


def check_data(request: Request, data: Data) -> list[str]:
    """Refuse a file that does not suit the experiment or the language, or give notes on it."""
    data.require(request.experiment)
    setup = _setup(request)
    sentences = list(data.sentences().values())
    spread = sentences[:: max(len(sentences) // _SAMPLED_SENTENCES, 1)]
    sample = " ".join(sentence[:_SAMPLED_CHARACTERS] for sentence in spread)
    # Listed forms and pieces need only the right model, and one that was named may well be that.
    any_language = request.experiment in ("agreement", "splits")
    likely = userdata.named_language(data.name) or userdata.other_language(sample, setup.language)
    if likely is None or likely == setup.language:
        check_script(setup, sample, any_language)
        return data.notes
    if not request.keep_lang and not (any_language and setup.model != setup.language.model):
        raise OtherLanguageError(data.name, setup.language, likely)
    check_script(setup, sample, any_language)
    return [*data.notes, f"It seems to be {likely.name}, but is run as {setup.language.name}."]


def _setup(request: Request, device: str | None = None) -> Setup:
    no_model = (request.experiment, request.model) == ("splits", TRAINED_VOCABULARIES)
    return Setup.of(None if no_model else request.model, request.lang, device, request.precision)
