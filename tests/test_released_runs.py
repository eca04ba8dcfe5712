"""Runs that version 0.1.0 stored. The fixtures are never to be made again.

format_1.json has what that version itself read from them.
"""

import html
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from page_helpers import charts, opened

from layerwise import named_run, paired_difference, read_results, report
from layerwise.core.base import store
from layerwise.core.base.model_names import BERT
from layerwise.core.results import storage
from layerwise.core.results.declaration import experiments
from layerwise.core.results.record import Request
from layerwise.core.results.table import select

FIXTURES = Path(__file__).with_name("format_1")
THEN = json.loads(FIXTURES.with_suffix(".json").read_text())


@pytest.fixture(autouse=True)
def stored(home):
    shutil.copytree(FIXTURES, home / "runs")


def test_there_is_one_of_each_released_experiment():
    assert len({run.request.experiment for run in storage.own()} & set(experiments())) == 6


@pytest.mark.parametrize("name", THEN)
def test_it_opens_whole(name):
    run, then = named_run(name), THEN[name]
    for part in ("table", "by_item"):
        table = getattr(run, part)
        assert [len(table), table["value"].sum()] == pytest.approx(then[part], abs=1e-2)
    assert (list(run.by_item), len(run.skipped_rows)) == (then["columns"], then["skipped"])
    assert run.finding in html.unescape(report(run))
    assert set(paired_difference(run, run)["value"]) == {0}
    page = opened("your_data", view="runs", run=name)
    assert (charts(page) > 0, len(page.error)) == (True, 0)


def test_a_run_on_pairs_keeps_its_groups_and_its_file():
    result = named_run("50a15795")
    assert (result.record.format_version, result.request.model) == (1, BERT)
    last = select(read_results("agreement"), run=result.name, layer=12, metric="accuracy")
    assert dict(last[["group", "n"]].values).items() >= {"": 3, "noun=plural": 2}.items()
    assert (len(result.by_item), result.skipped_rows["line"].tolist()) == (39, [5])
    assert result.data.startswith(b"good,bad,noun")


def test_a_treebanks_columns_can_be_combined():
    table = named_run("81ed05b3").breakdown(["attractor", "number"])
    assert len(select(table, layer=0)) == 2


def test_a_new_option_leaves_every_identity_as_it_was():
    @dataclass(frozen=True)
    class Later(Request):
        window: int = 512

    for run in storage.own():
        record = run.record
        request = Later(**vars(run.request))
        stamp = store.stamp(request.identity(), record.revision, record.checksums, record.settings)
        assert run.name.endswith(stamp[:8])
        assert request.with_values(window=8).identity() != request.identity()
        assert request.with_values(loud=True).identity() != request.identity()
