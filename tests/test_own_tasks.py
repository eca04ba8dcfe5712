"""Splits and tasks on a user's files."""

import re
from itertools import product

import pytest
import treebank
from made_up_text import WORDS

from layerwise.core import LayerwiseError, paired_difference, run, stored_runs
from layerwise.core.results.table import select
from layerwise.core.training.tagging.mentions import as_biose

pytestmark = pytest.mark.usefixtures("home")
PLAIN_TAGS = re.sub(r"Gender=\S+", "_", treebank.conllu())  # a tag is learnt with its features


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
    result = run("tasks", model=tiny(), lang="eo", keep_lang=True, data=saved(text, name))
    assert select(result.table, metric=metric, condition="all", group="")["value"].max() > 0.8
    assert set(paired_difference(result, result, metric=metric)["value"]) == {0}


def test_a_text_without_spaces_is_read_whole_and_grouped(tiny, saved):
    stems = ("".join(its) for its in product("abc", repeat=4))
    rows = [f"z{stem}{end * 4},{end},{stem[0]}" for stem in stems for end in "xy"]
    result = run(
        "tasks",
        model=tiny(),
        lang="eo",
        keep_lang=True,
        data=saved("\n".join(["text,label,genre", *rows])),
    )
    first = select(result.table, layer=0).set_index("group")
    assert first["value"][""] == 1  # the first piece is the same in all
    assert first["n"][["genre=a", "genre=b", "genre=c"]].sum() == first["n"][""]
    assert "chose layer 0" in " ".join(result.view().notes)


def test_too_many_words_for_frozen_heads_are_refused(tiny, saved, monkeypatch):
    monkeypatch.setattr("layerwise.core.readouts.probes.words.MOST_WORDS", 400)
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
