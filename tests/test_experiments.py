import json
import subprocess
import sys

import pandas as pd
import pytest

from layerwise.core import LayerwiseError, languages, paired_difference, read_results, run
from layerwise.core.base import progress, store
from layerwise.core.base.model_names import BERT, BERT_UNCASED
from layerwise.core.base.paths import ROOT
from layerwise.core.data.corpora import minimal_pairs
from layerwise.core.engine import scoring
from layerwise.core.experiments.gender.stimuli import NEUTRAL, professions
from layerwise.core.results import storage
from layerwise.core.results.published import published
from layerwise.core.results.table import COLUMNS, select
from layerwise.core.text.words import lexical_words

pytestmark = pytest.mark.usefixtures("corpora")


@pytest.mark.parametrize("model", [BERT, BERT_UNCASED])
def test_the_papers_protocol_reproduces_table_5(real, model):
    ours = select(run("agreement", model=real(model), protocol="paper").table, group="")
    both = select(published(), experiment="agreement", model=model).merge(
        ours, on=["condition", "layer", "n"]
    )
    assert len(both) == 24
    assert both["value_y"].tolist() == pytest.approx(both["value_x"].tolist(), abs=0.001)


def test_the_default_protocol_on_single_piece_items(real):
    last = select(run("agreement", model=real(BERT)).table, group="split=no", layer=12)
    assert dict(zip(last["condition"], last["value"], strict=True)) == pytest.approx(
        {"original": 1, "nonce": 0.839}, abs=0.001
    )


def test_goldberg_2019(real):
    """Uncased BERT, single-piece items, without is/are: 319 of 383, with 27 skipped."""
    result = run("agreement", model=real(BERT_UNCASED))
    margins = result.items.set_index("item")["12"]
    single = select(result.table, group="split=no", layer=12)
    pairs = minimal_pairs.read("gulordava", languages.get("en"))
    be = [pair.id for pair in pairs if set(pair.slot.forms) == {"is", "are"}]
    assert (len(be), single["n"].sum() - len(be)) == (14, 383)
    assert round((single["value"] * single["n"]).sum()) - (margins[be] > 0).sum() == 319


@pytest.mark.parametrize(
    ("experiment", "options", "conditions"),
    [
        ("word-order", {}, {"task", "shuffled-labels", "bag-of-pieces"}),
        ("word-order", {"protocol": "paper", "lang": "ru"}, {"task", "surface-trace"}),
        ("head-direction", {"lang": "ko"}, {"words", "morphemes"}),
        ("head-direction", {"lang": "ru", "protocol": "paper"}, {"words"}),
        ("agreement", {"lang": "he"}, {"original", "nonce"}),
        ("agreement", {"lang": "ru", "dataset": "rublimp"}, {"all"}),
        ("agreement", {"dataset": "blimp", "scoring": "sentence"}, {"all"}),
        ("agreement", {"lang": "de"}, {"all"}),
        ("word-order", {"lang": "tr"}, {"task", "shuffled-labels", "bag-of-pieces"}),
        ("gender", {}, {"pronoun"}),
    ],
)
def test_every_experiment_gives_the_one_table(
    tiny, home, any_filler, monkeypatch, experiment, options, conditions
):
    for module in ("word_order", "head_direction"):
        monkeypatch.setattr(f"layerwise.core.experiments.{module}.measuring.PAPER_EXAMPLES", 500)
    result = run(experiment, model=tiny(), limit=20, **options)
    table = result.table
    assert list(table.columns) == [*COLUMNS, "run"]
    assert set(table["condition"]) == conditions
    assert ((table["low"] <= table["value"]) & (table["value"] <= table["high"])).all()
    assert table[["low", "high"]].stack().between(0, 1).all()
    assert result.record.checksums
    assert len(select(read_results(experiment), run=result.folder.name)) == len(table)


def test_skipped_items_are_counted_with_their_reason(tiny):
    result = run("agreement", model=tiny(), lang="it")
    overall = select(result.table, group="", layer=0)
    assert (overall["n"] + overall["skipped"]).tolist() == [119, 1071]
    reasons = result.record.skipped["gulordava"]
    assert reasons["the two forms are the same"] == 1
    assert sum(reasons.values()) == overall["skipped"].sum() > 1


def test_the_length_baseline_counts_where_the_shorter_form_is_right(tiny, monkeypatch):
    def shorter_wins(_model, pairs, _readout):
        return pd.DataFrame([[float(len(bad) - len(good))] * 2 for good, bad in pairs]).to_numpy()

    monkeypatch.setattr(scoring, "margins", shorter_wins)
    table = run("agreement", model=tiny("roberta"), fresh=True).table
    unequal = select(table, condition="nonce", group="pieces=unequal", layer=0).set_index("metric")[
        "value"
    ]
    assert unequal["fewer_pieces_wins"] == 1
    assert 0 < unequal["accuracy"] == unequal["fewer_pieces_baseline"] < 1
    assert set(select(table, group="pieces=equal")["value"]) == {0}  # a tie is not a win


KILLED_MIDWAY = """
import os, sys
from layerwise import run
from layerwise.core.base import progress

def kill(update):
    if update.label.startswith(sys.argv[3]) and update.fraction > 0.7:
        os._exit(9)

with progress.reporting(kill):
    run(sys.argv[1], model=sys.argv[2], limit=320)
"""


@pytest.mark.parametrize(
    ("experiment", "stage"), [("word-order", "Training"), ("agreement", "Scoring")]
)
def test_a_killed_run_goes_on_and_ends_the_same(tiny, home, experiment, stage):
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_MIDWAY, experiment, tiny(), stage], cwd=ROOT
    )
    assert killed.returncode == 9
    assert all(result.shipped for result in storage.stored())
    updates = []
    with progress.reporting(updates.append):
        resumed = run(experiment, model=tiny(), limit=320)
    tables = resumed.table, resumed.items
    # Time left is unknown until real work is done, which is only after the part that was kept.
    assert (
        max(u.fraction for u in updates if u.label.startswith(stage) and u.seconds_left is None)
        > 0.5
    )
    whole = run(experiment, model=tiny(), limit=320, fresh=True)
    assert tables[0].equals(whole.table)
    assert tables[1].equals(whole.items)


def test_no_word_of_a_template_shows_a_gender():
    for lang, count in (("en", 5), ("ru", 12)):
        language = languages.get(lang)
        neutral = [s for s in professions(language) if s.dataset == NEUTRAL]
        assert len(neutral) == len({s.slot for s in neutral}) == 29 * count
        gendered = {
            w.text
            for s in neutral
            for w in lexical_words(str(s.slot))
            if language.morphology.gendered(w.text)
        }
        assert gendered <= {
            "прошлой",
            "новую",
            "другом",
            "этом",
            "всем",
        }  # these agree with other nouns


def test_a_run_differs_from_itself_by_nothing(tiny):
    first, second = (run("agreement", model=tiny(name), limit=50) for name in ("bert", "albert"))
    same = paired_difference(first, first, condition="nonce")
    assert (same["value"].abs().max(), same["p"].min()) == (0, 1)
    means = [
        select(r.table, condition="nonce", group="", layer=3)["value"].item()
        for r in (first, second)
    ]
    assert paired_difference(first, second, condition="nonce")["value"][3] == pytest.approx(
        means[0] - means[1], abs=1e-4
    )


def test_a_newer_or_broken_run_is_passed_over_with_a_warning(tiny, home):
    record = run("agreement", model=tiny(), limit=10).folder / "run.json"
    record.write_text(json.dumps({**json.loads(record.read_text()), "format_version": 2}))
    with pytest.warns(UserWarning, match="format version 2.*Upgrade"):
        assert all(result.shipped for result in storage.stored())
    record.write_text("{")
    with pytest.warns(UserWarning, match="cannot be read"):
        assert not read_results("agreement").empty


@pytest.mark.parametrize(
    ("experiment", "options", "cause"),
    [
        ("prosody", {}, 'Experiment "prosody"'),
        ("agreement", {"lang": "pl"}, "no agreement set"),
        ("agreement", {"dataset": "rublimp"}, "Use gulordava or blimp or ud"),
        ("agreement", {"limit": 0}, "1 or more"),
        ("gender", {"lang": "ko"}, "no sentences in Korean"),
        ("splits", {"scoring": "sentence"}, "an option of agreement and gender"),
        ("head-direction", {"lang": "en"}, "ru or ko"),
    ],
)
def test_a_run_that_cannot_be_made_is_refused(experiment, options, cause):
    with store.fresh(), pytest.raises(LayerwiseError, match=cause):
        run(experiment, **options)


@pytest.mark.published
def test_whole_sentence_scores_on_a_sample_of_blimp(real):
    """Kauf and Ivanova (2023) give 92.1 for cased BERT on all of these paradigms."""
    result = run("agreement", model=real(BERT), dataset="blimp", scoring="sentence", limit=150)
    last = select(result.table, group="scoring=sentence", layer=12).iloc[0]
    assert 0.85 < last["low"] < 0.921 < last["high"]
