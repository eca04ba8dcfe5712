"""What `cache/` holds, and making it again."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

from . import languages, sweeping
from .engine.checkpoints import BERT, BERT_UNCASED, MBERT, XLM_R
from .errors import LayerwiseError, quoted
from .instruments import answers
from .instruments.agreement import agreement
from .instruments.analysis import analyse
from .instruments.gender import gender
from .instruments.head_direction import head_direction
from .instruments.order import order
from .instruments.pieces import pieces
from .instruments.trace import trace
from .options import LENSES, PROTOCOLS
from .results import storage
from .results.record import ATLAS, TRAINED_VOCABULARIES, Request

_ENGLISH, _MULTILINGUAL = (BERT, BERT_UNCASED), (XLM_R, MBERT)
_AGREEMENT = [(m, "en") for m in _ENGLISH] + [
    (m, x) for x in ("ru", "he", "it") for m in _MULTILINGUAL
]
# Probes read a million pieces a run and keep only decisions, so they use bfloat16.
_probes = partial(Request, precision="fast")
_auto = partial(Request, scoring="auto")

RUNS = [
    _probes("word-order", BERT, "en"),
    *(_probes("word-order", XLM_R, lang) for lang in ("ru", "ko", "he", "en")),
    *(_probes("word-order", MBERT, lang) for lang in ("en", "ru")),
    _probes("word-order", BERT, "en", "paper"),
    _probes("word-order", XLM_R, "ru", "paper"),
    *(_probes("head-direction", XLM_R, lang, p) for p in PROTOCOLS for lang in ("ru", "ko")),
    *(Request("agreement", *setup, p, "gulordava") for setup in _AGREEMENT for p in PROTOCOLS),
    *(_auto("agreement", model, "en", dataset="blimp") for model in _ENGLISH),
    _auto("agreement", XLM_R, "ru", dataset="rublimp"),
    _auto("agreement", MBERT, "ru", dataset="rublimp", limit=1000),  # whole sentences are slow
    *(_auto("gender", *setup, p) for setup in ((BERT, "en"), (XLM_R, "ru")) for p in PROTOCOLS),
    *(
        Request("splits", model, lang)
        for lang in ("he", "en", "ru", "ko")
        for model in (*languages.get(lang).vocabularies, TRAINED_VOCABULARIES)
    ),
    *(_probes("tasks", model, "he") for model in _MULTILINGUAL),
    _probes("tasks", MBERT, "he", finetune=True),
    *(_probes("word-order", XLM_R, x.code, dataset=ATLAS) for x in languages.atlas()),
    *(Request("splits", XLM_R, x.code, dataset=ATLAS) for x in languages.atlas()),
    *(
        Request("agreement", model, lang, dataset="gulordava", lens="fitted", precision=precision)
        for lang, precision in (("en", "exact"), ("ru", "exact"), ("it", "fast"))
        for model in (_ENGLISH if lang == "en" else _MULTILINGUAL)
    ),
    _auto("gender", BERT, "en", lens="fitted"),
    _auto("gender", XLM_R, "ru", lens="fitted"),
]
_LENSES = {f"lens_{model.replace('/', '--')}": model for model in (BERT, XLM_R)}


def parts(starts: Sequence[str] = ()) -> list[str]:
    """The names that begin in any of these ways, in the order in which they must be built."""
    every = [*_LENSES, *map(storage.name_of, RUNS), "examples"]
    for start in starts:
        if not any(part.startswith(start) for part in every):
            raise LayerwiseError(
                f"No part of the cache starts with {quoted(start)}. "
                'Use "examples", "lens", an experiment, or a name such as "agreement_en".'
            )
    return [part for part in every if part.startswith(tuple(starts) or "")]


def rebuild(
    names: Sequence[str], scheduler: str | None = None, device: str | None = None
) -> Iterator[str]:
    """Build the parts, and name each as it ends. The runs among them are a sweep."""
    for name in (name for name in names if name in _LENSES):
        from .lenses import library

        library.ship(_LENSES[name], device)
        yield name
    runs = [run for run in RUNS if storage.name_of(run) in names]
    for swept in sweeping.carry_out_all(runs, scheduler, device, ship=True):
        if not swept.result:
            raise LayerwiseError(f"{storage.name_of(swept.request)}: {swept.problem}")
        yield swept.result.name
    if "examples" in names:
        _ship_examples(device)
        yield "examples"


def examples(device: str | None = None) -> Iterator[Callable[[], object]]:
    """A call for each named example, with the views that a page reaches from it in one click."""
    for lang, language in languages.known().items():
        for instrument, named in language.examples.items():
            for line in (line for example in named for line in example.sentence.splitlines()):
                yield partial(_answer, instrument, line, lang, device)


def _answer(instrument: str, sentence: str, lang: str, device: str | None) -> None:
    if instrument == "order":
        answer = order(sentence, lang=lang, device=device)
        # The atlas's languages ship without these, to keep the cache small.
        for pair in answer.pairs if languages.get(lang).probe_text else ():
            order(answer.swapped(pair), lang=lang, device=device)
    elif instrument == "pieces":
        for model in languages.get(lang).vocabularies:
            pieces(sentence, model=model, lang=lang)
    elif instrument == "tasks":
        for model in _MULTILINGUAL:
            analyse(sentence, model=model, device=device)
    elif instrument == "gender":
        for protocol, lens in product(PROTOCOLS, LENSES):
            gender(sentence, lang=lang, protocol=protocol, lens=lens, device=device)
        gender(sentence, lang=lang, scoring="form", device=device)
    elif instrument == "agreement":
        for lens in LENSES:
            agreement(sentence, lang=lang, lens=lens, device=device)
        agreement(sentence, lang=lang, scoring="form", device=device)
        trace(sentence, languages.get(lang).contrast_for(sentence), lang=lang, device=device)
    else:
        head_direction(sentence, lang=lang, device=device)


def _ship_examples(device: str | None) -> None:
    shutil.rmtree(answers.EXAMPLES, ignore_errors=True)
    with answers.shipping():
        for example in examples(device):
            example()
