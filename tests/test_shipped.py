"""cache/ must be what this code computes. Each test recomputes a sample of it."""

import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest

from layerwise.core import agreement, gender, languages, order, run, stored_runs
from layerwise.core.base import store
from layerwise.core.base.model_names import BERT, GPT2, MBERT, XLM_R
from layerwise.core.base.paths import ROOT, SHIPPED
from layerwise.core.data.corpora.sentences import atlas_languages
from layerwise.core.engine.setup import Setup
from layerwise.core.experiments.head_direction.corpus import detector, phrase_splits
from layerwise.core.experiments.word_order import atlas, everyday, extras
from layerwise.core.experiments.word_order.corpus import order_splits
from layerwise.core.experiments.word_order.detectors import ANY_SWAP
from layerwise.core.experiments.word_order.sentence import detect
from layerwise.core.experiments.word_order.views import calibration_error
from layerwise.core.readouts.probes.swaps.examples import traceless, versions
from layerwise.core.results import storage
from layerwise.core.results.published import published
from layerwise.core.results.table import LAYER_COLUMNS, WEIGHT, select
from layerwise.core.workflows import rebuild

RUNS = {result.folder.name: result for result in stored_runs() if result.shipped}


def layer_values(items):
    return items.filter(regex=LAYER_COLUMNS).dropna(axis="columns", how="all").to_numpy(float)


def shipped(**request):
    wanted = {"lens": "raw", "dataset": None, "more": {}, **request}.items()
    (found,) = (r for r in RUNS.values() if wanted <= asdict(r.request).items())
    return found


def test_the_cache_holds_what_the_rebuild_makes_and_no_more():
    assert {result.request for result in RUNS.values()} == set(rebuild.runs())
    assert set(RUNS) == set(map(storage.name_of, rebuild.runs()))
    assert sum(file.stat().st_size for file in SHIPPED.rglob("*")) < 50e6


def test_examples_and_results_need_no_torch(home):
    script = (
        "import sys; from layerwise.core import read_results;"
        "from layerwise.core.workflows import rebuild; read_results();"
        "[example() for example in rebuild.examples()];"
        "sys.exit(bool({'torch', 'transformers', 'huggingface_hub'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("lang", ["en", "ru", "ko", "he", "it", "de", "hi"])
def test_agreement_opens_on_equal_pieces_and_a_right_answer(lang):
    answer = agreement(languages.get(lang).examples["agreement"][0].sentence, lang=lang)
    assert answer.equal_pieces
    assert answer.ahead_from is not None


@pytest.mark.parametrize("lang", ["en", "ru", "ko", "he"])
@pytest.mark.parametrize(
    ("ask", "column"), [(order, "p_corrupted"), (agreement, "logprob"), (gender, "probability")]
)
def test_examples_have_not_drifted(real, lang, ask, column):
    language = languages.get(lang)
    sentence = language.examples[ask.__name__][0].sentence
    stored = ask(sentence, lang=lang, model=real(language.model)).table
    with store.fresh():
        assert ask(sentence, lang=lang).table[column].tolist() == pytest.approx(
            stored[column].tolist(), abs=1e-3
        )


@pytest.mark.parametrize(
    ("experiment", "model", "lang", "protocol", "dataset", "limit"),
    [
        ("agreement", BERT, "en", "default", "blimp", 20),
        ("agreement", XLM_R, "ru", "default", "gulordava", 10),
        ("agreement", XLM_R, "he", "default", "gulordava", 10),
        ("agreement", XLM_R, "it", "paper", "gulordava", 10),
        ("agreement", MBERT, "ru", "default", "rublimp", 10),
        ("gender", BERT, "en", "default", None, 1),
        ("gender", XLM_R, "ru", "default", None, 1),
        ("gender", XLM_R, "ru", "paper", None, 1),
    ],
)
def test_items_have_not_drifted(real, corpora, experiment, model, lang, protocol, dataset, limit):
    options = {"model": real(model), "lang": lang, "protocol": protocol, "dataset": dataset}
    sample = run(experiment, **options, limit=limit, fresh=True).items
    keys = ["dataset", "condition", "metric", "item"]
    stored = sample[keys].merge(shipped(experiment=experiment, **options).items, on=keys)
    assert np.allclose(layer_values(sample), layer_values(stored), atol=2e-3)


@pytest.mark.parametrize(
    ("experiment", "lang", "condition", "dataset"),
    [
        ("word-order", "en", "task", "ntrex"),
        ("word-order", "ru", "task", "tatoeba"),
        ("head-direction", "ko", "morphemes", "pud"),
    ],
)
def test_probe_scores_have_not_drifted(real, corpora, experiment, lang, condition, dataset):
    setup = Setup.of(real(languages.get(lang).model), lang)
    data = (setup.language, setup.load().vocabulary)
    splits = (
        order_splits(*data, limit=12)
        if condition == "task"
        else phrase_splits(*data, condition, limit=12)
    )
    sources = splits.tests[dataset]
    probe = ANY_SWAP if condition == "task" else detector(condition)
    result = probe.run(setup.model, setup.language)
    kept = "product" if result.request.more else condition
    stored = select(result.items, condition=kept, dataset=dataset, metric="p_swapped")
    stored = stored.set_index("item")
    ours = [
        detect(setup, [swapped.text], probe)[0].table["p_corrupted"]
        for _, swapped in versions(sources, traceless(setup.language))
    ]
    # The shipped run was in bfloat16, and this is in float32.
    assert np.abs(np.array(ours) - layer_values(stored.loc[[s.id for s in sources]])).mean() < 0.01


@pytest.mark.parametrize("name", [name for name in RUNS if not name.startswith("splits")])
def test_each_table_follows_from_its_items(name):
    result = RUNS[name]
    checked = 0
    for (dataset, readout, condition, metric), items in result.items.groupby(
        ["dataset", "readout", "condition", "metric"]
    ):
        values = layer_values(items) > 0 if metric == "margin" else layer_values(items)
        if not metric.startswith("p_") and not metric.endswith(WEIGHT):
            curve = {"dataset": dataset, "readout": readout, "condition": condition}
            weights = select(result.items, **curve, metric=metric + WEIGHT)
            means = np.average(values, 0, layer_values(weights) if len(weights) else None)
            counted = metric.replace("margin", "accuracy")
            rows = select(result.table, **curve, group="", metric=counted)
            assert rows["value"].tolist() == pytest.approx(means.tolist(), abs=1e-5)
            assert len(weights) or set(rows["n"]) == {len(items)}
            checked += 1
    assert checked


@pytest.mark.parametrize(
    ("lang", "ntrex", "elsewhere"), [("en", 0.88, 0.82), ("ru", 0.86, 0.82), ("ko", 0.70, 0.70)]
)
def test_the_pair_probes_are_accurate_and_calibrated(lang, ntrex, elsewhere):
    result = shipped(
        experiment="word-order", lang=lang, model=languages.get(lang).model, protocol="default"
    )
    layer = result.record.best_layers["task/pair"]
    best = select(
        result.table, readout="pair", condition="task", group="", layer=layer, metric="accuracy"
    )
    for dataset, accuracy in zip(best["dataset"], best["value"], strict=True):
        assert accuracy >= (ntrex if dataset == "ntrex" else elsewhere)
        assert calibration_error(result, dataset, layer) < 0.06


def test_fitted_items_have_not_drifted(real, corpora):
    options = {"model": real(XLM_R), "lang": "ru", "lens": "fitted", "dataset": "gulordava"}
    sample = run("agreement", **options, limit=10, fresh=True).items
    stored = sample[["item"]].merge(shipped(experiment="agreement", **options).items)
    assert np.allclose(layer_values(sample), layer_values(stored), atol=2e-3)


def test_the_lens_reads_russian_agreement_at_layer_10():
    result = shipped(model=MBERT, lang="ru", lens="fitted", dataset="gulordava")
    rows = select(result.table, condition="original", layer=10, group=["", "pieces=equal"])
    assert (len(rows), rows["value"].min() >= 0.85) == (2, True)


def test_the_atlas_has_the_same_sentences_in_21_languages():
    runs = atlas.runs().values()
    assert len(runs) == 21
    assert len({frozenset(result.items["item"]) for result in runs}) == 1
    assert {result.record.settings["task training sentences"] for result in runs} == {700}


def test_each_atlas_language_finds_the_swap_in_its_example():
    missed = []
    for language in (x for x in atlas_languages() if not x.probe_text):
        swapped, intact = (
            order(e.sentence, lang=language.code) for e in language.examples["order"]
        )
        ours, theirs = (its.table["p_corrupted"][its.best_layer] for its in (swapped, intact))
        missed += [language.code] * bool(ours <= theirs)
    assert missed == []


def test_the_everyday_probe_gives_its_runs_accuracy(real, corpora):
    setup, turkish = Setup.of(real(XLM_R), "tr"), [languages.get("tr")]
    stored = select(extras.everyday_run().items, dataset="tatoeba").set_index("item")
    splits = everyday.splits(turkish, setup.load().vocabulary, limit=None)
    sources = [source for source in splits.tests["tatoeba"] if source.id in stored.index][:40]
    texts = [e.text for two in versions(sources, everyday.swap_for(turkish, splits)) for e in two]
    p = np.array([answer.table["p_corrupted"] for answer in order(texts, lang="tr")])
    right = ((p[::2] <= 0.5) * 0.5 + (p[1::2] > 0.5) * 0.5)[:, 4:]
    expected = layer_values(stored.loc[[source.id for source in sources]])[:, 4:]
    assert np.abs(right - expected).mean() < 0.04  # the run is five seeds' mean


def test_the_everyday_probe_seldom_flags_a_good_short_sentence():
    table = extras.everyday(extras.everyday_run()).table.set_index("language")
    assert len(table) == 1 + 17
    assert table.loc["All", "false alarms"] <= 0.14
    assert table.loc["All", "swaps found"] >= 0.8


def test_a_product_gains_on_a_trained_model_alone():
    def best(run, metric, chosen_by):
        layer = run.record.best_layers[f"task/{chosen_by}"]
        return run.curve(dataset="ntrex", metric=metric, layer=layer)["value"].item()

    product, untrained = (extras.shipped(product=True, **x) for x in ({}, {"control": "untrained"}))
    assert best(product, "accuracy", "pair") >= 0.9
    assert best(product, "localisation", "localisation") >= 0.84
    assert best(untrained, "accuracy", "pair") < 0.7


def test_fine_tuned_mbert_is_near_the_papers():
    ours = select(shipped(experiment="tasks", finetune=True).table, condition="all", group="")
    both = ours.merge(select(published(), experiment="tasks", model=MBERT), on="metric")
    assert len(both) == 7
    short = both[both["value_x"] < both["value_y"] - 0.015]
    assert set(short["metric"]) <= {"token_ner_f1"}  # docs/results.md has that gap
    assert (short["value_y"] <= short["high_x"]).all()
    assert select(ours, metric="sentiment_accuracy")["value"].item() >= 0.83


def test_the_controls_sit_at_chance():
    for result in RUNS.values():
        controls = select(result.table, condition=["shuffled-labels", "bag-of-pieces"], group="")
        # The atlas has a quarter of the test sentences, and so twice the noise.
        noise = 0.06 if result.request.dataset else 0.03
        # GPT-2's pieces show which word is first, as a capital does.
        knows_first = (controls["condition"] == "bag-of-pieces") & (controls["model"] == GPT2)
        assert (controls["value"] - 0.5).abs().le(noise + 0.05 * knows_first).all()
        assert controls.empty != (
            result.request.experiment == "word-order"
            and result.request.protocol == "default"
            and not (result.request.more or result.mixes_languages)
        )


def test_the_first_token_knows_nothing_at_layer_0():
    """It is the same vector for every sentence. A causal model is read at its last token."""
    masked = (result for result in RUNS.values() if result.request.model != GPT2)
    tables = [select(result.table, readout="cls", layer=0) for result in masked]
    assert {value for table in tables for value in table["value"]} == {0.5}
