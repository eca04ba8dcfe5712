import hashlib
import pickle
import sqlite3

import diskcache
import pytest

from layerwise.core.base import store
from layerwise.core.engine import checkpoints

LARGE = b"x" * 100_000  # kept in a file of its own


class Trap:
    def __reduce__(self):
        return pytest.fail, ("the cache unpickled an entry",)


def test_a_value_is_computed_once_unless_fresh(home):
    assert store.remember("key", list[int], lambda: [1]) == [1]
    assert store.remember("key", list[int], lambda: [2]) == [1]
    with store.fresh():
        assert store.remember("key", list[int], lambda: [3]) == [3]


def test_a_pickle_is_a_miss(home):
    store.write("key", b"value")
    with sqlite3.connect(home / "store/cache.db") as database:
        database.execute(
            "UPDATE Cache SET mode = ?, value = ?",
            (diskcache.core.MODE_PICKLE, pickle.dumps(Trap())),
        )
    assert store.read("key") is None


def test_a_truncated_value_is_a_miss(home):
    store.write("key", LARGE)
    assert store.read("key") == LARGE
    (file,) = home.rglob("*.val")
    file.write_bytes(file.read_bytes()[:-10])
    assert store.read("key") is None


def test_a_corrupt_database_is_a_miss_and_heals(home):
    store.write("key", b"value")
    (home / "store/cache.db").write_bytes(b"not a database" * 100)
    assert store.read("key") is None
    store.write("key", b"again")
    assert store.read("key") == b"again"


def test_a_home_that_cannot_be_written_still_answers(home):
    home.write_text("a file where the folder should be")
    assert store.remember("key", int, lambda: 7) == 7


def test_the_size_is_bounded(home, monkeypatch):
    monkeypatch.setattr(store, "SIZE_LIMIT", 20 * len(LARGE))
    for number in range(40):
        store.write(str(number), LARGE)
    assert 0 < len(list(home.rglob("*.val"))) <= 20


def test_a_new_schema_empties_the_cache_but_leaves_a_folders_revision(tiny, monkeypatch):
    """A run with heads is refused once its model's revision has changed."""
    before = store.key("x"), checkpoints.fetch(tiny()).revision
    monkeypatch.setattr(store, "SCHEMA", store.SCHEMA + 1)
    assert store.key("x") != before[0]
    assert checkpoints.fetch(tiny()).revision == before[1]
    assert store.stamp("x") == hashlib.sha256(b'[1,"x"]').hexdigest()
