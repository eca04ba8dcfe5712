"""Splits (Gueta et al., section 4): how many of a language's words does a vocabulary cut up?"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from ... import languages
from ...base.model_names import XLM_R
from ...data.corpora import files
from ...data.corpora.sentences import ATLAS, atlas_languages, pud_pattern
from ...results.declaration import Experiment, Inputs, Metric, declare, measure_in
from ...results.record import Request
from ..shared.options import ATLAS_SET
from . import views
from .sentence import pieces
from .views import TRAINED

NAME = "splits"


def _examples(language: languages.Language, _device: str | None) -> Iterator[Callable[[], object]]:
    for example, model in product(language.examples.get("pieces", ()), language.vocabularies):
        yield partial(pieces, example.sentence, model=model, lang=language.code)


EXPERIMENT = declare(
    Experiment(
        NAME,
        "Pieces",
        Path(__file__).with_name("method.md").read_text(encoding="utf-8"),
        measure_in(f"{__name__}.measuring"),
        {"share": Metric("Share of words"), "mention_share": Metric("Share of entity mentions")},
        Inputs(
            "plain sentences or CoNLL-U",
            also=("sentences", "labelled", "pairs", "entities", "treebank"),
            any_language=True,
        ),
        options=(ATLAS_SET,),
        language="he",
        built_in=lambda language: language.code == "he" or files.find(pud_pattern(language)),
        other_models={TRAINED: "Trained vocabularies"},
        names={
            "1": "in one piece",
            "2": "in two pieces",
            "3+": "in three or more pieces",
            "unknown": "that cannot be spelt",
            "htb": "the Hebrew treebank",
            "pud": "PUD",
            ATLAS: "the atlas's sentences",
        },
        needs_same_file=True,
        views=views.of_run,
        shipped=[
            *(
                Request(NAME, model, lang)
                for lang in ("he", "en", "ru", "ko")
                for model in (*languages.get(lang).vocabularies, TRAINED)
            ),
            *(Request(NAME, XLM_R, language.code, dataset=ATLAS) for language in atlas_languages()),
        ],
        examples=_examples,
        place=5,
    )
)
