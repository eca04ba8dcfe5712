"""Word order (Otmakhova et al., section 2): can a layer tell that two words were swapped?"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from ...base.model_names import BERT, GPT2, MBERT, XLM_R
from ...data.corpora.sentences import ATLAS, EVERYDAY, atlas_languages
from ...languages import Language
from ...results.declaration import Experiment, Inputs, Metric, declare, measure_in
from ...results.record import Request
from ..shared.options import ATLAS_SET, PROTOCOL
from . import views
from .options import CONTROL, LEAK, PRODUCT, UNTRAINED
from .sentence import order

NAME = "word-order"
# Probes read a million pieces a run and keep only decisions, so they use bfloat16.
_shipped = partial(Request, NAME, precision="fast")
_SETS = replace(
    ATLAS_SET,
    help=f"{ATLAS_SET.help} {EVERYDAY} trains one probe on short sentences in 17 of them.",
    choices={**ATLAS_SET.choices, EVERYDAY: "Everyday sentences in 17 languages"},
    available=lambda language: [ATLAS, EVERYDAY] if language.code3 else [],
)


def _shares_items(one: Request, other: Request, dataset: str) -> bool:
    """The sets are parallel, but each language has its own Tatoeba. English takes Russian's."""
    return dataset != "tatoeba" or one.lang == other.lang or {one.lang, other.lang} == {"en", "ru"}


def _examples(language: Language, device: str | None) -> Iterator[Callable[[], object]]:
    def with_swaps(sentence: str, model: str) -> None:
        answer = order(sentence, model=model, lang=language.code, device=device)
        if language.probe_text:  # the atlas's languages ship without, to keep the cache small
            order(map(answer.swapped, answer.pairs), model=model, lang=language.code, device=device)

    for example, model in product(language.examples.get("order", ()), language.example_models):
        yield partial(with_swaps, example.sentence, model)


EXPERIMENT = declare(
    Experiment(
        NAME,
        "Word order",
        Path(__file__).with_name("method.md").read_text(encoding="utf-8"),
        measure_in(f"{__name__}.measuring"),
        {
            "accuracy": Metric("Accuracy", chance=0.5),
            "localisation": Metric("The top pair is the swapped one"),
            "false_alarms": Metric("Intact sentences that are flagged"),
            "swaps_found": Metric("Swapped sentences that are flagged"),
        },
        Inputs(
            "plain sentences or CoNLL-U",
            made_for=("sentences", "labelled"),
            also=("pairs", "entities", "treebank"),
        ),
        options=(_SETS, PROTOCOL, PRODUCT, CONTROL),
        many_languages=[EVERYDAY],
        built_in=lambda language: language.code3,
        names={
            **views.TEST_SETS,
            **views.READOUTS,
            **CONTROL.choices,
            PRODUCT.name: "with a product",
            "task": "",
            "shuffled-labels": "control: shuffled labels",
            "bag-of-pieces": "control: bag of pieces",
            "surface-trace": "trained in full",
        },
        main_curve={"readout": "pair"},
        shares_items=_shares_items,
        views=views.of_run,
        remarks=views.remarks,
        shipped=[
            *(_shipped(model, "en") for model in (BERT, GPT2)),
            *(_shipped(XLM_R, lang) for lang in ("ru", "ko", "he", "en")),
            *(_shipped(MBERT, lang) for lang in ("en", "ru")),
            _shipped(BERT, "en", "paper"),
            _shipped(XLM_R, "ru", "paper"),
            _shipped(BERT, "en", more={"product": True}),
            _shipped(BERT, "en", limit=4000, more={"product": True, "control": UNTRAINED}),
            _shipped(BERT, "en", "paper", more={"control": LEAK}),
            _shipped(XLM_R, "en", dataset=EVERYDAY),
            *(_shipped(XLM_R, language.code, dataset=ATLAS) for language in atlas_languages()),
        ],
        examples=_examples,
        place=1,
    )
)
