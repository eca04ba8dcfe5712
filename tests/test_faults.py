"""When something breaks, nothing is lost and no number is wrong."""

import io
import os
import socket
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import torch
import transformers
from tiny_models import save_tiny

from layerwise.core import (
    LayerwiseError,
    agreement,
    delete_run,
    named_run,
    order,
    read_results,
    run,
)
from layerwise.core.base.errors import ModelError
from layerwise.core.base.model_names import BERT
from layerwise.core.base.paths import ROOT
from layerwise.core.cli import main
from layerwise.core.engine import models
from layerwise.core.experiments.shared import answers
from layerwise.core.results import storage

KEYS = "The keys to the cabinet [are|is] on the table."


@pytest.fixture
def pairs(tmp_path):
    file = tmp_path / "pairs.txt"
    file.write_text("\n".join(f"The {n} keys [are|is] late." for n in range(600)))
    return file


def python(script, *arguments, **environment):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.Popen(
        command,
        cwd=ROOT,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


COMMAND = "import sys; from layerwise.core.cli import main; sys.exit(main(sys.argv[1:]))"
KILLED_SAVING = """
import os, pathlib, sys
from layerwise.core import stored_runs
from layerwise.core.results import storage

def dying(function):
    def counted(*arguments):
        if not lives.pop():
            os._exit(9)
        return function(*arguments)
    return counted

(old,) = storage.own()
lives = [False] + [True] * int(sys.argv[1])
os.fsync, pathlib.Path.rename = dying(os.fsync), dying(pathlib.Path.rename)
storage.save(storage.Finished(old.record, {"table": old.table, "items": old.items}))
"""


def test_killed_at_any_step_of_a_write(tiny, home, pairs):
    table = run("agreement", model=tiny(), data=pairs, limit=5).table
    for steps in range(7):  # four files, and three moves
        process = python(KILLED_SAVING, steps)
        process.communicate()
        assert process.returncode == 9
        (kept,) = storage.own()
        assert kept.table.equals(table)
        run("agreement", model=tiny(), data=pairs, limit=5)
    assert not list(home.glob("runs/.writing*"))
    delete_run(kept)
    assert storage.own() == []


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_keeps_the_earlier_run_and_prints_the_new(tiny, home, pairs):
    earlier = run("agreement", model=tiny(), data=pairs)
    expected = earlier.table["value"].tolist()
    full = (
        "import resource, signal, torch, layerwise.core.engine.models; "
        "signal.signal(signal.SIGXFSZ, "
        "signal.SIG_IGN);"
        "layerwise.core.data.userdata.language._identifier();"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200));"
    )
    process = python(
        full + COMMAND,
        "run",
        "agreement",
        "--model",
        tiny(),
        "--data",
        pairs,
        "--fresh",
        "--format",
        "csv",
    )
    out, err = process.communicate()
    assert (process.returncode, "Traceback" in err) == (2, False)
    assert "Free some space" in err.splitlines()[-1]
    assert pd.read_csv(io.StringIO(out))["value"].tolist() == expected
    assert named_run(earlier.name).table["value"].tolist() == expected


def test_a_home_that_cannot_be_written_is_found_before_the_work(home, pairs, monkeypatch):
    home.write_text("a file where the folder should be")
    monkeypatch.setattr(models, "load", None)
    with pytest.raises(LayerwiseError, match="set LAYERWISE_HOME"):
        run("agreement", data=pairs)


def test_two_processes_on_one_home(tiny, home, pairs):
    command = COMMAND, "run", "agreement", "--model", tiny(), "--data", pairs, "--format", "csv"
    processes = [python(*command, OMP_NUM_THREADS="1") for _ in range(2)]
    first, second = (process.communicate()[0] for process in processes)
    assert [process.returncode for process in processes] == [0, 0]
    assert first == second
    (kept,) = storage.own()
    assert kept.table.equals(run("agreement", model=tiny(), data=pairs, fresh=True).table)


@pytest.mark.parametrize("damage", [lambda raw: raw[: len(raw) // 2], lambda raw: raw[::-1]])
def test_a_damaged_cache_gives_the_same_run(tiny, home, pairs, damage):
    expected = run("agreement", model=tiny(), data=pairs).items
    for file in (file for file in (home / "store").rglob("*") if file.is_file()):
        file.write_bytes(damage(file.read_bytes()))
    assert run("agreement", model=tiny(), data=pairs).items.equals(expected)


def test_a_truncated_example_is_computed(real, home, tmp_path, monkeypatch):
    expected = agreement(KEYS, model=real(BERT)).table["logprob"].tolist()
    for file in answers.EXAMPLES.glob("formscores-en-*"):
        (tmp_path / file.name).write_bytes(file.read_bytes()[:100])
    monkeypatch.setattr(answers, "EXAMPLES", tmp_path)
    assert agreement(KEYS).table["logprob"].tolist() == pytest.approx(expected, abs=1e-3)


def test_a_damaged_run_does_not_hide_the_others(tiny, home, pairs):
    (run("agreement", model=tiny(), data=pairs, limit=5).folder / "table.parquet").write_bytes(
        b"PAR1"
    )
    with pytest.warns(UserWarning, match="Restore or remove"):
        assert "shipped" in set(read_results("agreement")["run"])


@pytest.fixture
def stalling_hub():
    """It accepts a connection, and never says a word."""
    with socket.create_server(("127.0.0.1", 0)) as hub:
        hub.setblocking(False)
        yield (
            hub,
            {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}", "NO_PROXY": "127.0.0.1"},
        )


def test_a_model_on_disk_never_waits_for_the_hub(real, home, stalling_hub):
    hub, environment = stalling_hub
    process = python(
        COMMAND, "agreement", "Cats [sleep|sleeps].", "--model", real(BERT), **environment
    )
    assert "sleeps" in process.communicate()[0]
    with pytest.raises(BlockingIOError):
        hub.accept()


def test_a_stalling_hub_is_given_up_on(home, tmp_path, stalling_hub):
    impatient = "from layerwise.core.engine import downloads; downloads._TIMEOUT = 1;"
    process = python(
        impatient + COMMAND,
        "agreement",
        "Cats [sleep|sleeps].",
        HF_HUB_CACHE=str(tmp_path),
        **stalling_hub[1],
    )
    out, err = process.communicate(timeout=120)
    assert (process.returncode, out, err.count("\n")) == (2, "", 1)
    assert "could not be downloaded" in err


def test_changed_weights_give_a_new_run_and_disown_old_probes(home, pairs, tmp_path):
    folder = save_tiny(tmp_path / "model", seed=1)
    before = run("agreement", model=folder, data=pairs, limit=20)
    (tmp_path / "text.txt").write_text("\n".join(f"The {n} keys are late." for n in range(120)))
    run("word-order", model=folder, lang="eo", keep_lang=True, data=tmp_path / "text.txt")
    order("The keys are late.", model=folder, lang="eo")
    save_tiny(folder, seed=2)
    after = run("agreement", model=folder, data=pairs, limit=20)
    assert not before.items.equals(after.items)
    assert before.folder.exists()
    with pytest.raises(LayerwiseError, match="--data FILE"):
        order("The keys are late.", model=folder, lang="eo")


def test_a_model_with_another_models_tokenizer_is_refused(tmp_path):
    save_tiny(tmp_path)
    config = transformers.GPT2Config(n_layer=1, n_embd=8, n_head=1, vocab_size=10)
    transformers.GPT2LMHeadModel(config).save_pretrained(tmp_path)
    with pytest.raises(ModelError, match="tokenizer that does not fit"):
        agreement(KEYS, model=str(tmp_path))


class Trap:
    def __init__(self, file):
        self.file = str(file)

    def __reduce__(self):
        return open, (self.file, "w")


def test_a_models_files_run_no_code(tmp_path):
    folder = Path(save_tiny(tmp_path / "model"))
    (folder / "model.safetensors").unlink()
    torch.save({"weight": Trap(tmp_path / "sprung")}, folder / "pytorch_model.bin")
    remote = Path(save_tiny(tmp_path / "remote"))
    (remote / "own.py").write_text(f"open({str(tmp_path / 'sprung')!r}, 'w')")
    (remote / "config.json").write_text(
        '{"model_type": "own", "auto_map": {"AutoConfig": "own.C"}}'
    )
    for model in (folder, remote):
        with pytest.raises(ModelError):
            agreement(KEYS, model=str(model))
    assert not (tmp_path / "sprung").exists()


def test_a_port_that_is_taken(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--port", str(port := taken.getsockname()[1])]) == 2
    err = capsys.readouterr().err
    assert (f"port {port}" in err, "another --port" in err, err.count("\n")) == (True, True, 1)
