"""From what a user asked for to a whole request, or to a mistake."""

from typing import Any

from .. import languages
from ..base import host
from ..base.choices import check_choice
from ..base.commands import flag
from ..base.errors import LayerwiseError, quoted
from ..data.userdata import Layout
from ..engine.setup import ModelSource, Setup
from ..results.declaration import all_options, experiment_named, takers
from ..results.record import Request
from ..text.findings import listed


def request_for(
    experiment: str, model: ModelSource = None, lang: str | None = None, **given: Any
) -> Request:
    """With the defaults filled in, and the names in full. An option that is None is not given."""
    declared = experiment_named(experiment)
    usual_lang = declared.set_languages.get(given.get("dataset", ""), declared.language)
    code = languages.get(lang or usual_lang).code
    is_checkpoint = not (isinstance(model, str) and model in declared.other_models)
    request = Request(
        experiment, Setup.of(model, code).model if is_checkpoint else str(model), code
    )
    given = {name: value for name, value in given.items() if value is not None}
    request = request.with_values(**{x: given.pop(x) for x in Request.COMMON if x in given})
    for option in declared.options:
        value = given.pop(option.name, usual := option.usual(request))
        if option.choices and value != usual:
            check_choice(option.label, value, option.choices)
        if value and option.takes_hours and host.current.is_shared:
            raise LayerwiseError(
                f"{flag(option.name)} takes hours, which is too long for a shared server. "
                "Run it on your own machine."
            )
        if value != request.values().get(option.name, usual):
            request = request.with_values(**{option.name: value})
    for name, value in given.items():
        _check_is_idle(request, name, value)
    _check(request)
    return request


def _check_is_idle(request: Request, name: str, value: object) -> None:
    """Another experiment's option may be given, as long as it asks for nothing."""
    if not (others := [experiment.name for experiment in takers(name)]):
        known = ", ".join([*Request.COMMON, *all_options()])
        raise LayerwiseError(f"The option {quoted(name)} is not known. Use one of: {known}.")
    if value != request.values().get(name, False):
        raise LayerwiseError(
            f"{flag(name)} is an option of {listed(others)}, and not of {request.experiment}. "
            "Leave it out."
        )


def _check(request: Request) -> None:
    if request.limit is not None and request.limit < 1:
        raise LayerwiseError(f"The limit {request.limit} leaves nothing to run. Use 1 or more.")
    if request.dataset and request.data:
        raise LayerwiseError(
            f"Both the data set {quoted(request.dataset)} and a file are named. Use one of them."
        )
    if request.sheet and not request.data:
        raise LayerwiseError(
            f"The sheet {quoted(request.sheet)} is named, but no file. Give one with --data."
        )
    if request.layout != Layout() and not request.data:
        raise LayerwiseError(
            "--column, --good and --count-from describe a file, and none is named. Give one with "
            "--data."
        )


def describe_option(name: str) -> str:
    """For the command line's help, and Python's."""
    options = all_options()[name]
    values = list(dict.fromkeys(value for option in options for value in option.choices))
    choices = f"{listed(values, 'or')}. " if values else ""
    return f"for {listed([x.name for x in takers(name)])}: {choices}{options[0].help}"
