"""The Hebrew tasks (Gueta et al., section 3), on each frozen layer or by fine-tuning."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from ...base.model_names import MBERT, XLM_R
from ...languages import Language
from ...results.declaration import Experiment, Inputs, Metric, Option, declare, measure_in
from ...results.record import Request
from . import views
from .sentence import analyse

NAME = "tasks"
_MODELS = XLM_R, MBERT
_shipped = partial(Request, NAME, lang="he", precision="fast")


def _examples(language: Language, device: str | None) -> Iterator[Callable[[], object]]:
    for example, model in product(language.examples.get("tasks", ()), _MODELS):
        yield partial(analyse, example.sentence, model=model, device=device)


EXPERIMENT = declare(
    Experiment(
        NAME,
        "Tasks",
        Path(__file__).with_name("method.md").read_text(encoding="utf-8"),
        measure_in(f"{__name__}.measuring"),
        {name: Metric(title) for name, title in views.METRICS.items()},
        Inputs(
            "CoNLL-U, BMES, or columns named sentence and label",
            made_for=("entities",),
            also=("labelled", "treebank"),
        ),
        options=(
            Option(
                "finetune",
                "Fine-tuned",
                "trains the whole model, which takes hours without a GPU.",
                when_off="Frozen",
                takes_hours=True,
            ),
        ),
        language="he",
        built_in=lambda language: language.code == "he",
        names={
            **views.PIECES,
            **dict.fromkeys(("all", "frozen", "finetuned"), ""),
            "htb": "the Hebrew treebank",
            "facebook": "Facebook comments",
        },
        needs_same_file=True,
        views=views.of_run,
        remarks=views.remarks,
        shipped=[*map(_shipped, _MODELS), _shipped(MBERT, finetune=True)],
        examples=_examples,
        place=6,
    )
)
