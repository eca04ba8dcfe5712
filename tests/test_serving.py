"""A server for others, as its visitors meet it."""

import http.client
import threading
import time
from pathlib import Path
from urllib.parse import urlparse

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.browser import server
from benchmarks.client import client
from layerwise.core import LayerwiseError, agreement, run
from layerwise.core.base import host
from layerwise.core.data import userdata
from layerwise.core.results import storage
from layerwise.core.serving import jobs, turns, visitors
from layerwise.core.workflows.requests import request_for


@pytest.fixture(scope="module")
def shared(tiny, tmp_path_factory):
    """Its owner has a run of their own."""
    home = tmp_path_factory.mktemp("served")
    (home / "secret.txt").write_text("The secret [are|is] late.")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAYERWISE_HOME", str(home))
        owners = run("agreement", model=tiny(), data=home / "secret.txt")
        with server(["--allow-model", tiny()]) as (url, _):
            yield url, owners


def get(url, host):
    connection = http.client.HTTPConnection(urlparse(url).netloc)
    connection.request("GET", "/", headers={"Host": host})
    return connection.getresponse()


def visitor(url):
    return {"Cookie": get(url, "localhost").headers["set-cookie"].partition(";")[0]}


def test_a_foreign_host_is_refused(shared):
    url, _ = shared
    assert [get(url, host).status for host in ("localhost:1", "elsewhere.test")] == [200, 400]
    connection = http.client.HTTPConnection(urlparse(url).netloc)
    connection.connect()
    with pytest.raises(InvalidStatus):
        connect("ws://elsewhere.test/_stcore/stream", sock=connection.sock, proxy=None)


def test_only_listed_models_and_no_path(shared, tiny):
    with client(shared[0]) as page:
        assert page.open("agreement", sentence="The keys [are|is] late.").findings
        assert tiny() not in str(page.elements)
        refusals = []
        for name in (tiny("albert"), "/no/such/folder", "xlm-r", "someone/model"):
            for where, option in (
                ("agreement", "model"),
                ("word_order", "against"),
                ("pieces", "model"),
            ):
                assert not page.open(where, **{option: name}).findings
                refusals += [alert.rpartition('"')[2] for alert in page.alerts]
    assert len(refusals) == 12
    assert set(refusals) == {f" is not offered on this server. Use {Path(tiny()).name}."}


def test_a_visitor_sees_only_their_own_runs(shared):
    url, owners = shared
    first, second = visitor(url), visitor(url)

    def seen(page):
        boxes = page.open("compare", run=owners.name).of_kind("selectbox")
        return {
            option.partition(" · ")[0]
            for box in boxes
            for option in box.options
            if "yours" in option
        }

    with client(url, **first) as page:
        assert seen(page) == set()
        page.open("your_data").click("Run as English")
        while not any("Finished" in alert for alert in page.open("your_data").alerts):
            assert page.of_kind("progress"), page.alerts
            time.sleep(0.2)
    with client(url, **first) as again, client(url, **second) as other, client(url) as anonymous:
        assert [seen(page) for page in (again, other, anonymous)] == [{"pasted.txt"}, set(), set()]
        assert not other.open("your_data").alerts


def test_what_a_visitor_can_queue_is_bounded(visiting, tiny, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr("layerwise.core.workflows.running.carry_out", lambda *_: release.wait())
    try:
        for number in range(jobs.MOST_QUEUED):
            visitors.identify(str(number))
            jobs.start(request_for("agreement"))
        with pytest.raises(LayerwiseError, match="one at a time"):
            jobs.start(request_for("gender"))
        visitors.identify("one more")
        with pytest.raises(LayerwiseError, match="8 runs are waiting"):
            jobs.start(request_for("gender"))
    finally:
        release.set()
        while any(job.running for job in jobs._jobs):
            time.sleep(0.01)


def test_so_is_what_they_can_upload_keep_and_train(visiting, monkeypatch):
    with pytest.raises(LayerwiseError, match="more than 10,000 rows"):
        userdata.read("a.txt", b"We go.\n" * 10_001)
    with pytest.raises(LayerwiseError, match="too long for a shared server"):
        run("tasks", finetune=True)
    monkeypatch.setattr(storage, "own", lambda: [None] * host.current.most_runs)
    with pytest.raises(LayerwiseError, match="Delete one first"):
        run("agreement")


def test_a_run_waits_while_a_sentence_is_answered(tiny, home, monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_WAIT", 60)
    monkeypatch.setattr(turns, "_GRACE", 60)
    visitors.serve(shared=False)
    waits = []

    def sleep(_seconds):
        waits.append(True)
        monkeypatch.setattr(turns, "_GRACE", 0)

    monkeypatch.setattr(turns.time, "sleep", sleep)
    agreement("The key [is|are] on.", model=tiny())
    assert not waits
    with turns.background():
        agreement("The keys [are|is] on.", model=tiny())
    assert waits
