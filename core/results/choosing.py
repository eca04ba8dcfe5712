"""Finding and ordering stored runs."""

from collections import Counter
from collections.abc import Sequence

from .. import languages
from ..data.corpora.sentences import ATLAS
from ..figures.base import LANGUAGE_COLOURS
from . import storage
from .result import Result


def shipped(experiment: str, **wanted: object) -> list[Result]:
    """Those whose requests have these values. `model=None` is the language's default.

    Left out, unless they are asked for: the atlas's runs, those that mix languages, controls, and
    those with the fitted lens.
    """

    def matches(run: Result) -> bool:
        request, asked = run.request, {"lens": "raw", **wanted}
        if asked.get("model", "") is None:
            asked["model"] = languages.get(request.lang).model
        is_apart = (request.dataset == ATLAS or run.mixes_languages) and "dataset" not in asked
        is_plain = request.more.keys() <= asked.keys()
        return asked.items() <= request.values().items() and is_plain and not is_apart

    return in_order(list(filter(matches, storage.shipped(experiment))))


def in_order(runs: Sequence[Result]) -> list[Result]:
    """The shipped ones by language, each one's default first, and then the user's latest first."""

    def place(run: Result) -> tuple[object, ...]:
        request = run.request
        return (
            request.dataset == ATLAS or run.mixes_languages or bool(request.more),
            request.protocol,
            [*LANGUAGE_COLOURS, request.lang].index(request.lang),
            "dataset" in run.experiment.unusual(request),
            request.model != languages.get(request.lang).model,
            request.lens != "raw",
        )

    own = sorted((run for run in runs if not run.shipped), key=lambda run: run.record.finished)
    return sorted((run for run in runs if run.shipped), key=place) + own[::-1]


def twins(run: Result, option: str) -> dict[str, Result]:
    """A run and those on the same data that are the same but for one option, by its value."""
    free = (option, "precision", "scoring") if option == "protocol" else (option, "precision")
    own = {name: run.request.values()[name] for name in free}
    same = [
        other
        for other in storage.stored(run.request.experiment)
        if other.request.with_values(**own) == run.request and _file(other) == _file(run)
    ]
    return {str(other.request.values()[option]): other for other in (*reversed(same), run)}


def likeliest_partners(run: Result, runs: Sequence[Result]) -> list[Result]:
    """What to set beside a run: the same data first, and there another model."""
    ours = run.request.values()

    def likeness(other: Result) -> tuple[object, ...]:
        theirs = other.request.values()
        same = sum(ours[name] == theirs.get(name) for name in ours)
        data = all(ours[name] == theirs[name] for name in ("lang", "data", "dataset"))
        is_model = other.request.model not in other.experiment.other_models
        return (
            other != run,
            data,
            _file(other) == _file(run),
            is_model,
            ours["model"] != theirs["model"],
            same,
        )

    return sorted(runs, key=likeness, reverse=True)


def on_the_same_items(run: Result, runs: Sequence[Result]) -> list[Result]:
    """The others that were made on its file or its test set."""

    def items(one: Result) -> tuple[object, ...]:
        request = one.request
        return request.lang, request.dataset, request.sheet, one.main_region, _file(one)

    return [other for other in in_order(runs) if other != run and items(other) == items(run)]


def short_labels(runs: Sequence[Result]) -> dict[str, str]:
    """By name: the model, and whatever else it takes to tell these runs apart."""
    parts = {name: text.split(" · ") for name, text in distinct_labels(runs).items()}
    shared = set.intersection(*map(set, parts.values()))
    models = {run.name: run.model_label for run in runs}
    brief = {
        name: ", ".join(
            x for x in own if x == models[name] or not (x in shared or x.startswith("yours, "))
        )
        for name, own in parts.items()
    }
    counts = Counter(brief.values())
    return {name: x if counts[x] == 1 else f"{x} ({name[-8:]})" for name, x in brief.items()}


def distinct_labels(runs: Sequence[Result], with_experiment: bool = False) -> dict[str, str]:
    """By name. A picker tells its options apart by their labels, so each must differ."""
    by_age = sorted(runs, key=lambda run: run.record.finished)
    latest = {run.request.data: _file(run) for run in by_age}
    labels = {
        run.name: ("" if _file(run) == latest[run.request.data] else "Earlier file: ")
        + (run.title if with_experiment else run.label)
        for run in runs
    }
    counts = Counter(labels.values())
    return {
        name: text if counts[text] == 1 else f"{text} ({name[-8:]})"
        for name, text in labels.items()
    }


def _file(run: Result) -> str | None:
    """The checksum of the user's file."""
    return run.record.checksums.get(run.request.data or "")
