import os
import re
import shlex
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from distributed import Client, LocalCluster

from layerwise.core import LayerwiseError, sweep
from layerwise.core.base.paths import ROOT
from layerwise.core.cli import main
from layerwise.core.results import storage

pytestmark = pytest.mark.usefixtures("corpora", "home")


def numbers(swept):
    return [its.result and its.result.table.round(4).to_csv() for its in swept]


def test_a_cluster_gives_the_serial_results_when_a_worker_is_killed(tiny, tmp_path, monkeypatch):
    grid = {"models": [tiny("bert"), tiny("albert")], "langs": ["en", "it", "pl"], "limit": 60}
    serial = numbers(sweep(["agreement", "splits"], **grid))
    assert [bool(table) for table in serial] == [True, True, False] * 4
    with ExitStack() as stack:
        cluster = stack.enter_context(
            LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None)
        )
        watcher = stack.enter_context(Client(cluster, set_as_default=False))
        workers = {}
        for name in ("a", "b"):  # each with a disk of its own
            monkeypatch.setenv("LAYERWISE_HOME", str(tmp_path / name))
            options = [
                "--name",
                name,
                "--nthreads",
                "1",
                "--no-nanny",
                "--no-dashboard",
                "--host",
                "127.0.0.1",
            ]
            workers[name] = subprocess.Popen(
                [sys.executable, "-m", "dask", "worker", cluster.scheduler_address, *options],
                cwd=ROOT,
            )
            stack.callback(workers[name].wait)
            stack.callback(workers[name].kill)
        monkeypatch.setenv("LAYERWISE_HOME", str(tmp_path / "client"))
        watcher.wait_for_workers(2, timeout=120)
        with ThreadPoolExecutor() as pool:
            running = pool.submit(
                sweep, ["agreement", "splits"], scheduler=cluster.scheduler_address, **grid
            )
            while not any(
                w.name == "a" and w.processing for w in list(cluster.scheduler.workers.values())
            ):
                assert not running.done(), running.result()
                time.sleep(0.02)
            workers["a"].kill()
            assert numbers(running.result()) == serial
    assert len(storage.own()) == 8


def test_without_a_scheduler_dask_is_not_needed(tiny):
    script = (
        "import sys; sys.modules['distributed'] = sys.modules['dask'] = None; sys.prefix = '/';"
        "from layerwise.core.base import extras; extras._missing = lambda _: ['distributed'];"
        "from layerwise.core.cli import main; sys.exit(main(sys.argv[1:]))"
    )
    command = [sys.executable, "-c", script, "sweep", "splits", "--model", tiny(), "--limit", "5"]
    assert subprocess.run(command, cwd=ROOT, capture_output=True).returncode == 0
    refused = subprocess.run(
        [*command, "--scheduler", "x:1"], cwd=ROOT, capture_output=True, text=True
    )
    assert (refused.returncode, "needs Dask" in refused.stderr) == (2, True)


def test_one_failure_stops_no_other_run_and_sets_the_status(tiny, tmp_path, capsys):
    assert main(["sweep", "agreement", "--model", str(tmp_path), tiny(), "--limit", "5"]) == 2
    out, err = capsys.readouterr()
    assert ("gulordava" in out, "1 of 2 runs could not be made" in err) == (True, True)


def test_a_scheduler_that_is_not_there(monkeypatch):
    monkeypatch.setattr("layerwise.core.workflows.sweeping._CONNECT_SECONDS", 0.2)
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(LayerwiseError, match="does not answer"),
    ):
        sweep(["splits"], scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_the_documented_worker_has_the_whole_machine():
    (line,) = re.findall(
        r"^ +dask worker (.*)", (ROOT / "docs/commands.md").read_text("utf-8"), re.M
    )
    free = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    threads = [sys.executable, "-c", "import torch; print(torch.get_num_threads())"]
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        words = shlex.split(
            line.replace("tcp://HOST:8786", cluster.scheduler_address), comments=True
        )
        command = [
            sys.executable,
            "-m",
            "dask",
            "worker",
            *words,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        with (
            subprocess.Popen(command, env=free) as worker,
            Client(cluster, set_as_default=False) as client,
        ):
            try:
                client.wait_for_workers(1, timeout=120)
                (state,) = cluster.scheduler.workers.values()
                cores = client.submit(lambda: __import__("torch").get_num_threads()).result()
            finally:
                worker.terminate()
    assert (state.nthreads, state.memory_limit or 0) == (1, 0)
    assert cores == int(subprocess.check_output(threads, env=free))
