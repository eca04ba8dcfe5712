"""Surprisal: how unexpected is each word of a sentence, at each layer?"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from ...base.choices import LENSES
from ...languages import Language
from ...results.declaration import Experiment, Inputs, Metric, Option, declare, measure_in
from ...results.record import READS
from ...results.result import Result
from ..shared.options import LAST_LAYER, LENS, LENS_NAMES
from . import stimuli
from .sentence import surprisal

NAME = "surprisal"
WORD_BOUNDARIES = Option(
    "word_boundaries",
    "Word boundaries",
    "adds to each word the surprisal that the word ends there, which a causal model otherwise "
    "gives to the next word (Pimentel and Meister 2024).",
)
CONTEXT = Option("context", "As one text", "reads each row after the earlier rows of its unit.")


def _how_scored(run: Result) -> str:
    if READS not in run.record.settings:
        return (
            "In a masked model, a word's surprisal is −log₂ of its probability given both sides, "
            "with each of its pieces masked in turn together with the later ones (Kauf and Ivanova "
            "2023)."
        )
    corrected = ", with the word-boundary correction of Pimentel and Meister (2024)"
    return (
        "In a causal model, a word's surprisal is −log₂ of its probability given the start token "
        "and the words before it, summed over its pieces"
        f"{corrected if WORD_BOUNDARIES.of(run.request) else ''}."
    )


def _examples(language: Language, device: str | None) -> Iterator[Callable[[], object]]:
    named = language.examples.get("surprisal", ())
    for example, model, lens in product(named, language.example_models, LENSES):
        both = [example.sentence, language.contrast_for(example.sentence)]
        yield partial(surprisal, both, model=model, lang=language.code, lens=lens, device=device)


EXPERIMENT = declare(
    Experiment(
        NAME,
        "Surprisal",
        Path(__file__).with_name("method.md").read_text(encoding="utf-8"),
        measure_in(f"{__name__}.measuring"),
        {NAME: Metric("Surprisal", unit="bits")},
        Inputs(
            "sentences, with any critical words in braces such as {were}",
            made_for=("conditions",),
            also=("sentences", "labelled", "pairs", "forms", "treebank"),
            any_language=True,
            reshape=stimuli.reshape,
        ),
        options=(LENS, WORD_BOUNDARIES, CONTEXT, LAST_LAYER),
        names={"all": "", **LENS_NAMES},
        how_scored=_how_scored,
        preview=stimuli.preview,
        examples=_examples,
        place=7,
    )
)
