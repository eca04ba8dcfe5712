"""What `cache/` holds, and making it again."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from .. import languages
from ..base.errors import LayerwiseError, quoted
from ..base.model_names import BERT, GPT2, XLM_R
from ..experiments.shared import answers
from ..results import storage
from ..results.declaration import experiments
from ..results.record import Request
from . import sweeping

_LENSES = {f"lens_{model.replace('/', '--')}": model for model in (BERT, XLM_R, GPT2)}


def runs() -> list[Request]:
    return [request for experiment in experiments().values() for request in experiment.shipped]


def parts(starts: Sequence[str] = ()) -> list[str]:
    """The names that begin in any of these ways, in the order in which they must be built."""
    every = [*_LENSES, *map(storage.name_of, runs()), "examples"]
    for start in starts:
        if not any(part.startswith(start) for part in every):
            raise LayerwiseError(
                f"No part of the cache starts with {quoted(start)}. "
                'Use "examples", "lens", an experiment, or a name such as "agreement_en".'
            )
    return [part for part in every if part.startswith(tuple(starts) or "")]


def rebuild(
    names: Sequence[str], scheduler: str | None = None, device: str | None = None
) -> Iterator[str]:
    """Build the parts, and name each as it ends. The runs among them are a sweep."""
    for name in (name for name in names if name in _LENSES):
        from ..readouts.lenses import library

        library.ship(_LENSES[name], device)
        yield name
    chosen = [run for run in runs() if storage.name_of(run) in names]
    for swept in sweeping.carry_out_all(chosen, scheduler, device, ship=True):
        if not swept.result:
            raise LayerwiseError(f"{storage.name_of(swept.request)}: {swept.problem}")
        yield swept.result.name
    if "examples" in names:
        _ship_examples(device)
        yield "examples"


def examples(device: str | None = None) -> Iterator[Callable[[], object]]:
    """A call for each named example, with the views that a page reaches from it in one click."""
    sources = [experiment.examples for experiment in experiments().values()]
    for source, language in product(sources, languages.known().values()):
        yield from source(language, device)


def _ship_examples(device: str | None) -> None:
    shutil.rmtree(answers.EXAMPLES, ignore_errors=True)
    with answers.shipping():
        for example in examples(device):
            example()
