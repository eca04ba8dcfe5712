"""Head direction (Otmakhova et al., section 3): swaps of a verb and the noun beside it."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ...base.choices import PROTOCOLS
from ...base.model_names import XLM_R
from ...languages import Language
from ...results.declaration import Experiment, Inputs, Metric, declare, measure_in
from ...results.record import Request
from ..shared.options import PROTOCOL
from ..word_order.views import READOUTS, remarks
from . import views
from .sentence import head_direction

NAME = "head-direction"


def _examples(language: Language, device: str | None) -> Iterator[Callable[[], object]]:
    for example in language.examples.get("head-direction", ()):
        yield partial(head_direction, example.sentence, lang=language.code, device=device)


EXPERIMENT = declare(
    Experiment(
        NAME,
        "Head direction",
        Path(__file__).with_name("method.md").read_text(encoding="utf-8"),
        measure_in(f"{__name__}.measuring"),
        {
            "accuracy": Metric("Accuracy", chance=0.5),
            "localisation": Metric("The top pair is the swapped one"),
        },
        Inputs("plain sentences or CoNLL-U", also=("sentences", "labelled", "treebank")),
        options=(PROTOCOL,),
        language="ru",
        built_in=lambda language: language.verb_phrase,
        names={
            **views.TEST_SETS,
            **READOUTS,
            "words": "words swapped",
            "morphemes": "morphemes swapped",
        },
        main_curve={"readout": "pair"},
        shares_items=lambda _one, _other, dataset: dataset == "pud",
        views=views.of_run,
        remarks=remarks,
        shipped=[
            Request(NAME, XLM_R, lang, protocol, precision="fast")
            for protocol in PROTOCOLS
            for lang in ("ru", "ko")
        ],
        examples=_examples,
        place=2,
    )
)
