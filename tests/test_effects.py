"""Effects, against planted ones, none at all, and statsmodels."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW

import layerwise as lw
from layerwise.core.base import stats
from layerwise.core.base.paths import ROOT
from layerwise.core.results import effects
from layerwise.core.results.contrasts import Design
from layerwise.core.workflows.running import again, carry_out

LEVELS = {"a": ["0", "1"], "b": ["0", "1"]}
SHEET = pd.read_csv(ROOT / "docs/attraction.csv")[:32]


def cells(units=20, levels=LEVELS):
    return pd.DataFrame(
        product(map(str, range(units)), *levels.values()), columns=["unit", *levels]
    )


def noise(rows, layers=1, seed=0):
    """Units differ far more than their cells do."""
    random = np.random.default_rng(seed)
    own = random.normal(0, 5, (rows["unit"].nunique(), layers))[rows["unit"].astype(int)]
    return own + random.normal(size=(len(rows), layers))


def estimates(rows, values, levels=LEVELS):
    design = Design(values, rows["unit"].tolist(), rows[list(levels)], levels)
    return {" ".join(map("".join, x.items())): design.estimate(x) for x in design.contrasts()}


def test_planted_effects_are_found_in_their_layers():
    rows = cells(200)
    a, b = (rows[name].astype(int).to_numpy()[:, None] - 0.5 for name in "ab")
    found = estimates(rows, noise(rows, 3) + a * [0, 2, 2] + a * b * [0, 0, -3])
    for term, planted in {"a1": [0, 2, 2], "b1": [0, 0, 0], "a1 b1": [0, 0, -3]}.items():
        assert found[term]["value"].tolist() == pytest.approx(planted, abs=0.3)
        assert (found[term]["p_uncorrected"] < 1e-3).tolist() == list(map(bool, planted))


@pytest.mark.parametrize("units", [6, 24])
def test_with_no_effect_one_in_twenty_is_found(units):
    rows = cells(units)
    for found in estimates(rows, noise(rows, 13 * 1000)).values():
        p = found["p_uncorrected"].to_numpy()
        assert np.mean(p < 0.05) == pytest.approx(0.05, abs=0.01)
        assert ((found["low"] > 0) | (found["high"] < 0)).tolist() == (p < 0.05).tolist()
        in_any_layer = [stats.holm(study).min() < 0.05 for study in p.reshape(-1, 13)]
        assert np.mean(in_any_layer) == pytest.approx(0.05, abs=0.025)


def test_more_levels_are_each_set_against_the_first():
    rows = cells(100, levels := {"a": ["5", "1", "7"]})
    found = estimates(rows, noise(rows) + rows[["a"]].to_numpy(float), levels)
    values = {term: table["value"][0] for term, table in found.items()}
    assert values == pytest.approx({"a1": -4, "a7": 2}, abs=0.4)


def test_a_factor_between_units_has_welchs_test():
    rows = pd.DataFrame({"unit": list(map(str, range(30))), "a": ["0"] * 10 + ["1"] * 20})
    values = noise(rows)
    found = estimates(rows, values, {"a": ["0", "1"]})["a1"].iloc[0]
    theirs = CompareMeans(DescrStatsW(values[10:, 0]), DescrStatsW(values[:10, 0]))
    assert found["p_uncorrected"] == pytest.approx(theirs.ttest_ind(usevar="unequal")[1])
    assert (found["low"], found["high"]) == pytest.approx(theirs.tconfint_diff(usevar="unequal"))


def test_a_runs_effects_are_those_of_statsmodels(tiny, home):
    run = lw.run("surprisal", data=SHEET, model=tiny("gpt2"))
    found = run.effects("verb", "attractor")
    words = run.by_item.query("region == 'critical'")
    for layer in (1, 3):
        anova = AnovaRM(words[words["layer"] == layer], "value", "unit", ["verb", "attractor"])
        ours = found[found["layer"] == layer].set_index("term")["p_uncorrected"]
        assert dict(ours) == pytest.approx(dict(anova.fit().anova_table["Pr > F"]), rel=1e-2)
    for _, rows in found.groupby("term"):
        corrected = multipletests(rows["p_uncorrected"], method="holm")[1]
        assert rows["p"].tolist() == pytest.approx(corrected)


def test_missing_cells_are_counted_and_shown(tiny, home):
    run = lw.run("surprisal", data=SHEET.drop(index=5), model=tiny("gpt2"))
    (found,) = lw.study(run).found
    assert found.missing_cells.to_numpy().tolist() == [["2", "grammatical", "plural"]]
    assert set(zip(found.table["n"], found.table["missing"], strict=True)) == {(7, 1)}
    assert found.notes[0].startswith("Missing cells: 1")


def test_rows_that_were_scored_in_different_ways_are_not_pooled(tiny, home):
    rows = [
        {"item": f"{start} {forms}", "noun": noun, "sentence": f"{start} {noun} [{forms}] late."}
        for start, noun, forms in product(
            ("The", "the", "that"), ("key", "keys"), ("is|are", "is|were")
        )
    ]
    run = lw.run("agreement", data=rows, model=tiny())
    assert set(run.effects("noun")[["scoring", "n"]].itertuples(index=False)) == {
        ("form", 3),
        ("sentence", 3),
    }
    assert "--scoring sentence" in lw.study(run, "noun").effects().notes[0]
    alike = carry_out(*again(run, scoring="sentence")).effects("noun")
    assert set(alike["n"]) == {6}


def test_a_built_in_set_has_effects_on_its_margins():
    run = lw.named_run("agreement_ru_FacebookAI--xlm-roberta-base_default_gulordava")
    margins = run.by_item.query("layer == 12").groupby(["condition", "unit"])["value"].mean()
    found = run.effects("condition").iloc[-1]
    first, second = found["direction"].split(" minus ")
    assert found["value"] == pytest.approx((margins[first] - margins[second]).mean(), abs=1e-3)


def test_each_experiments_factors_give_figures_or_a_reason():
    made = set()
    for run in {run.request.experiment: run for run in lw.stored_runs() if run.shipped}.values():
        for factor in effects.factors(run, effects.find_curve(run, {}))[:3]:
            try:
                study = lw.study(run, factor)
                assert all(figure().chart().to_dict() for figure in study.figures.values())
                made.add(run.request.experiment)
            except lw.LayerwiseError as error:
                assert "No effect of" in str(error)  # noqa: PT017
    assert made >= {"agreement", "gender", "word-order"}


def test_an_unknown_factor_is_refused_with_those_that_there_are(tiny, home):
    run = lw.run("surprisal", data=SHEET, model=tiny("gpt2"))
    with pytest.raises(lw.LayerwiseError, match=r'"colour".*attractor'):
        run.effects("colour")
