"""Parts of speech, word forms and the tree, read from each layer by probes."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from ...base.model_names import BERT, GPT2, XLM_R
from ...data.userdata import word_labels
from ...languages import Language
from ...results.declaration import Experiment, Inputs, Metric, Option, declare, measure_in
from ...results.record import Request
from . import corpus, names, own_data, views
from .corpus import EVERY_TREEBANK, PUD
from .sentence import parse

NAME = "syntax"
_SETS = {PUD: "PUD alone", EVERY_TREEBANK: "Every treebank"}
_shipped = partial(Request, NAME, precision="fast")


def _examples(language: Language, device: str | None) -> Iterator[Callable[[], object]]:
    for example, model in product(language.examples.get("parse", ()), language.example_models):
        yield partial(parse, example.sentence, model=model, lang=language.code, device=device)


def _shares_items(one: Request, other: Request, dataset: str) -> bool:
    """PUD's sentences are parallel."""
    return dataset in ("pud", PUD) or one.lang == other.lang


EXPERIMENT = declare(
    Experiment(
        NAME,
        "Syntax",
        Path(__file__).with_name("method.md").read_text(encoding="utf-8"),
        measure_in(f"{__name__}.measuring"),
        {
            "uuas": Metric("Arcs found (UUAS)"),
            "accuracy": Metric("Labels right"),
            "root": Metric("Root found"),
        },
        Inputs(
            "CoNLL-U, or columns named sentence, word and label, with a row for each labelled word",
            made_for=("word labels",),
            also=("treebank", "entities"),
            any_language=True,
            reshape=word_labels.by_sentence,
        ),
        options=(
            Option(
                "dataset",
                "Test set",
                f"{PUD} has the same sentences in 13 languages. {EVERY_TREEBANK} trains one set of "
                "probes on every language's treebanks.",
                _SETS,
                None,
                available=corpus.data_sets,
            ),
        ),
        many_languages=[EVERY_TREEBANK],
        built_in=lambda language: language.code in corpus.treebanks(),
        names={
            **_SETS,
            **names.CONDITIONS,
            "pud": "PUD",
            "htb": "HTB",
            names.TASK: "",
            names.READOUT: "",
        },
        shares_items=_shares_items,
        needs_same_file=True,
        views=views.of_run,
        remarks=views.remarks,
        preview=own_data.preview,
        shipped=[
            *(_shipped(model, "en") for model in (BERT, GPT2)),
            *(_shipped(XLM_R, lang) for lang in ("ru", "ko")),
            _shipped(XLM_R, "en", dataset=EVERY_TREEBANK),
            *(
                _shipped(XLM_R, x, dataset=PUD)
                for x, own in corpus.treebanks().items()
                if "pud" in own
            ),
        ],
        examples=_examples,
        place=9,
    )
)
