import json
import os

import pytest
from hypothesis import settings

from layerwise.core import LayerwiseError
from layerwise.core.base import host
from layerwise.core.data.corpora import files
from layerwise.core.engine import checkpoints
from layerwise.core.serving import jobs, visitors

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI") and not item.get_closest_marker("gpu"):
        report.outcome = "failed"
        report.longrepr = f"Only a GPU test may skip in CI: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    """No test touches the user's own runs and cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAYERWISE_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("LAYERWISE_MAX_MODELS", "6")
        yield


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty LAYERWISE_HOME."""
    monkeypatch.setenv("LAYERWISE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def real():
    """A real model's name, once it is on disk."""

    def fetched(name):
        try:
            checkpoints.fetch(name)
        except LayerwiseError as error:
            pytest.skip(f"needs the network: {error}")
        return name

    return fetched


@pytest.fixture(scope="session")
def corpora(session_home):
    try:
        files.read_text("MicrosoftTranslator/NTREX/DOCUMENT_IDS.tsv")
    except LayerwiseError as error:
        pytest.skip(f"needs the network or a mirror: {error}")


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a small model with random weights, by architecture."""
    from tiny_models import save_tiny

    folders = {}

    def folder(architecture="bert"):
        if architecture not in folders:
            folders[architecture] = save_tiny(tmp_path_factory.mktemp(architecture), architecture)
        return folders[architecture]

    return folder


@pytest.fixture
def saved(tmp_path):
    def save(text, name="mine.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def any_filler(monkeypatch):
    """Random weights expect no word in particular, so a gender blank would get no verdict."""
    monkeypatch.setattr("layerwise.core.experiments.gender.completions.LEAST_EXPECTED", 0)
    monkeypatch.setattr("layerwise.core.experiments.gender.completions.SEARCHED_FILLERS", 1000)


@pytest.fixture
def no_model(monkeypatch, home):
    monkeypatch.setattr("layerwise.core.engine.models.load", None)


@pytest.fixture(autouse=True)
def own_process(monkeypatch):
    """A page makes its process a server, which must not reach the next test."""
    monkeypatch.setattr(host, "current", host.Host())


@pytest.fixture
def visiting(monkeypatch, tiny, home):
    """A shared server with one model, called by its folder's name."""
    monkeypatch.setenv(visitors.MODELS_SETTING, json.dumps([tiny()]))
    monkeypatch.setattr(jobs, "_jobs", [])
    visitors.serve(shared=True)
