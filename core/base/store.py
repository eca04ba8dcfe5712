"""The disposable disk cache of answers and checkpoints. Any fault in it is a miss."""

import hashlib
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import diskcache
import msgspec
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from . import paths

T = TypeVar("T")
Arrays = Mapping[str, NDArray[Any]]

SIZE_LIMIT = 2 * 2**30
# Part of every key. Raise it when a change to the code changes an answer.
SCHEMA = 5
_DIGEST_SIZE = hashlib.sha256().digest_size
_FAULTS = (sqlite3.Error, OSError, ValueError, diskcache.Timeout)
_fresh: ContextVar[bool] = ContextVar("fresh", default=False)


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    """diskcache unpickles whatever its database marks as a pickle (CVE-2025-69872)."""

    def fetch(self, mode: int, filename: str, value: object, read: bool) -> object:
        if mode not in (diskcache.core.MODE_RAW, diskcache.core.MODE_BINARY):
            raise OSError("the entry is not plain bytes")
        return super().fetch(mode, filename, value, read)


def key(*parts: object) -> str:
    """A digest of everything that decides a value."""
    return stamp(*parts, schema=SCHEMA)


def stamp(*parts: object, schema: int = 1) -> str:
    """A digest that stays the same in every release, for what is kept with a user's runs."""
    return hashlib.sha256(msgspec.json.encode([schema, *parts], order="sorted")).hexdigest()


@contextmanager
def fresh(on: bool = True) -> Iterator[None]:
    """Within this block nothing is read from the cache."""
    token = _fresh.set(on)
    try:
        yield
    finally:
        _fresh.reset(token)


def is_fresh() -> bool:
    return _fresh.get()


def read(name: str) -> bytes | None:
    if is_fresh():
        return None
    with suppress(*_FAULTS), _opened() as cache:
        entry = cache.get(name)
        if isinstance(entry, bytes) and entry[:_DIGEST_SIZE] == _digest(entry[_DIGEST_SIZE:]):
            return entry[_DIGEST_SIZE:]
    return None


def write(name: str, data: bytes) -> None:
    # diskcache returns a truncated file without complaint, so each entry carries its digest.
    with suppress(*_FAULTS), _opened() as cache:
        cache.set(name, _digest(data) + data)


def read_arrays(name: str) -> Arrays | None:
    data = read(name)
    return None if data is None else safetensors.numpy.load(data)


def write_arrays(name: str, arrays: Arrays) -> None:
    write(name, safetensors.numpy.save({k: np.ascontiguousarray(v) for k, v in arrays.items()}))


def remember(name: str, kind: type[T], compute: Callable[[], T]) -> T:
    """The stored value, or else a computed one, which is stored."""
    if (data := read(name)) is not None:
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(data, type=kind)
    value = compute()
    write(name, msgspec.json.encode(value))
    return value


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


@lru_cache(maxsize=1)
def _cache(folder: Path) -> diskcache.Cache:
    """Setting one up takes several milliseconds, which is much beside a warm model's answer."""
    return diskcache.Cache(folder, timeout=5, disk=_BytesOnly, size_limit=SIZE_LIMIT)


@contextmanager
def _opened() -> Iterator[diskcache.Cache]:
    folder = paths.user_cache() / "store"
    try:
        with _cache(folder) as cache:
            yield cache
    except sqlite3.DatabaseError as error:
        _cache.cache_clear()
        # An operational error (locked, full, read-only) passes; a corrupt database never does.
        if not isinstance(error, sqlite3.OperationalError):
            shutil.rmtree(folder, ignore_errors=True)
        raise
