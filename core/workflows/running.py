"""One run of an experiment, from a request to a kept result."""

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from .. import languages
from ..base import store
from ..base.arguments import arguments, documented
from ..base.errors import DataError, LayerwiseError, quoted
from ..base.sampling import SEED
from ..base.versions import versions
from ..data import userdata
from ..data.corpora import files
from ..data.userdata import Data, Layout, OtherLanguageError
from ..data.userdata.data import unclashed
from ..engine import memory
from ..engine.setup import ModelSource, Setup
from ..experiments.shared.reading import check_script
from ..results import storage, table
from ..results.declaration import all_options, experiment_named, experiments, suited
from ..results.record import READS, Record, Request
from ..results.result import Result
from ..text.findings import listed
from ..training import saved_epochs
from .requests import describe_option, request_for

_SAMPLED_SENTENCES, _SAMPLED_CHARACTERS = 50, 500  # that tell a file's language


@documented
def run(
    experiment: str,
    *,
    model: ModelSource = None,
    lang: str | None = None,
    data: str | os.PathLike[str] | pd.DataFrame | Iterable[Any] | None = None,
    sheet: str | None = None,
    columns: Mapping[str, str | Sequence[str]] | Sequence[str] | None = None,
    good: str | Sequence[str] | None = None,
    count_from: int | None = None,
    keep_lang: bool = False,
    limit: int | None = None,
    fresh: bool = False,
    device: str | None = None,
    precision: str = "exact",
    **options: Any,
) -> Result:
    """Run an experiment on its own test sets or on your data, and keep the result.

    A run that was interrupted goes on from where it was. The result has `table`, `by_item`,
    `finding`, `chart(by=...)` and `effects(...)`.
    """
    own, layout = None, Layout.of(columns, good, count_from)
    if isinstance(data, str | os.PathLike):
        named = userdata.named_language(os.fspath(data))
        lang = lang or (named.code if named else experiment_named(experiment).language)
        own = userdata.load(data, languages.get(lang).code, sheet, layout)
    elif data is not None:
        own = userdata.from_memory(data, layout)
    request = request_for(
        experiment, model, lang, data=own and own.name, sheet=own.sheet if own else sheet,
        keep_lang=keep_lang, limit=limit, precision=precision, **layout._asdict(), **options,
    )  # fmt: skip
    with store.fresh(fresh):
        return carry_out(request, own, device)


run.__doc__ = (run.__doc__ or "") + arguments(
    {"experiment": f"{listed(list(experiments()), 'or')}."}
    | {name: describe_option(name) for name in all_options()}
)


def again(run: Result, **changes: Any) -> tuple[Request, Data | None]:
    """What it takes to repeat a run, with another model or option, on its own copy of the file."""
    request = run.request
    given: dict[str, Any] = {x: request.values()[x] for x in ("model", "lang", *request.COMMON)}
    given |= run.experiment.unusual(request) | changes
    changed = request_for(request.experiment, **given)
    if not request.data:
        return changed, None
    return changed, userdata.read(
        request.data, run.data, request.lang, request.sheet, request.layout
    )


def carry_out(request: Request, data: Data | None = None, device: str | None = None) -> Result:
    storage.check_writable()
    finished = compute(request, data, device)
    result = storage.save(finished)
    saved_epochs.remove(request, finished.checkpoints)
    return result


def compute(
    request: Request, data: Data | None = None, device: str | None = None
) -> storage.Finished:
    setup = _setup(request, device)
    data, notes = check_data(request, data) if data else (None, [])
    with files.recording() as checksums, memory.as_mistake():
        measured = experiment_named(request.experiment).measure(request, setup, data)
    if not measured.scores:
        reasons = {reason for counts in measured.skipped.values() for reason in counts}
        raise LayerwiseError(
            f"Model {quoted(request.model)} could score no item ({'; '.join(sorted(reasons))}). "
            f"Check the sentences, or use a model for {setup.language.name} or a higher limit."
        )
    if not measured.revision and setup.load().network.is_causal:
        measured.settings[READS] = "leftwards"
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
    scores = [table.with_own_groups(part, data) if data else part for part in measured.scores]
    tables = {
        "table": table.summarise(request, scores),
        "items": table.itemise(measured.items),
    }
    rows = data.frame() if data and measured.rows is None else measured.rows
    if rows is not None:
        reasons_by_row = [measured.left_out.get(item, "") for item in rows["item"]]
        renamed = rows.rename(columns=unclashed(list(rows.columns), ["skipped"]))
        tables["rows"] = renamed.assign(skipped=reasons_by_row)
    raw = data.raw if data else None
    return storage.Finished(record, tables, measured.weights, raw, measured.checkpoints)


def check_data(request: Request, data: Data) -> tuple[Data, list[str]]:
    """The file as the experiment reads it, and notes on it. One that does not suit is refused."""
    experiment = experiment_named(request.experiment)
    if experiment not in (others := suited(data)):
        names = quoted(", ".join(data.header), 300)
        columns = f" Its columns are {names}. Say which is which with --column ROLE=NAME."
        raise DataError(
            f"{quoted(data.name)} was read as {data.read_as}, which {experiment.name} cannot use. "
            f"Give it {experiment.inputs.described}, or run {' or '.join(x.name for x in others)}."
            + (columns if len(data.header) > 1 else "")
        )
    data = experiment.inputs.reshape(data)
    return data, [*data.notes, *_check_language(request, data)]


def _check_language(request: Request, data: Data) -> list[str]:
    experiment = experiment_named(request.experiment)
    setup = _setup(request)
    sentences = list(data.sentences().values())
    spread = sentences[:: max(len(sentences) // _SAMPLED_SENTENCES, 1)]
    sample = " ".join(sentence[:_SAMPLED_CHARACTERS] for sentence in spread)
    # Where only the right model is needed, one that was named may well be that.
    any_language = experiment.inputs.any_language
    likely = userdata.named_language(data.name) or userdata.other_language(sample, setup.language)
    if likely is None or likely == setup.language:
        check_script(setup, sample, any_language)
        return []
    if not request.keep_lang and not (any_language and setup.model != setup.language.model):
        raise OtherLanguageError(data.name, setup.language, likely)
    check_script(setup, sample, any_language)
    return [f"It seems to be {likely.name}, but is run as {setup.language.name}."]


def _setup(request: Request, device: str | None = None) -> Setup:
    no_model = request.model in experiment_named(request.experiment).other_models
    return Setup.of(None if no_model else request.model, request.lang, device, request.precision)
