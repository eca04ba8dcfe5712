"""Groups are columns of the items."""

import io

import pandas as pd
import pytest

import layerwise as lw
from layerwise.core.cli import main
from layerwise.core.results import breakdowns, choosing, storage
from layerwise.core.results.table import select

RUSSIAN = "agreement_ru_FacebookAI--xlm-roberta-base_default_gulordava"
GROUPED = [
    run
    for run in storage.shipped()
    if run.request.experiment in ("agreement", "gender", "word-order")
    and run.request.more.get("control") != "leak"  # which has no groups
]


@pytest.mark.parametrize("run", GROUPED, ids=lambda run: run.name)
def test_a_shipped_runs_columns_give_its_groups(run):
    curve = breakdowns.curves(run)[0]
    items, names = breakdowns.items_of(run, curve), breakdowns.crossable(run, curve)
    assert names
    for name in names:
        means = items.values.iloc[:, -1].groupby(items.about[name]).mean().drop("", errors="ignore")
        stored = run.curve(name, **curve).groupby("level")["value"].last()
        assert stored.to_dict() == pytest.approx(means.to_dict(), abs=1e-5)


def test_two_columns_of_a_built_in_set_at_once(capsys):
    assert (
        main(
            [
                "results",
                "--run",
                RUSSIAN,
                "--by",
                "target",
                "pieces",
                "--condition",
                "nonce",
                "--format",
                "csv",
            ]
        )
        == 0
    )
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    cell = select(table, target="verb", pieces="equal")
    assert set(cell["group"]) == {"target=verb, pieces=equal"}
    # This one combination is also summarised when the run is made.
    stored = lw.named_run(RUSSIAN).curve("equal-pieces target", level="verb", condition="nonce")
    columns = ["layer", "value", "low", "high", "n"]
    assert cell[columns].to_numpy(float) == pytest.approx(stored[columns].to_numpy(float))


def test_a_users_columns_keep_their_names_beside_ours(tiny, home):
    rows = [
        (f"The {n} [are|{form}] on.", "a=b" if n % 2 else "c", n % 3)
        for n in range(12)
        for form in ("is", "sit")
    ]
    run = lw.run(
        "agreement", model=tiny(), data=pd.DataFrame(rows, columns=["sentence", "pieces", "x=y"])
    )
    assert (set(run.by_item["pieces"]), set(run.by_item["pieces_ours"])) == (
        {"a=b", "c"},
        {"equal", "unequal"},
    )
    table = select(run.breakdown(["pieces", "pieces_yours", "x=y"]), layer=3)
    expected = (
        select(run.by_item, layer=3).groupby(["pieces_ours", "pieces", "x=y"])["correct"].mean()
    )
    assert table.set_index(["pieces", "pieces_yours", "x=y"])["value"].to_dict() == pytest.approx(
        expected.to_dict()
    )


def test_what_cannot_be_broken_down_says_why():
    run = choosing.shipped("word-order")[0]
    with pytest.raises(lw.LayerwiseError, match=r'no grouping "colour".*words'):
        run.chart(by="colour")
    with pytest.raises(lw.LayerwiseError, match='keeps "seed" as means'):
        run.chart(by=["words", "seed"])
    with pytest.raises(lw.LayerwiseError, match="keeps only this curve's means"):
        lw.paired_difference(run, run, metric="localisation")


@pytest.mark.parametrize("name", ["condition", "metric", "0", "line", "value", "series"])
def test_a_users_column_may_have_any_name(tiny, home, name):
    rows = [(f"The {n} [are|is] on.", "ab"[n < 2], "xy"[n % 2]) for n in range(12)]
    run = lw.run(
        "agreement", model=tiny(), data=pd.DataFrame(rows, columns=["sentence", name, "other"])
    )
    table = select(run.view([name, "other"]).table, layer=0)
    assert list(table["series"])[1:3] == [
        f"{name}: a, other: y (n = 5)",
        f"{name}: b, other: x (n = 1)",
    ]
