"""From a user's file to a result that they can take away."""

import html
import io
import json
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
import treebank
from tiny_models import save_tiny

from core import (
    LayerwiseError,
    agreement,
    delete_run,
    gender,
    named_run,
    order,
    paired_difference,
    report,
    run,
    stored_runs,
)
from core.cli import main
from core.engine.checkpoints import XLM_R
from core.figures.curves import Line, curves
from core.options import Setup
from core.probes.order_data import order_splits
from core.results.analysis import remarks
from core.results.table import select
from core.tasks.mentions import as_biose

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
WORDS = "keys key cabinet table he she late said that was".split()  # noqa: SIM905
PLAIN_TAGS = re.sub(r"Gender=\S+", "_", treebank.conllu())  # a tag is learnt with its features


@pytest.fixture
def saved(tmp_path):
    def save(text, name="mine.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def plain_sentences(count):
    return "\n".join(
        f"The {' '.join(its)} is on." for its in list(product(WORDS, repeat=3))[:count]
    )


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
    sits, sit = agreement("The key [sits|sit] late.", model=tiny()).scores.forms
    third = select(items, line=4)
    assert third["value"].tolist() == pytest.approx(
        np.subtract(sits.logprobs, sit.logprobs), abs=1e-4
    )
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
    with pytest.raises(LayerwiseError, match=r"agreement cannot use.*good and bad"):
        run("agreement", data=saved("The keys are here."))


def test_gender_on_blanks_and_forms(tiny, saved):
    rows = "sentence;job\nThe key said ___ was.;key\nThe table said [she|he] was.;table\nNone.;key"
    result = run("gender", model=tiny(), data=saved(rows))
    typed = gender("The table said [he|she] was.", model=tiny()).table
    ours = select(result.table, group="job=table", metric="feminine_probability")["value"]
    assert ours.tolist() == pytest.approx(
        select(typed, gender="feminine")["probability"].tolist(), abs=1e-5
    )
    assert result.skipped_rows["line"].tolist() == [4]


def test_a_treebank_teaches_a_new_language(tiny, saved):
    blank = "Mira to kat ___ table"
    with pytest.raises(LayerwiseError, match="treebank"):
        gender(blank, lang="eo", model=tiny())
    result = run("agreement", model=tiny(), data=saved(treebank.conllu(), "eo_x-ud-dev.conllu"))
    assert set(select(result.table, group="attractor=yes")["n"]) == {48}
    assert "Kat to kat [runo|runi] table" in set(result.by_item["sentence"])
    assert len(gender(blank, lang="eo", model=tiny()).table) == 8
    delete_run(result)
    with pytest.raises(LayerwiseError, match="treebank"):
        gender(blank, lang="eo", model=tiny())


def test_text_teaches_word_order_in_a_new_language(tiny, saved):
    with pytest.raises(LayerwiseError, match="Give 100 or more"):
        run("word-order", model=tiny(), lang="eo", data=saved(plain_sentences(50)))
    result = run(
        "word-order", model=tiny(), lang="eo", data=saved(plain_sentences(300), "train.txt")
    )
    assert set(result.table["readout"]) == {"cls", "mean", "pair"}
    tested = select(result.by_item, metric="p_intact")
    its = select(tested, item=tested["item"].iloc[0])
    typed = order(its["sentence"].iloc[0], model=tiny(), lang="eo").table["p_corrupted"]
    assert typed.tolist() == pytest.approx(its["value"].tolist(), abs=0.02)


def test_a_unit_is_never_on_both_sides(tiny, saved):
    rows = (f"{sentence},{n // 4}" for n, sentence in enumerate(plain_sentences(240).split("\n")))
    result = run(
        "word-order", model=tiny(), lang="eo", data=saved("\n".join(["sentence,unit", *rows]))
    )
    assert set(select(result.items, metric="p_intact")["unit"].value_counts()) == {4}


def test_listed_forms_take_their_genders_from_the_treebank(tiny, saved, corpora):
    sentence = "Le docteur dit que [elle|il] vient."
    typed = gender(sentence, lang="fr", model=tiny()).table
    assert dict(typed[["gender", "word"]].values) == {"masculine": "il", "feminine": "elle"}
    result = run("gender", model=tiny(), lang="fr", data=saved(f"{sentence}\nLe [x|y] vient."))
    known = select(result.table, group="forms=of known gender", metric="masculine_probability")
    assert known["value"].tolist() == pytest.approx(typed["probability"][::2].tolist(), abs=1e-5)
    assert "forms=taken as masculine, feminine" in set(result.table["group"])


@pytest.mark.parametrize(
    ("lang", "sentence", "masculine"),
    [
        ("de", "Er ist ein [guter|gute] Arzt.", "guter"),
        ("de", "Ein [historischer|historische] Tag.", "historischer"),
        ("en", "Then [he|they] left.", "he"),
        ("en", "Then [she|they] left.", "they"),
    ],
)
def test_forms_whose_genders_are_not_sure_are_said_to_be_assumed(
    tiny, corpora, lang, sentence, masculine
):
    answer = gender(sentence, lang=lang, model=tiny())
    assert (answer.table["word"][0], answer.completions.assumed) == (masculine, True)


def test_an_answer_without_the_treebank_is_not_kept_for_when_it_is_there(
    tiny, corpora, monkeypatch
):
    def masculine():
        return gender("Anna e [stata|stato] qui.", lang="it", model=tiny()).table["word"][0]

    monkeypatch.setattr("core.treebanks.library._held", {})
    with monkeypatch.context() as offline:
        offline.setenv("LAYERWISE_CORPORA", tiny())
        assert masculine() == "stata"
    assert masculine() == "stato"


def test_a_run_records_its_treebank_though_the_lexicon_is_cached(tiny, saved, corpora):
    file = saved("Dann kam [er|sie] an.")
    first, second = (run("gender", model=tiny(), lang="de", data=file) for _ in range(2))
    assert first.name == second.name
    assert any("de_pud" in name for name in second.record.checksums)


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


def test_the_ready_made_probe_is_not_tested_on_its_training_text(real, corpora, saved):
    setup = Setup.of(real(XLM_R), "he")
    splits = order_splits(setup.language, setup.load().vocabulary, limit=3)
    learnt, unseen = ([s.text for s in its] for its in (splits.train, splits.tests["ntrex"]))
    result = run("word-order", lang="he", data=saved("\n".join(learnt + unseen), "mine.txt"))
    skipped = result.skipped_rows[["line", "skipped"]].to_numpy().tolist()
    assert skipped == [[line, "the probe was trained on it"] for line in (1, 2, 3)]
    assert set(select(result.table, group="")["n"]) == {3}
    with pytest.raises(LayerwiseError, match="trained on every usable sentence"):
        run("word-order", lang="he", data=saved("\n".join(learnt), "mine.txt"))


def test_a_few_sentences_test_the_ready_made_probe(tiny, saved, corpora, monkeypatch):
    monkeypatch.setattr("core.probes.library.FIRST_USE_SENTENCES", 40)
    result = run("word-order", model=tiny(), data=saved("The keys are late.\nKeys.\nШли мы домой."))
    typed = order("The keys are late.", model=tiny()).table["p_corrupted"]
    assert select(result.by_item, metric="p_intact")["value"].tolist() == pytest.approx(
        typed.tolist(), abs=1e-3
    )
    assert result.skipped_rows["skipped"].tolist() == [
        "no pair to swap",
        "not in the script of English",
    ]


def test_splits_count_the_users_words(tiny, saved):
    result = run("splits", model=tiny(), lang="en", data=saved("The keys ab abc"))
    assert dict(result.table[["condition", "value"]].values) == {"1": 0.5, "2": 0.25, "3+": 0.25}
    twice = run("splits", model=tiny(), lang="en", data=saved("The keys\nThe keys"))
    assert select(twice.by_item, condition="1")["line"].tolist() == [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("name", "text", "metric"),
    [
        ("t.conllu", PLAIN_TAGS, "pos_f1"),
        (
            "t.bio",
            "".join(
                f"{a} O\nthe B-X\nkeys I-X\n{b} O\n\n" for a, b in product(WORDS[2:], repeat=2)
            ),
            "token_ner_f1",
        ),
        (
            "t.csv",
            "text,label\n"
            + "".join(f"{a} {a} {a} {n},{a}\n" for a, n in product(WORDS[:3], range(30))),
            "sentiment_accuracy",
        ),
    ],
    ids=["treebank", "entities", "labels"],
)
def test_heads_learn_what_the_users_file_plants(tiny, saved, name, text, metric):
    result = run("tasks", model=tiny(), lang="eo", data=saved(text, name))
    assert select(result.table, metric=metric, condition="all", group="")["value"].max() > 0.8
    assert set(paired_difference(result, result, metric=metric)["value"]) == {0}


def test_a_text_without_spaces_is_read_whole_and_grouped(tiny, saved):
    stems = ("".join(its) for its in product("abc", repeat=4))
    rows = [f"z{stem}{end * 4},{end},{stem[0]}" for stem in stems for end in "xy"]
    result = run(
        "tasks", model=tiny(), lang="eo", data=saved("\n".join(["text,label,genre", *rows]))
    )
    first = select(result.table, layer=0).set_index("group")
    assert first["value"][""] == 1  # the first piece is the same in all
    assert first["n"][["genre=a", "genre=b", "genre=c"]].sum() == first["n"][""]
    assert "chose layer 0" in remarks(result)[0]


def test_too_many_words_for_frozen_heads_are_refused(tiny, saved, monkeypatch):
    monkeypatch.setattr("core.tasks.frozen.MOST_WORDS", 400)
    options = {"model": tiny(), "lang": "eo", "data": saved(PLAIN_TAGS, "t.conllu")}
    with pytest.raises(LayerwiseError, match="480 words, and the limit is 400"):
        run("tasks", **options)
    assert not run("tasks", **options, limit=20).table.empty


@pytest.mark.parametrize("metric", ["pos_f1", "token_ner_f1", "joint_ner_f1"])
def test_the_difference_of_two_f1s_is_that_of_their_tables(metric):
    runs = [r for r in stored_runs("tasks") if r.shipped and not r.request.finetune]
    ours, theirs = (select(r.table, metric=metric, condition="all", group="") for r in runs)
    assert paired_difference(*runs, metric=metric)["value"].tolist() == pytest.approx(
        ours["value"].values - theirs["value"].values, abs=1e-5
    )
    sentences = select(runs[0].by_item, metric=metric, layer=8)
    assert (len(sentences) == 491) == (metric == "pos_f1")  # many have no mention, and so no F1


def test_entity_schemes():
    wanted = ["B-A", "I-A", "E-A", "S-A", "O", "S-B"]
    for scheme in ("B-A I-A I-A B-A O B-B", "B-A M-A E-A S-A O S-B", "B-A I-A L-A U-A O U-B"):
        assert as_biose(scheme.split()) == wanted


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
    figure = curves([Line("a", ours), Line("b", theirs)], "Accuracy")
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
