"""Agreement (Otmakhova et al., section 4): does the right form outscore the wrong one?"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from ... import languages
from ...base.choices import LENSES, PROTOCOLS
from ...base.model_names import BERT, BERT_UNCASED, GPT2, MBERT, XLM_R
from ...data.corpora import minimal_pairs
from ...data.userdata.pairing import as_pairs
from ...results.declaration import Experiment, Inputs, Metric, Option, declare, measure_in
from ...results.record import Request
from ...results.table import MARGIN
from ..shared.options import LAST_LAYER, LENS, LENS_NAMES, PROTOCOL, SCORING
from . import stimuli, views
from .sentence import agreement
from .tracing import trace

NAME = "agreement"
_SETS = {"gulordava": "Gulordava", "blimp": "BLiMP", "rublimp": "RuBLiMP", "ud": "Its treebanks"}


def _first_set(request: Request) -> str | None:
    sets = [] if request.data else minimal_pairs.available(languages.get(request.lang))
    return next(iter(sets), None)


def _usual_scoring(request: Request) -> str:
    """The paper's method and the Gulordava sets are defined on forms."""
    return "form" if request.protocol == "paper" or request.dataset == "gulordava" else "auto"


def _shipped() -> Iterator[Request]:
    for lang in ("en", "ru", "he", "it"):
        for model in (BERT, BERT_UNCASED) if lang == "en" else (XLM_R, MBERT):
            plain = Request(NAME, model, lang, dataset="gulordava")
            yield from (replace(plain, protocol=protocol) for protocol in PROTOCOLS)
            if lang != "he":
                yield replace(plain, lens="fitted", precision="fast" if lang == "it" else "exact")
    yield from (Request(NAME, GPT2, "en", dataset="gulordava", lens=lens) for lens in LENSES)
    auto = partial(Request, NAME, scoring="auto")
    yield from (auto(model, "en", dataset="blimp") for model in (BERT, BERT_UNCASED, GPT2))
    yield auto(XLM_R, "ru", dataset="rublimp")
    yield auto(MBERT, "ru", dataset="rublimp", limit=1000)  # whole sentences are slow


def _examples(language: languages.Language, device: str | None) -> Iterator[Callable[[], object]]:
    for example, model in product(language.examples.get("agreement", ()), language.example_models):
        setup: dict[str, Any] = {"model": model, "lang": language.code, "device": device}
        ask = partial(agreement, example.sentence, **setup)
        yield from (partial(ask, lens=lens) for lens in LENSES)
        yield partial(ask, scoring="form")
        contrast = language.contrast_for(example.sentence)
        yield partial(trace, example.sentence, contrast, **setup)


EXPERIMENT = declare(
    Experiment(
        NAME,
        "Agreement",
        Path(__file__).with_name("method.md").read_text(encoding="utf-8"),
        measure_in(f"{__name__}.measuring"),
        {
            "accuracy": Metric("Accuracy", chance=0.5, from_margin=True),
            MARGIN: Metric("Margin", chance=0, unit="nats"),
            "fewer_pieces_baseline": Metric("The shorter form is the right one"),
            "fewer_pieces_wins": Metric("The shorter form wins", chance=0.5),
        },
        Inputs(
            "a good and a bad column, sentences with forms such as [are|is], the labels of the "
            "good rows (--good), or CoNLL-U",
            made_for=("pairs", "forms", "judged", "treebank"),
            any_language=True,
            reshape=as_pairs,
        ),
        options=(
            Option(
                "dataset",
                "Test set",
                "The default is the language's first.",
                _SETS,
                _first_set,
                available=minimal_pairs.available,
            ),
            stimuli.FEATURE,
            PROTOCOL,
            LENS,
            replace(SCORING, default=_usual_scoring),
            LAST_LAYER,
        ),
        built_in=minimal_pairs.available,
        names={
            **_SETS,
            "all": "",
            "original": "original sentences",
            "nonce": "nonce sentences",
            **LENS_NAMES,
        },
        views=views.of_run,
        remarks=views.remarks,
        how_scored=views.how_scored,
        preview=stimuli.preview,
        shipped=list(_shipped()),
        examples=_examples,
        place=3,
    )
)
