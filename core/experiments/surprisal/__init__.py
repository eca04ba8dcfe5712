"""Surprisal: how unexpected is each word of a sentence, at each layer?"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from ...base.choices import LENSES
from ...languages import Language
from .sentence import surprisal

METHOD = Path(__file__).with_name("method.md").read_text(encoding="utf-8")


def examples(language: Language, device: str | None) -> Iterator[Callable[[], object]]:
    named = language.examples.get("surprisal", ())
    for example, model, lens in product(named, language.example_models, LENSES):
        both = [example.sentence, language.contrast_for(example.sentence)]
        yield partial(surprisal, both, model=model, lang=language.code, lens=lens, device=device)
