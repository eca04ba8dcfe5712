"""Each way of installing, in a new environment outside the checkout."""

import json
import os
import re
import subprocess
import sys
import venv

import pytest

from benchmarks.browser import server
from benchmarks.client import client
from layerwise.core.base.model_names import BERT
from layerwise.core.base.paths import ROOT


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A function that installs the project from a source, in place of what was there."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True)
    scripts = folder / ("Scripts" if os.name == "nt" else "bin")
    pin = next(
        line for line in (ROOT / "requirements.txt").read_text().split() if "torch==" in line
    )

    def install(source):
        call(scripts / "pip", "uninstall", "--yes", "layerwise")
        call(scripts / "pip", "install", "--no-compile", pin, source)
        return scripts / "layerwise", next(folder.rglob("layerwise/app.py")).parent

    return install


@pytest.mark.install
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_opens_the_app_and_scores_a_sentence(
    installed, source, real, tmp_path, home, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path.parent / "bytecode"))
    url = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(sys.executable, "-m", "pip", "wheel", "--no-deps", url)
    layerwise, package = installed(next(tmp_path.glob("*.whl"), url))

    def stamps():
        return {file: file.stat().st_mtime_ns for file in package.rglob("*")}

    before = stamps()
    with server(command=[layerwise], cwd=tmp_path) as (address, _), client(address) as page:
        assert len(page.open("atlas").findings) == 2
        assert len(page.open("agreement", view="results").findings) > 2
        typed = page.open(
            "agreement", sentence="The dogs [bark|barks].", model=real(BERT), lens="fitted"
        )
        assert re.search("bark (stays ahead|ends with)", typed.findings[0])
    (tmp_path / "mine.txt").write_text("The cats [sleep|sleeps].")
    rows = json.loads(
        call(layerwise, "run", "agreement", "--data", "mine.txt", "--items", "--format", "json")
    )
    assert rows[-1]["correct"] == 1
    assert "<svg" in call(layerwise, "report", next(home.glob("runs/agreement*")).name)
    assert stamps() == before, "something wrote into the install, which may be read-only"


def test_after_a_fetch_everything_works_offline(real, corpora, home):
    command = sys.executable, "-m", "layerwise.core.cli"
    call(*command, "fetch", "--model", real(BERT), cwd=ROOT)
    offline = {name: value for name, value in os.environ.items() if name != "LAYERWISE_CORPORA"}
    script = (
        "import socket, sys; socket.socket.connect = None;"
        "from layerwise.core.cli import main; sys.exit(main(sys.argv[1:]))"
    )
    assert "gulordava" in call(
        sys.executable, "-c", script, "run", "agreement", "--limit", "3", cwd=ROOT, env=offline
    )
