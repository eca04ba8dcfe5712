import json
import shlex
from collections import Counter

import numpy as np
import pandas as pd
import plain
import pytest
import torch
from page_helpers import charts, findings, opened
from test_views import check_all

import layerwise as lw
from layerwise.core.base.model_names import BERT, GPT2, XLM_R
from layerwise.core.cli import main
from layerwise.core.data.corpora import suites
from layerwise.core.engine.setup import Setup
from layerwise.core.experiments.grammar import mapping, phenomena, published, stimuli, views
from layerwise.core.results import storage
from layerwise.core.results.table import LAYER_COLUMNS, select

PAIRS = pd.DataFrame(
    [
        ("The keys are here.", "The keys is here.", "agreement", "near"),
        ("The dogs are old.", "The dogs is old.", "agreement", "near"),
        ("The key is here.", "The key are here.", "agreement", "near"),
        ("The key to the doors is here.", "The key to the doors are here.", "agreement", "far"),
        ("She left.", "She left the.", "order", "near"),
        ("He is here.", "He is here.", "order", "near"),
    ],
    columns=["good", "bad", "phenomenon", "paradigm"],
)
SUITE = {
    "meta": {"metric": "sum"},
    "region_meta": {"1": "subject", "2": "extra", "3": "verb", "4": "end"},
    "predictions": [{"type": "formula", "formula": "(2;%odd%) + (3;%odd%) > (3;%fine%) + 1"}],
    "items": [
        {
            "item_number": number,
            "conditions": [
                {
                    "condition_name": name,
                    "regions": [
                        {"region_number": at, "content": text}
                        for at, text in enumerate([subject, "", verb, "."], 1)
                    ],
                }
                for name, verb in (("fine", "are here"), ("odd", "is here"))
            ],
        }
        for number, subject in enumerate(["The keys", "The old dogs"], 1)
    ],
}
SHIPPED = storage.shipped("grammar")


def shipped(model, dataset, protocol="default"):
    wanted = model, dataset, protocol
    return next(
        x for x in SHIPPED if (x.request.model, x.request.dataset, x.request.protocol) == wanted
    )


def last_layer(run, group=""):
    return select(run.table, readout="raw", metric="accuracy", group=group).iloc[-1]


@pytest.mark.parametrize(
    ("name", "paradigms", "count"),
    [
        ("blimp", 67, 12),
        ("rublimp", 45, 12),
        ("turblimp", 16, 15),
        ("sling", 40, 9),
        ("syntaxgym", 31, 8),
    ],
)
def test_each_suite_is_whole_and_each_phenomenon_is_explained(corpora, name, paradigms, count):
    items = suites.read(name)
    assert len({item.id for item in items}) == len(items)
    assert set(Counter(x.paradigm for x in stimuli.sample(items, 7)).values()) == {7}
    assert len({item.paradigm for item in items}) == paradigms
    explained = {phenomenon for suite, phenomenon in phenomena._known() if suite == name}
    assert ({item.phenomenon for item in items}, len(explained)) == (explained, count)
    assert {x.id for x in stimuli.sample(items, 3)} < {x.id for x in stimuli.sample(items, 7)}


def test_the_overall_figure_is_the_mean_over_paradigms(tiny):
    run = lw.run("grammar", model=tiny(), data=PAIRS)
    by_paradigm = run.by_item.groupby(["layer", "paradigm_ours"])["correct"].mean()
    assert set(by_paradigm[0].index) == {"agreement: near", "far", "order: near"}
    expected = by_paradigm.groupby("layer").mean().tolist()
    assert run.curve(metric="accuracy")["value"].tolist() == pytest.approx(expected, abs=1e-5)
    shorter = select(run.table, metric="fewer_pieces_baseline", group="phenomenon=order")
    assert set(shorter["value"]) == {1}
    assert list(run.skipped_rows["skipped"]) == ["the two sentences are the same"]
    assert views.examples(run, "raw", "order")["bad"].tolist() == ["She left the."]


@pytest.mark.parametrize("protocol", ["default", "paper"])
def test_a_causal_pair_scores_as_in_plain_transformers(tiny, protocol):
    model, tokenizer = plain.load(tiny("gpt2"))

    def score(text):
        ids = [tokenizer.bos_token_id] * (protocol == "default") + tokenizer(text).input_ids
        ids = torch.tensor([ids])
        return -model(ids, labels=ids).loss.item() * (ids.shape[1] - 1)

    run = lw.run("grammar", model=tiny("gpt2"), data=PAIRS, protocol=protocol, last_layer=True)
    rows = run.by_item
    expected = [
        score(good) - score(bad) for good, bad in zip(rows["good"], rows["bad"], strict=True)
    ]
    assert rows["value"].tolist() == pytest.approx(expected, abs=1e-3)


def test_a_users_predictions_score_as_in_plain_transformers(tiny, saved):
    run = lw.run("grammar", model=tiny("gpt2"), data=saved(json.dumps(SUITE), "mine.json"))
    loaded = plain.load(tiny("gpt2"))
    rows = run.by_item[run.by_item["sentence"] == "The old dogs are here."]
    fine, odd = (
        np.array(plain.scores_by_layer(*loaded, "The old dogs ", verb, "."))
        for verb in ("are here", "is here")
    )
    assert rows["value"].tolist() == pytest.approx((fine - odd - np.log(2)).tolist(), abs=1e-3)
    assert run.metric("accuracy").chance < 0.4
    check_all(run.experiment.views(run))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"predictions": ["(9;%odd%) > (3;%fine%)"]}, "no region 9"),
        ({"predictions": ["(3;%Odd%) > (3;%fine%)"]}, 'condition "Odd"'),
        ({"predictions": [{"l_operand": "odd"}]}, "no prediction with a formula"),
        ({"predictions": []}, "grammar cannot use"),
        ({"meta": {"metric": "mean"}}, 'the metric "mean"'),
    ],
)
def test_a_faulty_suite_is_refused(tiny, saved, change, said):
    with pytest.raises(lw.LayerwiseError, match=said):
        lw.run("grammar", model=tiny("gpt2"), data=saved(json.dumps(SUITE | change), "mine.json"))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"dataset": "syntaxgym"}, "Use a causal model"),
        ({"dataset": "rublimp", "lang": "en"}, "Use --lang ru"),
        ({"lang": "de"}, "no grammar suite for German"),
    ],
)
def test_a_suite_that_does_not_suit_is_refused(tiny, corpora, options, said):
    with pytest.raises(lw.LayerwiseError, match=said):
        lw.run("grammar", model=tiny(), **options)


def test_slings_controls_stay_out_of_the_mean(tiny, corpora):
    run = lw.run("grammar", model=tiny("gpt2"), dataset="sling", limit=1, last_layer=True)
    assert run.request.lang == "zh"
    assert dict(run.curve(metric="accuracy")[["condition", "n"]].to_numpy()) == {
        "all": 32,
        "control": 8,
    }


def test_one_pass_gives_the_lens_and_the_raw_readout(real, corpora):
    options = {"model": real(GPT2), "data": PAIRS}
    both = lw.run("grammar", lens="fitted", **options).by_item
    for lens in ("raw", "fitted"):
        alone = lw.run("agreement", lens=lens, **options).by_item
        joined = select(both, readout=lens).merge(alone, on=["item", "layer"])
        assert len(joined) == 5 * 13
        assert np.allclose(joined["value_x"], joined["value_y"], atol=2e-3)


@pytest.mark.parametrize(
    ("dataset", "protocol", "group", "value", "within"),
    [
        ("blimp", "paper", "", 0.8107, 1e-3),
        ("blimp", "paper", "paradigm=regular_plural_subject_verb_agreement_1", 0.926, 1e-4),
        ("blimp", "paper", "paradigm=distractor_agreement_relative_clause", 0.773, 1e-4),
        ("syntaxgym", "paper", "paradigm=number_prep", 15 / 19, 1e-4),
        ("syntaxgym", "paper", "paradigm=mvrr", 22 / 28, 1e-4),
        ("syntaxgym", "paper", "paradigm=npi_src_any", 22 / 38, 1e-4),
        ("syntaxgym", "default", "", 0.821, 5e-4),
        ("syntaxgym", "default", "paradigm=number_prep", 16 / 19, 1e-4),
    ],
)
def test_gpt2s_values_from_outside_the_project(dataset, protocol, group, value, within):
    ours = last_layer(shipped(GPT2, dataset, protocol), group)["value"]
    assert ours == pytest.approx(value, abs=within)


@pytest.mark.parametrize(("dataset", "protocol"), [("blimp", "default"), ("syntaxgym", "paper")])
def test_shipped_items_have_not_drifted(real, corpora, dataset, protocol):
    options = {"model": real(GPT2), "dataset": dataset, "protocol": protocol}
    sample, stored = (
        select(run.by_item, readout="raw")
        for run in (lw.run("grammar", **options, limit=1), shipped(GPT2, dataset, protocol))
    )
    both = sample.merge(stored, on=["item", "layer"])
    assert len(both) == len(sample)
    assert np.allclose(both["value_x"], both["value_y"], atol=5e-3)


@pytest.mark.parametrize(
    ("group", "value"),
    [
        ("", 0.8471),
        ("paradigm=regular_plural_subject_verb_agreement_1", 0.961),
        ("paradigm=distractor_agreement_relative_clause", 0.821),
    ],
)
def test_berts_sample_has_the_published_value_in_its_interval(group, value):
    ours = last_layer(shipped(BERT, "blimp"), group)
    assert ours["low"] < value < ours["high"]


@pytest.mark.parametrize(
    ("model", "dataset"),
    [(BERT, "blimp"), (XLM_R, "rublimp"), (XLM_R, "sling"), (XLM_R, "turblimp")],
)
def test_shipped_masked_items_are_close_to_exact_ones(real, corpora, model, dataset):
    run = shipped(model, dataset)
    stored = select(run.items, readout="raw", metric="margin").sample(3, random_state=0)
    known = stimuli.of_run(run, list(stored["paradigm"].unique()))
    scorer = Setup.of(real(model), run.request.lang).load().scorer
    pairs = [scorer.compare_sentences(known[x].good, known[x].bad) for x in stored["item"]]
    difference = scorer.margins(pairs) - stored.filter(regex=LAYER_COLUMNS).to_numpy(float)
    assert np.abs(difference).mean() < 0.1


def test_the_views_behind_a_map(corpora, no_model):
    run = shipped(GPT2, "blimp")
    maps = {x.label: lw.grammar_map(x) for x in SHIPPED if mapping.has_a_map(x)}
    wrong = views.mistakes(run, "raw", "binding", 12)
    assert len(wrong.table) == pytest.approx(
        1400 * (1 - last_layer(run, "phenomenon=binding")["value"]), abs=2
    )
    check_all(
        [
            wrong,
            views.together(maps),
            lw.grammar_map(run, phenomenon="binding", equal_length=True).view(),
            published.start_token(run, shipped(GPT2, "blimp", "paper")),
        ]
    )
    stated = published.overall(SHIPPED).table.dropna(subset="published")
    assert "yes" not in set(stated["start token"])


def test_a_finding_says_what_its_layers_leave_open(no_model):
    bert, gpt2 = (lw.grammar_map(shipped(x, "blimp"), readout="raw") for x in (BERT, GPT2))
    assert "Others may be as late." in gpt2.finding  # Quantifiers 8.5, and the next 8.4
    gaining = bert.acquired.set_index("series")["paradigms_gaining"]
    assert gaining["Fillers and gaps"] == pytest.approx(1 / 7, abs=1e-5)
    assert "Most paradigms gain little in Fillers and gaps" in bert.finding
    assert views.compared(bert, gpt2).endswith("second map: Islands and Fillers and gaps.")
    assert views.compared(bert, bert) == "Both acquire 12 of these, and 12 at about the same depth."
    assert views.compared(bert, lw.grammar_map(shipped(GPT2, "syntaxgym"))) == ""
    assert bert.view().about == "BLiMP · English · BERT cased · limit 200 · raw readout"


def test_russian_binding_is_hidden_by_length(no_model):
    said = lw.grammar_map(shipped(XLM_R, "rublimp")).finding
    assert "only on the pairs of equal length: Binding." in said
    assert "Near chance" not in said


def test_the_page_opens_a_phenomenon_without_a_model(corpora, no_model, capsys):
    app = opened("grammar", phenomenon="island_effects", layer="3")
    assert (charts(app), len(app.error)) == (4, 0)
    said = findings(app)
    assert any(line.startswith("Layer 3 gets ") for line in said)
    assert app.dataframe[-1].value["open"].str.startswith("surprisal?lang=en").all()
    assert main(shlex.split(app.code[0].value.splitlines()[0])[2:]) == 0
    assert capsys.readouterr().err.splitlines()[0] in said


@pytest.mark.parametrize("view", ["together", "published"])
def test_the_pages_other_tabs(no_model, view):
    app = opened("grammar", view=view, lens="fitted", equal="1")
    assert (len(app.error), charts(app) + len(app.dataframe) > 0) == (0, True)
