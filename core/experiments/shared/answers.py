"""Answering each question once: from the shipped examples, the disk cache, or the model."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

import msgspec

from ...base import paths, store
from ...base.errors import SentenceError, quoted
from ...base.progress import Meter, chunks
from ...engine import checkpoints, memory
from ...engine.checkpoints import Checkpoint
from ...engine.imports import import_engine
from ...engine.setup import Setup

T = TypeVar("T")
Input = TypeVar("Input")

EXAMPLES = paths.SHIPPED / "examples"
MAX_CHARACTERS, MAX_WORDS = 10_000, 500
_shipping: ContextVar[bool] = ContextVar("shipping", default=False)


def answered(
    kind: type[T],
    setup: Setup,
    inputs: Sequence[Input],
    compute: Callable[[Sequence[Input]], list[T]],
    question: Callable[[Input], object] = lambda one: one,
    *,
    locate: Callable[[str], Checkpoint] = checkpoints.fetch,
    lens: str = "raw",
    batch: int = 128,
    needs_torch: bool = True,
) -> list[T]:
    """An answer for each input. Those that are not known yet are computed in batches.

    `question` gives whatever decides an answer besides the model, its lens and the language.
    """
    names = {
        one: [kind.__name__, setup.model, setup.language.code, setup.precision, question(one)]
        + ([] if lens == "raw" else [lens])
        for one in inputs
    }
    files = {
        one: EXAMPLES
        / f"{kind.__name__.lower()}-{setup.language.code}-{store.stamp(name)[:12]}.json"
        for one, name in names.items()
    }
    if _shipping.get():
        return [
            _ship(files[one], value) for one, value in zip(inputs, compute(inputs), strict=True)
        ]
    found = {} if store.is_fresh() else _decoded(kind, {x: _shipped(files[x]) for x in names})
    if unknown := [one for one in names if one not in found]:
        weights = _weights(setup, locate, lens)
        keys = {one: store.key(names[one], weights) for one in unknown}
        found |= _decoded(kind, {one: store.read(key) for one, key in keys.items()})
        missing = [one for one in unknown if one not in found]
        meter = Meter("Answering sentences", len(missing) if len(missing) > batch else 0)
        for chunk in chunks(missing, batch):
            if needs_torch:
                import_engine()
            with memory.as_mistake():
                values = compute(chunk)
            for one, value in zip(chunk, values, strict=True):
                found[one] = value
                store.write(keys[one], msgspec.json.encode(value))
            meter.advance(len(chunk))
    return [found[one] for one in inputs]


def _shipped(file: Path) -> bytes | None:
    return file.read_bytes() if file.exists() else None


def _decoded(kind: type[T], stored: Mapping[Input, bytes | None]) -> dict[Input, T]:
    """Without those that are missing, or were written in another shape."""
    found = {}
    for one, data in stored.items():
        with suppress(msgspec.DecodeError):
            found[one] = msgspec.json.decode(data or b"", type=kind)
    return found


def _weights(setup: Setup, locate: Callable[[str], Checkpoint], lens: str) -> list[str]:
    revision = locate(setup.model).revision
    if lens == "raw":
        return [revision]
    import_engine()
    from ...readouts.lenses import library

    return [revision, library.lens(setup).checksum]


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
