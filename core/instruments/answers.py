"""Answering a question once: from the shipped examples, from the disk cache, or with the model."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

import msgspec

from .. import paths, store, warming
from ..engine import checkpoints
from ..engine.checkpoints import Checkpoint
from ..errors import SentenceError, quoted
from ..options import Setup

T = TypeVar("T")

EXAMPLES = paths.SHIPPED / "examples"
MAX_CHARACTERS, MAX_WORDS = 10_000, 500
_shipping: ContextVar[bool] = ContextVar("shipping", default=False)


def answer(
    kind: type[T],
    setup: Setup,
    question: object,
    compute: Callable[[], T],
    locate: Callable[[str], Checkpoint] = checkpoints.fetch,
    lens: str = "raw",
) -> T:
    """`question` is whatever decides the answer besides the model, its lens and the language."""
    name = [kind.__name__, setup.model, setup.language.code, setup.precision, question]
    name += [] if lens == "raw" else [lens]
    file = EXAMPLES / f"{kind.__name__.lower()}-{setup.language.code}-{store.stamp(name)[:12]}.json"
    if _shipping.get():
        return _ship(file, compute())
    if not store.is_fresh():
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(file.read_bytes(), type=kind)

    def computed() -> T:
        warming.import_engine()
        return compute()

    weights = [locate(setup.model).revision]
    if lens != "raw":
        warming.import_engine()
        from ..lenses import library

        weights.append(library.lens(setup).checksum)
    return store.remember(store.key(name, weights), kind, computed)


def check_size(*sentences: str, most_words: int = MAX_WORDS) -> None:
    """Refuse at once what would otherwise be refused only after a model has loaded."""
    for sentence in sentences:
        if len(sentence) > MAX_CHARACTERS:
            cause = f"{len(sentence):,} characters, and the limit is {MAX_CHARACTERS:,}"
        elif (words := len(sentence.split())) > most_words:
            cause = (
                f"{words:,} words, and the limit is {most_words}, as most models take 512 pieces"
            )
        else:
            continue
        raise SentenceError(f"{quoted(sentence[:200])} has {cause}. Give one sentence at a time.")


@contextmanager
def shipping() -> Iterator[None]:
    """Within this block each answer is computed anew and written among the shipped examples."""
    token = _shipping.set(True)
    try:
        yield
    finally:
        _shipping.reset(token)


def _ship(file: Path, value: T) -> T:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(msgspec.json.encode(value) + b"\n")
    return value
