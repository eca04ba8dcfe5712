"""One property for all views: whatever a finding says, and a chart draws, is in the table."""

import html
import re
from contextlib import suppress
from itertools import product

import numpy as np
import pandas as pd
import pytest

import layerwise as lw
from layerwise.core import languages
from layerwise.core.base.model_names import BERT, LABELS, MBERT
from layerwise.core.experiments.agreement import views as agreement
from layerwise.core.experiments.gender import views as gender
from layerwise.core.experiments.head_direction import views as head_direction
from layerwise.core.experiments.splits import views as splits
from layerwise.core.experiments.tasks import views as tasks
from layerwise.core.experiments.word_order import atlas
from layerwise.core.experiments.word_order import views as word_order
from layerwise.core.experiments.word_order.sentence import with_a_swap
from layerwise.core.figures.curves import Line, curves
from layerwise.core.figures.view import View
from layerwise.core.results import breakdowns, choosing, comparison, storage, views
from layerwise.core.results.declaration import Metric
from layerwise.core.text.findings import Finding

pytestmark = pytest.mark.usefixtures("no_model")
NUMBER = re.compile(r"(over |under |< )?([-+]?(?<!F)\d[\d,]*(?:\.(\d+))?)(%?)")  # F1 is a name
# Fields that say where and how to draw, and are worked out from the table's own.
LAYOUT = {"depth", "start", "middle", "end", "shade", "place"}
OF_TREES = {"x", "y", "left", "top", "turn", "across", "up"}
RUNS = [
    run
    for run in storage.shipped()
    if run.request.dataset != "ntrex-atlas" or run.request.lang == "de"
]


def numbers_not_in_the_table(view):
    table = view.table
    cells = np.append(table.select_dtypes("number").to_numpy(float, na_value=np.nan), len(table))
    rates = table.select_dtypes("float").drop(columns=["layer", "n", "skipped"], errors="ignore")
    rates = rates.to_numpy(float, na_value=np.nan)
    texts = {
        str(text) for _, column in table.select_dtypes(exclude="number").items() for text in column
    }
    names = sorted({*texts, *view.about.split(" · "), *LABELS.values()}, key=len, reverse=True)
    missing = []
    for said in view.findings:
        for name in (
            name for name in names if re.search(r"[^\W\d]", name) and re.search(r"\d", name)
        ):
            said = said.replace(name, "")
        for bound, digits, decimals, percent in NUMBER.findall(said):
            value = float(digits.replace(",", ""))
            scaled = 100 * rates if percent else rates if decimals else cells
            close = abs(scaled - value) <= 0.5001 * 10.0 ** -len(decimals) * bool(
                percent or decimals
            )
            found = {"over ": scaled > value, "under ": scaled < value, "< ": scaled < value}
            if not found.get(bound if percent or decimals else "", close).any():
                missing.append((digits, str(said)))
    return missing


def fields(spec):
    if isinstance(spec, dict) and spec.get("type") == "quantitative" and "field" in spec:
        yield spec["field"]
    for part in spec.values() if isinstance(spec, dict) else spec if isinstance(spec, list) else ():
        yield from fields(part)


def check(view):
    assert numbers_not_in_the_table(view) == [], view.title
    if view.figure:
        drawn = view.figure.data
        assert len(drawn) == len(view.table) > 0
        assert {"model", "run", "first"} & set(view.table), view.title
        layout = OF_TREES if "has arc" in view.table else LAYOUT
        for field in set(fields(view.figure.layers)) - layout:
            if drawn[field].notna().any():
                assert drawn[field].equals(view.table[field]), (view.title, field)
    return view


def check_all(found):
    assert [check(view) for view in found if view]


def test_the_check_can_fail():
    rows = pd.DataFrame({"layer": [0, 1], "value": [0.25, 0.5], "model": "m"})
    figure = curves([Line("a", rows)], "Value")
    check(View("", "", figure, [Finding("50% at layer 1")]))
    for said in ("51%", "layer 3", "over 99%", "0.26"):
        with pytest.raises(AssertionError):
            check(View("", "", figure, [Finding(said)]))
    figure.looks["value"] = [0.25, 0.6]
    with pytest.raises(AssertionError):
        check(View("", "", figure))


@pytest.mark.parametrize("run", RUNS, ids=lambda run: run.name)
def test_every_view_of_a_shipped_run(run):
    check_all(views.every_view(run))
    other = choosing.likeliest_partners(run, storage.shipped(run.request.experiment))[0]
    sides = comparison.sides(run, other, {}, {})
    check(comparison.overlay(*sides))
    if run.request.lang == other.request.lang and len(run.items) and len(other.items):
        with suppress(lw.LayerwiseError):  # its partner may be on another test set
            check(comparison.difference(*sides))


def test_the_views_of_several_runs():
    order, heads = choosing.shipped("word-order"), choosing.shipped("head-direction")
    for readout in word_order.READOUTS:
        check(word_order.english_against_russian(readout))
        for dataset in ("ntrex", "flores"):
            check_all(
                [
                    word_order.accuracy(order, readout, dataset, True),
                    word_order.controls(order, readout, dataset),
                ]
            )
        check_all(
            head_direction.accuracy(heads, readout, x, True) for x in head_direction.TEST_SETS
        )
    check_all(
        agreement.verbs(*x) for x in product(("original", "nonce"), (False, True), (False, True))
    )
    check(agreement.mistakes(agreement.late_jump(), "nonce", 5))
    check(agreement.lens(agreement.late_jump(), "original", equal_pieces=True))
    check_all(tasks.by_layer(choosing.shipped("tasks"), metric) for metric in tasks.METRICS)
    for lang in ("he", "en", "ru", "ko"):
        *published, trained = sorted(
            choosing.shipped("splits", lang=lang),
            key=lambda run: run.request.model == splits.TRAINED,
        )
        check_all(
            [
                *(splits.shares(published, x) for x in splits.THINGS),
                splits.sizes(trained, published),
            ]
        )
    for run, layer in product(choosing.shipped("gender", protocol="default"), (0, 6)):
        check_all(
            [
                gender.professions(run, "pronoun", layer),
                gender.against_employment(run, "pronoun", layer),
            ]
        )
    table = atlas.table()
    check_all(
        [
            atlas.ranking(table),
            *(atlas.against(table, *x) for x in product(atlas.TRAITS, atlas.OUTCOMES)),
        ]
    )
    run = choosing.shipped("agreement", lang="ru")[0]
    check(views.of_run(run, breakdowns.curves(run)[0], ["target", "pieces"]))


INSTRUMENTS = {"order": lw.order, "head-direction": lw.head_direction, "agreement": lw.agreement}
INSTRUMENTS |= {"gender": lw.gender, "pieces": lw.pieces, "tasks": lw.analyse}
INSTRUMENTS |= {"surprisal": lw.surprisal, "parse": lw.parse}


@pytest.mark.parametrize(
    ("name", "lang"), [(name, code) for code, x in languages.known().items() for name in x.examples]
)
def test_every_example_alone_and_together(name, lang):
    language = languages.get(lang)
    sentences = [line for x in language.examples[name] for line in x.sentence.splitlines()]
    options = {"model": language.vocabularies[0]} if name == "pieces" else {}
    answers = INSTRUMENTS[name](sentences, **options, **({} if name == "tasks" else {"lang": lang}))
    check_all([answers.view(), *(answer.view() for answer in answers)])
    first = answers[0]
    if name == "agreement":
        traces = lw.trace(sentences, list(map(language.contrast_for, sentences)), lang=lang)
        check_all([first.fillers(), traces.view(), *(trace.view() for trace in traces)])
    if name == "order" and language.probe_text:
        swapped = lw.order(first.swapped(next(iter(first.pairs))), lang=lang)
        check_all([first.where(), with_a_swap(first, swapped)])
        assert set(with_a_swap(first, swapped).table["sentence"]) == {
            first.sentence,
            swapped.sentence,
        }
    if lang in ("en", "he", "ko"):
        assert answers.chart().to_dict()["title"]["text"]  # this checks it against the schema


def test_a_download_says_what_it_shows_and_has_its_own_name():
    keys, key = lw.agreement([x.sentence for x in languages.get("en").examples["agreement"][:2]])
    drawn = html.unescape(keys.view().svg())
    assert all(part in drawn for part in (keys.sentence, "BERT cased", keys.view().title, ">are<"))
    fitted = lw.agreement(keys.sentence, lens="fitted")
    shown = (keys.view(), key.view(), keys.fillers(), fitted.view())
    assert len({view.file_name for view in shown}) == 4


def test_a_report_has_the_pages_findings():
    (run,) = choosing.shipped("agreement", model=BERT, dataset="blimp")
    page = html.unescape(lw.report(run))
    assert all(said in page for said in agreement.overall(run).findings)


def test_the_papers_overlay_for_a_model_that_it_did_not_use():
    run = agreement.late_jump()
    series = set(agreement.overall(run, overlay=True).table["series"])
    assert (run.request.model, "the paper's figure: nonce · RuBERT" in series) == (MBERT, True)


def test_no_profession_is_named_where_all_tie():
    run = choosing.shipped("gender", lang="en", protocol="default")[0]
    tied, apart = (gender.professions(run, "pronoun", layer).findings[0] for layer in (0, 12))
    assert ("no profession clearly differs" in tied, "Most feminine: " in apart) == (True, True)


def test_a_run_without_a_test_set_is_named():
    view = word_order.accuracy(
        choosing.shipped("word-order", protocol="default", model=None), "pair", "flores"
    )
    assert "Korean · XLM-R" in view.notes[0]
    assert "Korean probes were trained on this corpus" in view.notes[1]


def test_pieces_gives_a_verdict_on_its_paper():
    runs = [
        run for run in choosing.shipped("splits", lang="he") if run.request.model != splits.TRAINED
    ]
    view = splits.shares(runs, "share")
    assert (view.findings[0].count("% to "), view.findings[1].endswith("holds here.")) == (2, True)


def test_a_finding_does_not_rest_on_a_few_items():
    rows = pd.DataFrame({"series": ["one", "many"], "n": [1, 40], "layer": 1, "value": [0.0, 0.9]})
    rows = rows.assign(low=rows["value"], high=rows["value"])
    assert "one" not in views.at_the_end(rows, Metric(""))
    assert "%" not in views.at_the_end(rows[:1], Metric(""))
