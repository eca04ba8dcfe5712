"""Gender (Otmakhova et al., section 5): which gender does a profession call up?"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from ...base.choices import LENSES, PROTOCOLS
from ...base.model_names import BERT, GPT2, XLM_R
from ...languages import Language
from ...results.declaration import Experiment, Inputs, Metric, declare, measure_in
from ...results.record import Request
from ..shared.listed_genders import takes_a_blank
from ..shared.options import LENS, LENS_NAMES, PROTOCOL, SCORING
from . import stimuli, views
from .sentence import gender

NAME = "gender"


def _examples(language: Language, device: str | None) -> Iterator[Callable[[], object]]:
    for example, model in product(language.examples.get("gender", ()), language.example_models):
        for line in example.sentence.splitlines():
            ask = partial(gender, line, model=model, lang=language.code, device=device)
            for protocol, lens in product(PROTOCOLS, LENSES):
                yield partial(ask, protocol=protocol, lens=lens)
            yield partial(ask, scoring="form")


EXPERIMENT = declare(
    Experiment(
        NAME,
        "Gender",
        Path(__file__).with_name("method.md").read_text(encoding="utf-8"),
        measure_in(f"{__name__}.measuring"),
        {
            "masculine_wins": Metric("The masculine wins", chance=0.5),
            "feminine_wins": Metric("The feminine wins", chance=0.5),
            "masculine_probability": Metric("Probability of the masculine"),
            "feminine_probability": Metric("Probability of the feminine"),
            "feminine_share": Metric("The feminine's share", chance=0.5),
        },
        Inputs(
            "sentences with a blank (___) or with two forms such as [he|she], or CoNLL-U",
            made_for=("blanks",),
            also=("forms", "treebank"),
        ),
        options=(PROTOCOL, LENS, SCORING),
        built_in=takes_a_blank,
        names={
            stimuli.NEUTRAL: "professions",
            stimuli.WOMAN: "said to be a woman",
            "ud": "its treebanks",
            "all": "",
            **LENS_NAMES,
        },
        views=views.of_run,
        remarks=views.remarks,
        preview=stimuli.preview,
        shipped=[
            Request(NAME, model, lang, protocol, scoring="auto", lens=lens)
            for model, lang in ((BERT, "en"), (GPT2, "en"), (XLM_R, "ru"))
            for protocol, lens in (("default", "raw"), ("paper", "raw"), ("default", "fitted"))
        ],
        examples=_examples,
        place=4,
    )
)
