"""What can be asked of each experiment."""

from typing import Any

from .. import access, languages
from ..corpora import minimal_pairs
from ..errors import LayerwiseError, quoted
from ..options import LENSES, PROTOCOLS, SCORINGS, Setup, check_choice
from ..results.record import ATLAS, EXPERIMENTS, TRAINED_VOCABULARIES, Request, usual_scoring

_LANGUAGES = {"head-direction": "ru", "splits": "he", "tasks": "he"}  # where not English
# The options that only some experiments have.
OPTIONS = {
    "protocol": ("word-order", "head-direction", "agreement", "gender"),
    "lens": ("agreement", "gender"),
    "dataset": ("agreement", "word-order", "splits"),
    "scoring": ("agreement", "gender"),
    "last_layer": ("agreement",),
    "finetune": ("tasks",),
}


def language_for(experiment: str, lang: str | None) -> languages.Language:
    return languages.get(lang or _LANGUAGES.get(experiment, "en"))


def request_for(
    experiment: str, model: str | None = None, lang: str | None = None, **options: Any
) -> Request:
    """A request with the defaults filled in, and its model's and language's names in full."""
    language = language_for(experiment, lang)
    name = model if model == TRAINED_VOCABULARIES else Setup.of(model, language.code).model
    if experiment == "agreement" and not options.get("dataset") and not options.get("data"):
        options["dataset"] = next(iter(minimal_pairs.available(language)), None)
    options["scoring"] = options.get("scoring") or usual_scoring(
        experiment, options.get("protocol", "default"), options.get("dataset")
    )
    return Request(experiment, name, language.code, **options)


def check(request: Request) -> None:
    check_choice("Experiment", request.experiment, EXPERIMENTS)
    check_choice("Protocol", request.protocol, PROTOCOLS)
    check_choice("Lens", request.lens, LENSES)
    check_choice("Scoring", request.scoring, SCORINGS)
    if request.limit is not None and request.limit < 1:
        raise LayerwiseError(f"The limit {request.limit} leaves nothing to run. Use 1 or more.")
    for option in request.options():
        if request.experiment not in (takers := OPTIONS.get(option, EXPERIMENTS)):
            raise LayerwiseError(
                f"--{option.replace('_', '-')} is an option of {' and '.join(takers)}, and not of "
                f"{request.experiment}. Leave it out."
            )
    if request.dataset and request.data:
        raise LayerwiseError(
            f"Both the data set {quoted(request.dataset)} and a file are named. Use one of them."
        )
    if request.sheet and not request.data:
        raise LayerwiseError(
            f"The sheet {quoted(request.sheet)} is named, but no file. Give one with --data."
        )
    if request.dataset and request.experiment != "agreement":
        check_choice("Data set", request.dataset, [ATLAS])
    if request.finetune and access.is_visitor():
        raise LayerwiseError(
            "Fine-tuning takes hours, which is too long for a shared server. "
            "Run it on your own machine."
        )
