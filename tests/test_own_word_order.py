"""Word order on a user's text."""

import pytest
from made_up_text import plain_sentences

from layerwise.core import LayerwiseError, order, run
from layerwise.core.base.model_names import XLM_R
from layerwise.core.engine.setup import Setup
from layerwise.core.experiments.word_order.corpus import order_splits
from layerwise.core.results.table import select

pytestmark = pytest.mark.usefixtures("home")


def test_text_teaches_word_order_in_a_new_language(tiny, saved):
    with pytest.raises(LayerwiseError, match="Give 100 or more"):
        run("word-order", model=tiny(), lang="eo", keep_lang=True, data=saved(plain_sentences(50)))
    result = run(
        "word-order",
        model=tiny(),
        lang="eo",
        keep_lang=True,
        data=saved(plain_sentences(300), "train.txt"),
    )
    assert set(result.table["readout"]) == {"cls", "mean", "pair"}
    tested = select(result.by_item, metric="p_intact")
    its = select(tested, item=tested["item"].iloc[0])
    typed = order(its["sentence"].iloc[0], model=tiny(), lang="eo").table["p_corrupted"]
    assert typed.tolist() == pytest.approx(its["value"].tolist(), abs=0.02)


def test_a_unit_is_never_on_both_sides(tiny, saved):
    rows = (f"{sentence},{n // 4}" for n, sentence in enumerate(plain_sentences(240).split("\n")))
    result = run(
        "word-order",
        model=tiny(),
        lang="eo",
        keep_lang=True,
        data=saved("\n".join(["sentence,unit", *rows])),
    )
    assert set(select(result.items, metric="p_intact")["unit"].value_counts()) == {4}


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
    monkeypatch.setattr("layerwise.core.experiments.word_order.ready_made.FIRST_USE_SENTENCES", 40)
    result = run("word-order", model=tiny(), data=saved("The keys are late.\nKeys.\nШли мы домой."))
    typed = order("The keys are late.", model=tiny()).table["p_corrupted"]
    assert select(result.by_item, metric="p_intact")["value"].tolist() == pytest.approx(
        typed.tolist(), abs=1e-3
    )
    assert result.skipped_rows["skipped"].tolist() == [
        "no pair to swap",
        "not in the script of English",
    ]
