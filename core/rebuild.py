"""What `cache/` holds, and making it again."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from . import experiments, languages
from .engine.checkpoints import BERT, BERT_UNCASED, MBERT, XLM_R
from .errors import LayerwiseError, quoted
from .instruments import answers
from .instruments.agreement import agreement
from .instruments.analysis import analyse
from .instruments.gender import gender
from .instruments.head_direction import head_direction
from .instruments.order import order
from .instruments.pieces import pieces
from .options import PROTOCOLS
from .results import storage
from .results.record import TRAINED_VOCABULARIES, Request

_ENGLISH, _MULTILINGUAL = (BERT, BERT_UNCASED), (XLM_R, MBERT)
_AGREEMENT = [(m, "en") for m in _ENGLISH] + [
    (m, x) for x in ("ru", "he", "it") for m in _MULTILINGUAL
]
# Probes read a million pieces a run and keep only decisions, so they use bfloat16.
_probes = partial(Request, precision="fast")

RUNS = [
    _probes("word-order", BERT, "en"),
    *(_probes("word-order", XLM_R, lang) for lang in ("ru", "ko", "he", "en")),
    *(_probes("word-order", MBERT, lang) for lang in ("en", "ru")),
    _probes("word-order", BERT, "en", "paper"),
    _probes("word-order", XLM_R, "ru", "paper"),
    *(_probes("head-direction", XLM_R, lang, p) for p in PROTOCOLS for lang in ("ru", "ko")),
    *(Request("agreement", *setup, p, "gulordava") for setup in _AGREEMENT for p in PROTOCOLS),
    *(Request("agreement", model, "en", dataset="blimp") for model in _ENGLISH),
    *(Request("agreement", model, "ru", dataset="rublimp") for model in _MULTILINGUAL),
    *(Request("gender", *setup, p) for setup in ((BERT, "en"), (XLM_R, "ru")) for p in PROTOCOLS),
    *(
        Request("splits", model, lang)
        for lang in ("he", "en", "ru", "ko")
        for model in (*languages.get(lang).vocabularies, TRAINED_VOCABULARIES)
    ),
    *(_probes("tasks", model, "he") for model in _MULTILINGUAL),
]


def parts(names: Sequence[str] = (), device: str | None = None) -> dict[str, Callable[[], object]]:
    """The parts whose names start with any of `names`, each with the function that builds it."""
    every: dict[str, Callable[[], object]] = {
        storage.name_of(run): partial(experiments.carry_out, run, device, ship=True) for run in RUNS
    }
    every["examples"] = partial(_ship_examples, device)  # last: they use the probes
    for name in names:
        if not any(part.startswith(name) for part in every):
            raise LayerwiseError(
                f"No part of the cache starts with {quoted(name)}. "
                'Use "examples", an experiment, or a name such as "agreement_en".'
            )
    return {part: build for part, build in every.items() if part.startswith(tuple(names) or "")}


def examples(device: str | None = None) -> Iterator[Callable[[], object]]:
    """A call for each named example, with the views that a page reaches from it in one click."""
    for lang, language in languages.known().items():
        for instrument, named in language.examples.items():
            for line in (line for example in named for line in example.sentence.splitlines()):
                yield partial(_answer, instrument, line, lang, device)


def _answer(instrument: str, sentence: str, lang: str, device: str | None) -> None:
    if instrument == "order":
        answer = order(sentence, lang=lang, device=device)
        for pair in answer.pairs:
            order(answer.swapped(pair), lang=lang, device=device)
    elif instrument == "pieces":
        for model in languages.get(lang).vocabularies:
            pieces(sentence, model=model, lang=lang)
    elif instrument == "tasks":
        for model in _MULTILINGUAL:
            analyse(sentence, model=model, device=device)
    elif instrument == "gender":
        for protocol in PROTOCOLS:
            gender(sentence, lang=lang, protocol=protocol, device=device)
    else:
        ask = agreement if instrument == "agreement" else head_direction
        ask(sentence, lang=lang, device=device)


def _ship_examples(device: str | None) -> None:
    shutil.rmtree(answers.EXAMPLES, ignore_errors=True)
    with answers.shipping():
        for example in examples(device):
            example()
