"""Setting up a checkout, on stand-ins for other machines and for PyTorch's index."""

import functools
import http.server
import importlib.util
import os
import shutil
import socket
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest

from layerwise import LayerwiseError
from layerwise.core.base import extras, paths
from layerwise.core.base.paths import ROOT


@pytest.fixture
def script():
    spec = importlib.util.spec_from_file_location("run_py", ROOT / "run.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def on(script, monkeypatch, system="Linux", machine="x86_64", python="3.12", macos=""):
    answers = {
        "system": system,
        "machine": machine,
        "mac_ver": [macos],
        "python_version_tuple": python.split("."),
    }
    for name, answer in answers.items():
        monkeypatch.setattr(script.platform, name, lambda answer=answer: answer)


@pytest.mark.parametrize(
    ("system", "card", "build"),
    [
        ("Linux", None, "cpu"),
        ("Linux", "580.65.06, 8.9\n580.65.06, 6.1", "cu130"),
        ("Windows", "581.15, 12.0", "cu130"),
        ("Windows", "581.15, 6.1", "cu126"),
        ("Linux", "550.54, 8.6", "cu126"),
        ("Linux", "470.256, 3.5", "cpu"),
        ("Linux", "No devices were found", "cpu"),
        ("Darwin", None, "default"),
    ],
)
def test_the_build_follows_the_hardware(script, monkeypatch, system, card, build):
    def nvidia_smi(*_, **__):
        if card is None:
            raise FileNotFoundError
        return card

    on(script, monkeypatch, system)
    monkeypatch.setattr(script.subprocess, "check_output", nvidia_smi)
    assert script.build_for_this_machine() == build


@pytest.mark.parametrize(
    ("machine", "said"),
    [
        ({"python": "3.15"}, "This is Python 3.15"),
        ({"python": "3.9"}, "This is Python 3.9"),
        ({"system": "Darwin", "macos": "15.1"}, "Intel Macs"),
        ({"system": "Darwin", "machine": "arm64", "macos": "13.6"}, "macOS 13.6"),
        ({"system": "Darwin", "machine": "arm64", "macos": "14.0"}, ""),
        ({"system": "Windows"}, "Move this folder"),
        ({}, ""),
    ],
)
def test_a_machine_without_a_wheel_is_told_what_to_do(script, monkeypatch, machine, said):
    on(script, monkeypatch, **machine)
    monkeypatch.setattr(script, "ROOT", Path("/" + "folder/" * 10))
    monkeypatch.setattr(script, "has_long_paths", lambda: False)
    assert (said in script.obstacle(), bool(script.obstacle())) == (True, bool(said))


def test_an_index_that_never_answers_is_not_waited_for(script, monkeypatch):
    monkeypatch.setattr(script, "PATIENCE", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert not script.answers(f"http://127.0.0.1:{silent.getsockname()[1]}/")


def wheel(folder, name, version):
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as file:
        about = f"{name}-{version}.dist-info"
        file.writestr(f"{name}.py", f"version = {version!r}")
        file.writestr(
            f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        )
        file.writestr(
            f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        )
        file.writestr(f"{about}/RECORD", "")


def test_torch_comes_from_its_own_index_or_else_the_default(tmp_path):
    for build in ("cpu", "cu126"):
        wheel(tmp_path / "index" / build / "torch", "torch", f"2.13.0+{build}")
    wheel(tmp_path / "index/default/torch", "torch", "2.13.0")
    shutil.copy(ROOT / "run.py", tmp_path)
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "requirements.txt").write_text("torch==2.13.0")
    (package := tmp_path / "stand-in/layerwise/core").mkdir(parents=True)
    (package / "cli.py").write_text("import torch; print(torch.version)")
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "index")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as index:
        threading.Thread(target=index.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{index.server_port}"
        environment = {
            "PATH": "",
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": f"{address}/default",
        }
        environment |= {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "LAYERWISE_TORCH_INDEX": address}
        environment |= {"PYTHONPATH": str(tmp_path / "stand-in")}

        def started(build):
            words = [sys.executable, "run.py"]
            done = subprocess.run(
                words,
                cwd=tmp_path,
                env=environment | {"LAYERWISE_TORCH": build},
                capture_output=True,
                text=True,
            )
            return done.stdout.strip(), "Installing layerwise" in done.stderr

        assert started("") == ("2.13.0+cpu", True)
        assert [started("cu126"), started("")] == [("2.13.0+cu126", True), ("2.13.0+cu126", False)]
        shutil.rmtree(tmp_path / ".venv")
        assert started("cu130") == ("2.13.0", True)
        index.shutdown()


def test_an_extra_is_installed_at_first_use_only_in_our_own_environment(monkeypatch, tmp_path):
    installed = []
    monkeypatch.setattr(
        extras.metadata, "distributions", lambda name: [] if name == "konlpy" else [name]
    )
    monkeypatch.setattr(extras.subprocess, "call", lambda words, **_: installed.append(words[-1]))
    monkeypatch.setattr(paths, "ROOT", tmp_path)
    with pytest.raises(LayerwiseError, match=r'pip install "konlpy>=0.6"'):
        extras.require("Kkma needs konlpy", "kkma")
    (tmp_path / ".venv").mkdir()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / ".venv"))
    extras.require("The tests need their tools", "test", "cluster", "kkma")
    assert installed == ["konlpy>=0.6"]


def test_run_py_takes_up_an_interrupted_install(tmp_path):
    """With a project that has nothing to install, and a first try that fails."""
    shutil.copy(ROOT / "run.py", tmp_path)
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "requirements.txt").write_text("./not-there")
    failed = subprocess.run(
        [sys.executable, "run.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "The install failed" in failed.stderr
    (tmp_path / "requirements.txt").write_text("")
    shutil.rmtree(next(tmp_path.rglob("site-packages/pip")) / "_internal")  # cut off midway
    package = tmp_path / "stand-in/layerwise/core"
    package.mkdir(parents=True)
    (package / "cli.py").write_text("import sys; print(sys.prefix, *sys.argv[1:])")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "stand-in")}
    prefix, argument = subprocess.check_output(
        [sys.executable, "run.py", "x"], cwd=tmp_path, env=environment, text=True
    ).split()
    assert (Path(prefix), argument) == ((tmp_path / ".venv").resolve(), "x")
