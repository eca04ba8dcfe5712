"""No run is lost by accident, and a damaged one gives no number."""

import os
import threading
import time

import pytest
from made_up_text import WORDS
from page_helpers import address, checked, finished, message, opened, press

from layerwise.core import LayerwiseError, delete_run, deleted_runs, named_run, restore_run, run
from layerwise.core.base import host
from layerwise.core.cli import main
from layerwise.core.results import storage, trash
from layerwise.core.serving import jobs, visitors
from layerwise.core.workflows.requests import request_for

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture
def make(tiny, saved, monkeypatch):
    monkeypatch.setattr(jobs, "_jobs", [])
    return lambda name: run("agreement", model=tiny(), data=saved("We [are|is] late.", name))


def files(runs):
    return sorted(result.request.data for result in runs)


def cannot_save(*_):
    raise LayerwiseError("The disk is full.")


def test_a_deletion_can_be_undone_until_it_is_for_good(make, home):
    result = make("a.txt")
    items, short = result.items, result.name[-8:]
    assert main(["delete", short]) == 0
    assert (files(storage.own()), files(deleted_runs())) == ([], ["a.txt"])
    assert main(["restore", short]) == 0
    assert named_run(short).items.equals(items)
    delete_run(short)
    assert main(["delete", short, "--for-good"]) == 0
    assert not list(home.glob("runs/**/data"))
    with pytest.raises(LayerwiseError, match="runs --deleted"):
        restore_run(short)


def test_restoring_never_replaces_a_run_that_was_made_again(make):
    delete_run(result := make("a.txt"))
    make("a.txt")
    with pytest.raises(LayerwiseError, match="made again"):
        restore_run(result)


def test_a_deleted_run_expires(make):
    for name, days in (("old.txt", trash.DAYS + 1), ("new.txt", trash.DAYS - 1)):
        delete_run(make(name))
        os.utime(deleted_runs()[0].folder, (0, time.time() - days * 86_400))
    make("next.txt")
    assert files(deleted_runs()) == ["new.txt"]


def test_a_visitors_deleted_runs_are_their_own_and_within_their_limit(visiting, saved):
    host.current.most_runs = 2
    visitors.identify("one")
    for name in ("a.txt", "b.txt", "c.txt"):
        delete_run(run("agreement", data=saved("We [are|is] late.", name)))
    assert files(deleted_runs()) == ["b.txt", "c.txt"]
    visitors.identify("another")
    assert deleted_runs() == []


def test_the_delete_button_reaches_only_the_run_shown(make):
    shown = make("shown.txt")
    app, other_tab = (opened("your_data", view="runs") for _ in range(2))
    make("newer.txt")
    press(app, "Delete this run")
    assert "Deleted: Agreement · shown.txt" in message(app.warning[0])
    assert "Delete this run" not in [button.label for button in app.button]
    press(other_tab, "Delete this run")
    assert files(storage.own()) == ["newer.txt"]
    assert address(press(app, "Undo"))["run"] == shown.name
    assert files(storage.own()) == ["newer.txt", "shown.txt"]


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("items.parquet", "items"),
        ("table.parquet", "table"),
        ("rows.parquet", "rows"),
        ("data", "data"),
        ("sha256.json", "items"),
    ],
)
def test_a_changed_byte_is_an_error(make, name, part):
    result = make("a.txt")
    raw = bytearray((result.folder / name).read_bytes())
    raw[len(raw) // 2] ^= 0x80
    (result.folder / name).write_bytes(raw)
    with pytest.raises(LayerwiseError, match="cannot be read"):
        getattr(named_run(result.name), part)


def test_a_changed_record_is_an_error_and_can_be_deleted(make):
    file = (result := make("a.txt")).folder / "run.json"
    file.write_bytes(file.read_bytes().replace(b'"seed": 0', b'"seed": 1'))
    with pytest.raises(LayerwiseError, match=r"run\.json has changed"):
        named_run(result.name)
    delete_run(result.name)
    assert storage.problems() == {}


def test_checkpoints_stay_until_the_run_is_saved(tiny, saved, home, monkeypatch):
    rows = (f"{word} {number},{word}" for word in WORDS[:2] for number in range(20))
    options = {"model": tiny(), "data": saved("\n".join(["text,label", *rows])), "finetune": True}
    with monkeypatch.context() as patch:
        patch.setattr(storage, "_put", cannot_save)
        with pytest.raises(storage.UnsavedError) as unsaved:
            run("tasks", lang="en", **options)
    monkeypatch.setattr("layerwise.core.training.tagging.finetuning.step", None)
    assert run("tasks", lang="en", **options).table["value"].equals(unsaved.value.table["value"])
    assert not list((home / "checkpoints").iterdir())


def test_the_page_offers_a_table_that_could_not_be_saved(make, tiny, monkeypatch):
    monkeypatch.setattr(storage, "_put", cannot_save)
    app = press(opened("your_data", model=tiny()), "Run as English")
    assert 4 in set(finished().unsaved["n"])
    assert "is not saved. The disk is full." in message(checked(app.run()).error[0])
    assert [button.label for button in app.get("download_button")] == ["Download its table"]
    assert not press(app, "Dismiss").error


def test_a_failure_stays_when_another_run_follows(make, monkeypatch):
    queued = threading.Event()

    def carry_out(request, _data):
        queued.wait()
        if request.data == "first.txt":
            raise LayerwiseError("It broke.")

    monkeypatch.setattr("layerwise.core.workflows.running.carry_out", carry_out)
    for name in ("first.txt", "second.txt"):
        jobs.start(request_for("agreement", data=name))
    queued.set()
    finished()
    assert "first.txt failed. It broke." in message(opened("your_data").error[0])


def test_a_page_that_lost_its_file_does_not_offer_to_run_the_example(make):
    app = opened("your_data", file="mine.csv")
    assert "no longer holds mine.csv" in message(app.warning[0])
    assert "Run as English" not in [button.label for button in app.button]
    app = checked(app.button[0].click().run())
    assert "on the example" in [caption.value for caption in app.caption]
