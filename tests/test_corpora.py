import hashlib
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from layerwise.core import languages
from layerwise.core.base.errors import CorpusError
from layerwise.core.data.corpora import files, minimal_pairs, sentences
from layerwise.core.experiments.head_direction import corpus as phrase_data

NAME, CONTENT = "owner/repo/data/text.txt", "one\r\ntwo\x1cthree\r\n"


@pytest.fixture
def pinned(monkeypatch, home):
    pin = files.Pin("owner/repo/abc123/data/text.txt", hashlib.sha256(CONTENT.encode()).hexdigest())
    monkeypatch.setattr(files, "manifest", lambda: {NAME: pin})
    monkeypatch.delenv("LAYERWISE_CORPORA", raising=False)
    return pin


@pytest.fixture
def served(pinned, tmp_path, monkeypatch):
    """The pinned file's place on a local server."""
    file = tmp_path / "host" / pinned.location
    file.parent.mkdir(parents=True)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "host")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setattr(files, "HOST", f"http://127.0.0.1:{server.server_port}")
        yield file
        server.shutdown()


def test_a_file_downloads_once(served, pinned):
    served.write_bytes(CONTENT.encode())
    with files.recording() as checksums:
        assert files.read_lines(NAME) == ["one", "two\x1cthree"]
    assert checksums == {NAME: pinned.sha256}
    served.unlink()
    assert files.read_text(NAME) == CONTENT


def test_a_failed_download_names_the_file_and_the_way_out(served):
    with pytest.raises(CorpusError, match=f"{NAME} could not be downloaded.*LAYERWISE_CORPORA"):
        files.read_text(NAME)
    served.write_text("tampered")
    with pytest.raises(CorpusError, match=f"{NAME} fails its checksum.*LAYERWISE_CORPORA"):
        files.read_text(NAME)
    served.write_bytes(CONTENT.encode())
    assert files.read_text(NAME) == CONTENT


def test_a_mirror_is_checked_too(pinned, tmp_path, monkeypatch):
    monkeypatch.setenv("LAYERWISE_CORPORA", str(tmp_path))
    with pytest.raises(CorpusError, match=f"{NAME} cannot be read.*LAYERWISE_CORPORA"):
        files.read_text(NAME)
    (tmp_path / NAME).parent.mkdir(parents=True)
    (tmp_path / NAME).write_text("tampered")
    with pytest.raises(CorpusError, match=f"{NAME}.*fails its checksum.*LAYERWISE_CORPORA"):
        files.read_text(NAME)


@pytest.mark.parametrize(
    ("lang", "sources", "same"), [("en", 41, 0), ("ru", 442, 19), ("he", 373, 11), ("it", 119, 1)]
)
def test_gulordava(corpora, lang, sources, same):
    pairs = minimal_pairs.read("gulordava", languages.get(lang))
    assert Counter(pair.condition for pair in pairs) == {"original": sources, "nonce": 9 * sources}
    assert set(Counter(pair.unit for pair in pairs).values()) == {10}
    assert len({pair.id for pair in pairs}) == len(pairs)
    assert sum(pair.good == pair.bad for pair in pairs) == same
    assert not any(mark in pair.good for pair in pairs for mark in ("<eos>", "_", " ה "))


def test_hebrew_prefixes_rejoin():
    morphemes = ["ו", "ה", "ילד", "ש", "ב", "ה", "בית", "נולד", "ב", "1990", "."]
    assert minimal_pairs.join_prefixes(morphemes) == ["והילד", "שבבית", "נולד", "ב-1990", "."]


@pytest.mark.parametrize(
    ("dataset", "lang", "count"), [("blimp", "en", 6000), ("rublimp", "ru", 4000)]
)
def test_minimal_pairs_become_forms(corpora, dataset, lang, count):
    pairs = minimal_pairs.read(dataset, languages.get(lang))
    assert len({pair.id for pair in pairs}) == count
    with_forms = [pair for pair in pairs if pair.slot]
    assert len(with_forms) > 0.95 * count
    assert all(
        [p.slot.filled(form)[0] for form in p.slot.forms] == [p.good, p.bad] for p in with_forms
    )


def test_parallel_corpora_share_their_ids(corpora):
    for corpus, count in {"ntrex": 1997, "wmt": 11817, "tatoeba": 19425, "pud": 1000}.items():
        english, russian = (sentences.read(corpus, languages.get(lang)) for lang in ("en", "ru"))
        assert len(english) == count
        assert {(s.id, s.family) for s in english} == {(s.id, s.family) for s in russian}


@pytest.mark.parametrize(("lang", "count"), [("ru", 403 - 33), ("ko", 772)])
def test_true_verb_object_pairs(corpora, lang, count):
    """Of Russian's 403 adjacent pairs, 33 have the object first. Not every token is a word."""
    assert sum(map(len, phrase_data._in_pud(languages.get(lang)).values())) == pytest.approx(
        count, rel=0.01
    )
