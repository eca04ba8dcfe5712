"""From a user's file to a result that they can take away."""

import html
import io
import json
from itertools import product

import pandas as pd
import pytest
import treebank
from made_up_text import WORDS
from tiny_models import save_tiny

from layerwise.core import (
    LayerwiseError,
    agreement,
    named_run,
    paired_difference,
    report,
    run,
    stored_runs,
)
from layerwise.core.cli import main
from layerwise.core.figures.curves import Line, curves
from layerwise.core.figures.view import View
from layerwise.core.results.table import select

pytestmark = pytest.mark.usefixtures("home")
PAIRS = """Good,Bad,Condition,pieces
The keys are late.,The keys is late.,near,x
The keys to the cabinet are late.,The keys to the cabinet is late.,far,x
The key sits late.,The key sit late.,near,y
The key is late.,The key is late.,near,y
The key ☃ late.,The key is late.,far,y
Ключи были там.,Ключи был там.,far,y
The key is late.,,far,y
The keys are late.,Late the keys is.,far,y
"""


def test_each_items_margin_is_the_typed_sentences(tiny, saved):
    items = run("agreement", model=tiny(), data=saved(PAIRS)).by_item
    assert set(items) >= {
        "item",
        "line",
        "good",
        "bad",
        "condition",
        "pieces",
        "layer",
        "value",
        "correct",
    }
    typed = agreement("The key [sits|sit] late.", model=tiny()).table
    sits, sit = (select(typed, form=form)["score"].to_numpy() for form in ("sits", "sit"))
    third = select(items, line=4)
    assert third["value"].tolist() == pytest.approx(sits - sit, abs=1e-4)
    assert (third["layer"].tolist(), set(third["condition"])) == ([0, 1, 2, 3], {"near"})


def test_groups_are_means_of_their_items_and_no_row_is_lost(tiny, saved):
    result = run("agreement", model=tiny(), data=saved(PAIRS))
    for name, items in result.by_item.groupby("condition"):
        rows = select(result.table, group=f"condition={name}")
        assert rows["value"].tolist() == pytest.approx(
            items.groupby("layer")["correct"].mean().tolist(), abs=1e-6
        )
    assert {"pieces_yours=x", "pieces=equal", "scoring=sentence"} <= set(result.table["group"])
    assert dict(result.skipped_rows[["line", "skipped"]].values) == {
        5: "the two forms are the same",
        6: "form not in the vocabulary",
        8: "an empty cell",
    }
    assert set(select(result.table, group="")[["n", "skipped"]].itertuples(index=False)) == {(5, 3)}


def test_the_order_of_rows_changes_nothing(tiny, saved):
    header, *rows = PAIRS.splitlines()
    first = run("agreement", model=tiny(), data=saved(PAIRS))
    second = run("agreement", model=tiny(), data=saved("\n".join([header, *rows[::-1]])))
    assert first.table.drop(columns="run").equals(second.table.drop(columns="run"))
    assert set(paired_difference(first, second)["n"]) == {5}


def test_a_unit_column_widens_the_interval(tiny, saved):
    rows = [f"The {a} {b} [are|is] late.,{a}" for a, b in product(WORDS, WORDS)]
    widths = []
    for column in ("noun", "unit"):
        result = run(
            "agreement", model=tiny(), data=saved("\n".join([f"sentence,{column}", *rows]))
        )
        widths.append(select(result.table, group="").eval("high - low").sum())
    assert widths[1] > 1.3 * widths[0]


def test_the_last_layer_alone(tiny, saved):
    whole, last = (
        run("agreement", model=tiny(), data=saved(PAIRS), last_layer=x) for x in (False, True)
    )
    assert set(last.table["layer"]) == {3}
    assert last.items["3"].tolist() == pytest.approx(whole.items["3"].tolist(), abs=1e-4)


def test_a_hundred_thousand_rows(tiny, saved):
    rows = (f"The {n} [are|is] on.,{n % 3}" for n in range(100_000))
    result = run("agreement", model=tiny(), data=saved("\n".join(["sentence,third", *rows])))
    assert set(select(result.table, group="")["n"]) == {100_000}
    assert len(result.by_item) == 400_000


def test_a_file_in_another_language_or_for_another_experiment_is_refused(saved):
    with pytest.raises(LayerwiseError, match=r"Choose Russian"):
        run("agreement", data=saved("Дети [читают|читает] книгу."))
    with pytest.raises(LayerwiseError, match=r"is not English. Choose German"):
        run("agreement", lang="en", data=saved(treebank.conllu(), "de_x-ud-dev.conllu"))
    with pytest.raises(LayerwiseError, match=r"agreement cannot use.*a good and a bad"):
        run("agreement", data=saved("The keys are here."))


def test_only_a_word_of_several_pieces_is_split(tiny, saved):
    rows = [
        "good,bad",
        "The keys are late.,Late the keys is.",
        "The key was late.,The key said that late.",
        "The keys are late.,The keys abc late.",
    ]
    table = select(run("agreement", model=tiny(), data=saved("\n".join(rows))).table, layer=0)
    sizes = dict(select(table, metric="accuracy")[["group", "n"]].values)
    assert (sizes[""], sizes["split=no"], sizes["split=yes"]) == (3, 1, 1)


def test_models_of_different_depth_line_up(tiny, saved, tmp_path):
    deep = save_tiny(tmp_path / "deep", num_hidden_layers=6)
    runs = [run("agreement", model=model, data=saved(PAIRS)) for model in (tiny(), deep)]
    difference = paired_difference(*runs)
    assert difference[["layer", "other_layer"]].values.tolist() == [[0, 0], [1, 2], [2, 4], [3, 6]]
    ours, theirs = (select(its.table, group="") for its in runs)
    assert difference["value"].tolist() == pytest.approx(
        ours["value"].values - theirs["value"].values[::2]
    )
    assert paired_difference(*runs[::-1])["value"].tolist() == pytest.approx(-difference["value"])
    figure = View("", "", curves([Line("a", ours), Line("b", theirs)], "Accuracy"))
    assert "Relative depth" in figure.svg()
    assert figure.png().startswith(b"\x89PNG")


def test_runs_on_other_items_have_no_paired_difference():
    english, russian = (
        next(
            r
            for r in stored_runs("agreement")
            if (r.request.lang, r.request.dataset) == (lang, "gulordava")
        )
        for lang in ("en", "ru")
    )
    with pytest.raises(LayerwiseError, match="same items"):
        paired_difference(english, russian)
    name = "word-order_{}_FacebookAI--xlm-roberta-base_default"
    with pytest.raises(LayerwiseError, match="same items"):
        paired_difference(
            named_run(name.format("ru")), named_run(name.format("he")), dataset="tatoeba"
        )


def test_a_report_stands_alone_and_keeps_text_as_text(tiny, saved):
    hostile = "<script>alert(1)</script>"
    result = run("agreement", model=tiny(), data=saved(PAIRS.replace("near", hostile), "<i>.csv"))
    page = report(result)
    assert page.count("<svg") >= 2
    assert not any(tag in page for tag in ("<script", "<i>", "<link", "<img", "src="))
    for wanted in (
        hostile,
        result.record.revision,
        "--data '<i>.csv'",
        "the two forms are the same",
        "Kauf",
    ):
        assert wanted in html.unescape(page)


def test_the_commands_from_a_run_to_its_deletion(tiny, saved, capsys, tmp_path):
    def ask(*arguments):
        assert main([*map(str, arguments)]) == 0
        return capsys.readouterr()

    ran = ask(
        "run",
        "agreement",
        "--model",
        tiny(),
        "--data",
        saved(PAIRS.replace("far", "=1+1")),
        "--items",
        "--format",
        "csv",
    )
    assert 'line 8: "The key is late." (an empty cell)' in ran.err
    assert set(pd.read_csv(io.StringIO(ran.out))["condition"]) == {"near", "'=1+1"}
    (name,) = (row["run"] for row in json.loads(ask("runs", "--own", "--format", "json").out))
    assert ask("items", name[-8:], "--format", "csv").out == ran.out
    assert len(json.loads(ask("items", name, "--skipped", "--format", "json").out)) == 3
    assert {row["p"] for row in json.loads(ask("compare", name, name, "--format", "json").out)} == {
        1
    }
    ask("report", name, "--output", tmp_path / "r.html")
    assert (tmp_path / "r.html").read_text(encoding="utf-8") == report(name)
    ask("delete", name)
    assert ask("runs", "--own", "--format", "json").out == "[]\n"
    assert main(["delete", stored_runs()[0].name]) == 2
