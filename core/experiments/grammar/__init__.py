"""A map of grammar: in which layer does each phenomenon of a test suite appear?"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ... import languages
from ...base.choices import PROTOCOLS
from ...base.model_names import BERT, GPT2, SMOLLM2, XLM_R
from ...data.corpora.suites import SUITES
from ...results import storage
from ...results.declaration import Experiment, Inputs, Metric, Option, declare, measure_in
from ...results.record import Request
from ...results.result import Result
from ...results.table import MARGIN
from ..shared.options import LAST_LAYER, LENS, LENS_NAMES, PROTOCOL
from . import stimuli, views

NAME = "grammar"
_TITLES = {name: suite.title for name, suite in SUITES.items()}


def _first_suite(request: Request) -> str | None:
    return (
        None if request.data else next(iter(stimuli.available(languages.get(request.lang))), None)
    )


def _shipped() -> Iterator[Request]:
    blimp = partial(Request, NAME, lang="en", dataset="blimp")
    yield blimp(BERT, limit=200, lens="fitted", precision="fast")
    yield blimp(GPT2, limit=200, lens="fitted")
    yield blimp(SMOLLM2, limit=200, precision="fast")
    yield blimp(GPT2, protocol="paper", last_layer=True)
    for suite in ("rublimp", "turblimp", "sling"):
        yield Request(NAME, XLM_R, SUITES[suite].lang, dataset=suite, limit=100, precision="fast")
    for model in (GPT2, SMOLLM2):
        yield from (Request(NAME, model, "en", protocol, "syntaxgym") for protocol in PROTOCOLS)


EXPERIMENT = declare(
    Experiment(
        NAME,
        "Grammar",
        Path(__file__).with_name("method.md").read_text(encoding="utf-8"),
        measure_in(f"{__name__}.measuring"),
        {
            "accuracy": Metric("Accuracy", chance=0.5, from_margin=True),
            MARGIN: Metric("Margin", chance=0, unit="nats"),
            "fewer_pieces_baseline": Metric("Choosing the shorter sentence", chance=0.5),
        },
        Inputs(
            "pairs of a good and a bad sentence, with any columns phenomenon and paradigm, or a "
            "SyntaxGym suite in JSON",
            made_for=("pairs", "forms", "judged", "predictions"),
            any_language=True,
            reshape=stimuli.reshape,
        ),
        options=(
            Option(
                "dataset",
                "Test suite",
                "The default is the language's first.",
                _TITLES,
                _first_suite,
                available=stimuli.available,
            ),
            PROTOCOL,
            LENS,
            LAST_LAYER,
        ),
        set_languages={name: suite.lang for name, suite in SUITES.items()},
        built_in=stimuli.available,
        names={**_TITLES, "all": "", stimuli.CONTROL: "control pairs", **LENS_NAMES},
        views=views.of_run,
        how_scored=views.how_scored,
        preview=stimuli.preview,
        shipped=list(_shipped()),
        place=8,
    )
)


def shipped_runs() -> list[Result]:
    """In the order in which they are declared."""
    runs = storage.shipped(EXPERIMENT.name)
    return sorted(runs, key=lambda run: EXPERIMENT.shipped.index(run.request))
