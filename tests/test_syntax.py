"""Syntax runs and typed sentences, on a user's data and on the shipped probes."""

import random

import numpy as np
import pandas as pd
import pytest
import torch
import treebank
from page_helpers import asides, charts, findings, message, opened
from transformers import AutoModel

import layerwise as lw
from layerwise.core import languages
from layerwise.core.base import store
from layerwise.core.base.model_names import BERT, GPT2, XLM_R
from layerwise.core.cli import main
from layerwise.core.engine import models, weights
from layerwise.core.engine.setup import Setup
from layerwise.core.experiments.syntax import corpus, learning, scoring, views
from layerwise.core.experiments.syntax.provenance import shipped_run
from layerwise.core.experiments.syntax.ready_made import probes_for
from layerwise.core.results.table import LAYER_COLUMNS, Scores, select
from layerwise.core.text.swaps import has_several_sentences

ANIMALS, THINGS = ["cat", "dog", "bird", "fish"], ["table", "key", "book", "door"]
SHIPPED = {run.name: run for run in lw.stored_runs("syntax") if run.shipped}


def shipped(lang, model=XLM_R, dataset=None):
    wanted = lang, model, dataset
    (run,) = (
        x
        for x in SHIPPED.values()
        if (x.request.lang, x.request.model, x.request.dataset) == wanted
    )
    return run


def best(run, kind):
    return lw.learnt_layers(run).set_index("kind").loc[kind]


def animacy():
    chance, rows = random.Random(0), []
    for number in range(120):
        words = chance.sample(ANIMALS + THINGS, 2)
        text = f"the {words[0]} saw the {words[1]} {number}."
        rows += [(text, word, "animal" if word in ANIMALS else "thing") for word in words]
    return pd.DataFrame(rows, columns=["sentence", "word", "label"])


@pytest.fixture(scope="module")
def labelled(tiny):
    return lw.run("syntax", model=tiny(), data=animacy())


def test_a_treebank_gives_every_curve_and_reads_typed_sentences(tiny, saved, home, capsys):
    run = lw.run("syntax", model=tiny(), lang="eo", data=saved(treebank.conllu(), "mine.conllu"))
    assert set(run.table["condition"]) == {"task", "control", "untrained", "chain"}
    assert {"label=upos", "label=Gender", "relation=nsubj"} <= set(run.table["group"])
    assert best(run, "tree")["value"] > 0.8
    assert best(run, "tree")["chain"] == 0.5  # "to kat", and "runo table"

    answer = lw.parse("Mira to kat sita table", run=run)
    rows = select(answer.table, layer=answer.best_layer)
    assert rows["head"].fillna(-1).tolist() == [3, 2, 0, -1, 3]
    rows = select(answer.table, layer=run.record.best_layers["upos"])
    assert rows["pos"].tolist() == ["NOUN", "ADP", "NOUN", "VERB", "NOUN"]
    assert main(["parse", "Mira to kat", "--run", run.name[-8:], "--format", "csv"]) == 0
    assert capsys.readouterr().out.startswith("sentence,layer,position,word,pos,head,")
    assert "Where each is learnt" in lw.report(run)


def test_a_table_of_labels_trains_a_probe_that_reads_typed_sentences(labelled):
    assert learning.kinds(labelled) == ["label"]
    assert best(labelled, "label")["value"] > 0.95
    answer = lw.parse("the dog saw the key", run=labelled)
    rows = select(answer.table, layer=answer.best_layer, word=["dog", "key"])
    assert rows["label"].tolist() == ["animal", "thing"]
    assert any("of the training words had a label" in note for note in answer.notes)
    assert "<svg" in answer.every_layer().svg()


def by_position(frame):
    places = (x.sentence.split().index(x.word) for x in frame.itertuples())
    return frame.assign(word=list(places))


@pytest.mark.parametrize(
    ("change", "columns"),
    [
        (lambda x: x.sample(frac=1, random_state=0), None),
        (lambda x: x.assign(label=x["label"].mask(x.index % 7 == 0, x["label"].str.upper())), None),
        (
            lambda x: x.set_axis(["sentence", "noun", "kind"], axis=1),
            {"word": "noun", "label": "kind"},
        ),
        (by_position, None),
    ],
)
def test_other_layouts_of_labels_give_the_same_result(labelled, tiny, change, columns):
    run = lw.run("syntax", model=tiny(), data=change(animacy()), columns=columns)
    ours, clean = (x.curve(condition="task")["value"].tolist() for x in (run, labelled))
    assert ours == clean


def test_a_repeated_word_needs_a_row_each_time(tiny):
    more = [("cat saw cat", "cat", "animal"), ("a dog", "bird", "animal")]
    more += [("key to key", "key", label) for label in ("thing", "animal.")]
    frame = pd.concat([animacy(), pd.DataFrame(more, columns=animacy().columns)])
    run = lw.run("syntax", model=tiny(), data=frame)
    assert run.skipped_rows["sentence"].tolist() == ["cat saw cat", "a dog"]
    assert any('check them: "animal."' in note for note in run.record.notes)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda x: x[:20], "too few to train on"),
        (lambda x: x.assign(label="same"), "nothing to learn"),
        (lambda x: x.assign(label=range(len(x))), "different labels"),
        (lambda x: x.drop(columns="word"), "sentence, word and label"),
    ],
)
def test_labels_that_cannot_be_learnt_are_refused(tiny, change, said):
    with pytest.raises(lw.LayerwiseError, match=said):
        lw.run("syntax", model=tiny(), data=change(animacy()))


@pytest.mark.parametrize(
    ("sentence", "options", "said"),
    [
        ("The keys [are|is] here.", {}, "plain sentence"),
        ("?!", {}, "no words"),
        ("word " * 61, {}, "limit is 60"),
        ("我买了一本书。", {"lang": "zh"}, "no spaces"),
        ("Мама мыла раму.", {}, "Russian"),
        ("Dogs bark.", {"run": "syntax_ru_FacebookAI--xlm-roberta-base_default"}, "keeps no"),
    ],
)
def test_a_sentence_without_a_tree_is_refused_before_any_model(no_model, sentence, options, said):
    with pytest.raises(lw.LayerwiseError, match=said):
        lw.parse(sentence, **options)


def test_another_model_gets_probes_on_first_use(tiny, corpora, home):
    answer = lw.parse("Koira haukkuu.", model=tiny(), lang="fi")
    assert answer.parsed.provenance.langs == ["fi"]
    assert select(answer.table, layer=0)["pos"].tolist()[-1] == "PUNCT"


@pytest.mark.parametrize("architecture", ["bert", "albert"])
def test_the_untrained_model_is_the_same_network_with_other_weights(tiny, architecture):
    plain = AutoModel.from_pretrained(tiny(architecture)).eval()
    for name, parameter in plain.named_parameters():
        parameter.data = weights.as_before_training(f"{architecture}.{name}", parameter.detach)
    ids = models.load(tiny(architecture)).vocabulary.encode("the cat saw it").ids
    expected = torch.cat(plain(torch.tensor([ids]), output_hidden_states=True).hidden_states)
    trained, untrained = (
        models.load(tiny(architecture), untrained=x).network.states([ids]) for x in (False, True)
    )
    assert torch.allclose(untrained, expected, atol=1e-4)
    assert not torch.allclose(trained, expected, atol=0.1)


@pytest.mark.parametrize("dataset", [None, corpus.EVERY_TREEBANK])
def test_no_test_sentence_is_trained_on_in_any_language(corpora, dataset):
    _, train, dev, test = corpus.splits(languages.get("ru"), dataset)
    # PUD's ids are of parallel sentences. Other treebanks only happen to share some.
    ids = [{x.id if "pud" in x.id else (x.lang, x.id) for x in part} for part in (train, dev, test)]
    assert len(set().union(*ids)) == sum(map(len, ids))
    assert all(sentence.heads for sentence in test)


def test_a_step_is_learnt_at_its_layer_and_a_later_fall_changes_nothing():
    items = learning._items(shipped("en", BERT), "tree")
    step = [0.5] * 4 + [0.9] * 5 + [0.6] * 4
    assert learning._learnt(items._replace(values=items.values * 0 + step))[0] == pytest.approx(4)
    assert learning._learnt(items._replace(values=items.values * 0 + 0.7)) is None


def test_a_run_is_no_later_than_itself():
    side = shipped("ru", dataset=corpus.PUD), "Case"
    assert set(learning.difference(side, side).values()) == {0}


@pytest.mark.parametrize(
    ("lang", "model", "kind", "least"),
    [
        ("en", BERT, "tree", 0.76),
        ("ru", XLM_R, "tree", 0.8),
        ("ko", XLM_R, "tree", 0.65),
        ("en", BERT, "upos", 0.95),
    ],
)
def test_the_shipped_probes_are_accurate_and_their_controls_are_not(lang, model, kind, least):
    row = best(shipped(lang, model), kind)
    assert row["value"] >= least
    assert max(row["control"], row["untrained"]) < row["value"] - 0.1


def test_a_language_that_was_left_out_still_gets_trees():
    run = shipped("en", dataset=corpus.EVERY_TREEBANK)
    assert run.curve(condition="held-out")["value"].item() >= 0.69
    assert len(views.by_language(run).table) == 1 + 14


def test_the_stored_probes_score_a_sample_as_their_run_says(real, corpora):
    setup, run = Setup.of(real(BERT)), shipped_run(BERT, "en")
    gold = corpus.splits(setup.language, None, limit=25).test
    read = probes_for(setup, run).read(setup, gold)
    (ours,) = scoring.trees(Scores("", "", "", "", [], [], np.empty(0)), gold, read)
    stored = select(run.items, metric="uuas").set_index("item").loc[ours.ids]
    assert np.abs(stored.filter(regex=LAYER_COLUMNS).to_numpy() - ours.values).mean() < 0.015


@pytest.mark.parametrize(("lang", "model"), [("en", BERT), ("en", GPT2), ("he", XLM_R)])
def test_the_examples_have_not_drifted(real, lang, model):
    sentence = languages.get(lang).examples["parse"][0].sentence
    stored = lw.parse(sentence, lang=lang, model=real(model)).table
    with store.fresh():
        assert lw.parse(sentence, lang=lang, model=model).table.equals(stored)


def test_hebrew_is_drawn_from_the_right(no_model):
    answer = lw.parse(languages.get("he").examples["parse"][0].sentence, lang="he")
    assert answer.view().figure.data["x"].is_monotonic_decreasing


def test_the_slider_needs_no_model_and_shows_its_layer(no_model):
    app = opened("syntax", layer="2")
    assert findings(app)[0].startswith("At layer 2 of BERT cased, the tree's root is")
    assert (charts(app), len(app.warning)) == (2, 0)
    assert "of the arcs" in asides(app)


def test_the_page_says_when_the_probes_never_saw_the_language(no_model):
    assert "never saw Hungarian" in message(opened("syntax", lang="hu").warning[0])
    assert not opened("syntax", lang="fi").warning


def test_the_finding_names_the_arc_that_settles_last(no_model):
    answer = lw.parse("She ate the pizza with a fork.")
    fork = select(answer.table, word="fork")["head"].tolist()[: answer.best_layer + 1]
    layer = max(at for at, head in enumerate(fork) if head != 1) + 1
    assert f"joins ate and fork, at layer {layer}." in str(answer.finding)


@pytest.mark.parametrize(
    ("text", "are_several"),
    [
        ("Time flies. Fruit flies.", True),
        ("מי בא? אני באתי.", True),
        ("Dr. Smith met J. Doe in the U.S. Senate.", False),
        ("He asked why? and left: Ann stayed.", False),
    ],
)
def test_several_sentences_are_noticed(text, are_several):
    assert has_several_sentences(text) == are_several


def test_a_control_that_does_as_well_is_named():
    said = [str(finding) for finding in views.learnt(shipped("en", BERT)).findings]
    assert any("A control does nearly as well on: Case." in finding for finding in said)


def test_the_page_takes_a_users_probes(labelled):
    app = opened("syntax", probes=labelled.name, sentence="the dog saw the key")
    assert "dog/animal" in findings(app)[0]
    assert charts(opened("syntax", view="results", run=labelled.name)) == 1


@pytest.mark.parametrize("kind", ["tree", "upos", "Case", "Number", "Gender", "Tense"])
def test_the_languages_are_compared(no_model, kind):
    said = " ".join(findings(opened("syntax", view="languages", kind=kind)))
    assert "Russian is clearly later than English in" in said
    assert "the earliest is layer" in said or "No language has a clear gain" in said
