import html
import json
import re
import shlex

import pytest
from page_helpers import (
    address,
    asides,
    charts,
    checked,
    findings,
    finished,
    message,
    opened,
    press,
)
from streamlit.testing.v1 import AppTest

from layerwise.core import languages, stored_runs
from layerwise.core.base import progress
from layerwise.core.base.commands import PROGRAM
from layerwise.core.base.errors import ModelError
from layerwise.core.base.model_names import BERT, LABELS
from layerwise.core.base.paths import ROOT
from layerwise.core.cli import main
from layerwise.core.data.corpora.sentences import ATLAS
from layerwise.core.results.declaration import experiments
from layerwise.core.serving import jobs
from layerwise.pages.ui.frame import PAGES

EXPERIMENT_PAGES = [page for page in PAGES if page.instrument]


def name_of(page):
    return page.file.removeprefix("pages/").removesuffix(".py")


def page_of(experiment):
    return "pieces" if experiment == "splits" else experiment.replace("-", "_")


def test_the_overview_is_answered(no_model):
    app = opened("overview")
    assert (charts(app), len(app.error)) == (4, 0)
    assert app.sidebar.caption[0].value.startswith("Device: ")


@pytest.mark.parametrize(
    ("page", "lang"),
    [
        (p, code)
        for p in EXPERIMENT_PAGES
        for code, known in languages.known().items()
        if p.instrument in known.examples
    ],
    ids=lambda value: getattr(value, "instrument", value),
)
def test_every_example_opens_answered(no_model, page, lang):
    app = opened(name_of(page), lang=lang)
    for example in languages.get(lang).examples[page.instrument]:
        checked(app.pills(key="example").set_value(example.sentence).run())
        assert not app.error
        assert findings(app)
        assert charts(app) or page.instrument in ("pieces", "tasks")
        if page.instrument == "agreement":
            assert (
                "the effect starts at"
                in findings(opened("agreement", view="trace", **address(app)))[0]
            )


@pytest.mark.parametrize(
    "page", [x for x in EXPERIMENT_PAGES if name_of(x) != "surprisal"], ids=name_of
)
def test_results_and_method_need_no_model(no_model, page):
    app = opened(name_of(page), view="results", paper="1")
    assert not app.error
    assert len(findings(app)) > 2
    assert len(app.get("download_button")) >= charts(app) > 1
    shown = [element.proto.body for element in app.get("html")] + [
        d.value.to_csv() for d in app.dataframe
    ]
    method = opened(name_of(page), view="method").main.markdown[0].value
    is_in_a_paper = name_of(page) != "syntax"
    assert any("the paper's" in html.unescape(body) for body in shown) == is_in_a_paper
    assert ("paper's method" if is_in_a_paper else "structural probe") in method


@pytest.mark.parametrize(
    "run",
    [
        run
        for run in stored_runs()
        if run.shipped and (run.request.dataset != ATLAS or run.request.lang == "de")
    ],
    ids=lambda run: run.folder.name,
)
def test_every_shipped_run_can_be_shown(no_model, run):
    experiment = run.request.experiment
    for page in (page_of(experiment), "compare"):
        app = opened(
            page,
            view="results",
            experiment=experiment,
            run=run.name,
            layer="1",
            lang=run.request.lang,
        )
        assert all("no paired difference" in message(error) for error in app.error)
        assert charts(app) or (page, run.request.model) == ("compare", "wordpiece")


def test_a_page_stands_alone(no_model):
    assert (
        charts(checked(AppTest.from_file(str(ROOT / "pages/gender.py"), default_timeout=60).run()))
        == 1
    )


def test_swapping_a_pair_shows_both_sentences(no_model):
    app = opened("word_order")
    assert "suspects garden the" in findings(app)[0]
    checked(app.pills(key="swap").set_value(4).run())
    assert address(app) == {"swap": "4"}
    assert re.search(r"With the pair swapped, it says (under 1|\d)%", findings(app)[0])


def test_a_typed_sentence_goes_into_the_address_and_comes_back(tiny):
    app = opened("agreement", model=tiny())
    checked(app.text_input(key="sentence").set_value("The key [sits|is] late.").run())
    assert address(app) == {"model": tiny(), "lang": "en", "sentence": "The key [sits|is] late."}
    assert findings(opened("agreement", **address(app))) == findings(app)
    assert "so the whole sentences are compared" in asides(app)
    checked(app.selectbox(key="scoring").set_value("form").run())
    assert "the shorter can win at any layer" in message(app.warning[0])


def test_each_model_gets_its_own_note_on_pieces(tiny, real):
    query = {"model": real(BERT), "sentence": "The key [sits|is] late."}
    notes = asides(opened("agreement", against=tiny(), **query))
    assert (f"In {tiny()}, the forms differ" in notes, "In BERT cased," in notes) == (True, False)


def test_a_blank_with_no_verdict_shows_the_models_own_fillers(real):
    app = opened("gender", model=real(BERT), sentence="The dogs wagged ___ tails.")
    assert findings(app)[0].startswith("No verdict: BERT cased expects words such as their")
    assert (charts(app), "likeliest one-piece fillers: their (" in asides(app)) == (0, True)


def test_a_language_with_no_example_is_kept_from_page_to_page(no_model):
    links = {
        x.proto.label: x.proto.query_string for x in opened("atlas", lang="fr").get("page_link")
    }
    assert (links["Gender"], links["Head direction"]) == ("lang=fr", "lang=fr")
    assert (
        "has no French, so it shows Russian" in opened("head_direction", lang="fr").caption[0].value
    )


def test_the_papers_caption_is_only_for_a_blank(no_model):
    app = opened("gender", protocol="paper", sentence="The surgeon washed [his|her] hands.")
    assert (len(app.warning), "always scored as whole words" in app.info[0].value) == (0, True)


def test_clicking_a_word_proposes_the_opposite_number(no_model):
    app = opened("agreement", sentence="The keys to the cabinet are on the table.")
    assert "[are|is]" in message(app.info[0])
    checked(app.pills(key="word").set_value(5).run())
    assert app.text_input(key="other").value == "is"
    assert "are stays ahead" in findings(app)[0]


def test_elsewhere_the_user_types_the_other_form(no_model):
    app = opened("agreement", lang="ko", sentence="할머니께서 오셨다.", word="1")
    assert not charts(app)
    checked(app.text_input(key="other").set_value("왔다").run())
    assert "In XLM-R, 오셨다" in findings(app)[0]


def test_another_language_opens_on_its_own_example(no_model):
    app = opened("agreement", sentence="The key to the cabinets [is|are] on the table.")
    checked(app.selectbox(key="lang").set_value("ru").run())
    assert address(app) == {"lang": "ru"}
    assert "XLM-R, оказались" in findings(app)[0]


def test_a_mistake_in_one_line_leaves_the_others(no_model):
    app = opened("gender", sentence="The mechanic said that ___ was late.\n\n___ and ___")
    assert "like this: The mechanic said that ___ was late." in message(app.error[0])
    assert "masculine he" in findings(app)[0]


def test_korean_has_no_gender_agreement(no_model):
    assert "Korean has no gender agreement" in opened("gender", lang="ko").info[0].value


def test_an_unreachable_model_offers_the_default(no_model, monkeypatch):
    def refuse(*_):
        raise OSError("no route to the hub")

    monkeypatch.setattr("layerwise.core.engine.downloads._download", refuse)
    app = opened("agreement", model="someone/unreachable")
    assert "could not be downloaded (no route to the hub)" in message(app.error[0])
    checked(app.button(key="mend-0").click().run())
    assert "BERT cased" in findings(app)[0]


def test_another_script_offers_its_language(no_model):
    app = opened("agreement", sentence="Дети [читают|читает] книгу.")
    assert app.button(key="mend-0").label == "Switch to Russian"
    by_picker = opened("agreement", **address(app)).selectbox(key="lang").set_value("ru").run()
    assert "читают" in findings(by_picker)[0]
    assert "читают" in findings(checked(app.button(key="mend-0").click().run()))[0]


def test_a_garbled_address_still_opens(no_model):
    assert charts(opened("word_order", swap="²", view="nothing")) == 2
    assert charts(opened("agreement", view="results", run="gone", layer="99", by="x"))
    assert "ISO 639-1" in message(opened("gender", lang="klingon").error[0])


def test_a_wrong_item_opens_in_try_a_sentence(corpora, real):
    real(languages.get("en").model)
    app = opened("agreement", view="results", wrong="1")
    worst = app.dataframe[0].value.iloc[0]
    (button,) = (button for button in app.button if button.label == "Open in Try a sentence")
    checked(button.click().run())
    assert app.text_input(key="sentence").value == worst["sentence"]
    assert "does not end up ahead" in findings(app)[0]


@pytest.mark.parametrize("experiment", [name for name, x in experiments().items() if x.shipped])
def test_the_page_runs_another_model(corpora, tiny, home, any_filler, monkeypatch, experiment):
    monkeypatch.setattr(jobs, "_jobs", [])
    monkeypatch.setitem(LABELS, tiny(), "Tiny")
    app = opened(page_of(experiment), view="results")
    app.selectbox(key=f"run-model-{app.selectbox(key='run-lang').value}").set_value(tiny())
    app.number_input(key="run-limit").set_value(1 if experiment == "grammar" else 12)
    press(app, "Run")
    assert jobs.own()[-1].request.model == tiny()
    job = finished()
    assert job.error == ""
    press(checked(app.run()), "Show the result")
    assert address(app)["run"] == job.result.folder.name
    assert any("Tiny" in finding for finding in findings(app))


def test_a_run_can_be_stopped_and_a_failure_is_shown(monkeypatch):
    def endless(request, _data):
        while request.protocol == "default":
            progress.Meter("Working", 1)
        raise ModelError("It broke.")

    monkeypatch.setattr(jobs, "_jobs", [])
    monkeypatch.setattr("layerwise.core.workflows.running.carry_out", endless)
    app = opened("gender", view="results")
    press(app, "Run")
    press(app, "Stop")
    assert finished().result is None
    assert "is stopped" in checked(app.run()).info[-1].value
    app.selectbox(key="run-protocol").set_value("paper").run()
    press(app, "Run")
    finished()
    assert message(checked(app.run()).error[0]) == "The gender run for BERT cased failed. It broke."


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("word_order", {"lang": "he"}),
        ("head_direction", {}),
        ("agreement", {"lens": "fitted", "lang": "ru"}),
        ("agreement", {"view": "trace"}),
        ("gender", {"protocol": "paper"}),
        ("pieces", {}),
        ("tasks", {}),
        ("compare", {"experiment": "word-order"}),
    ],
)
def test_the_command_on_a_page_gives_its_table(no_model, page, query, capsys):
    line = opened(page, **query).code[0].value
    arguments = shlex.split(line.removeprefix(PROGRAM))
    assert (line.startswith("python run.py "), main([*arguments, "--format", "json"])) == (True, 0)
    assert json.loads(capsys.readouterr().out)
    assert all(value in arguments for name, value in query.items() if name != "experiment")


def test_the_lens_switch_changes_the_answer_and_says_what_it_shows(no_model):
    app = opened("agreement", sentence="The key to the cabinets [is|are] on the table.")
    raw = findings(app)
    checked(app.toggle(key="lens").set_value(True).run())
    assert (address(app)["lens"], findings(app) != raw) == ("fitted", True)
    assert "not always what the model uses" in asides(app)
    results = opened("agreement", view="results")
    checked(results.toggle(key="run-is-fitted").set_value(True).run())
    assert address(results)["run"].endswith("_fitted")


def test_a_second_model_of_another_depth_is_drawn_over_the_first(tiny):
    app = opened("agreement", against=tiny())
    assert len(findings(app)) == 2
    assert "Relative depth" in app.get("vega_lite_chart")[0].proto.spec


def test_a_faulty_contrast_can_be_mended_in_its_box(no_model):
    app = opened("agreement", view="trace", contrast="The key [was|were] here.")
    assert "lists other forms" in message(app.error[0])
    checked(app.text_input(key="contrast").set_value("").run())
    assert app.text_input(key="contrast").value.startswith("The key to the cabinet")


def test_the_atlas(no_model):
    for trait, count in (("order freedom", 13), ("head-final share", 13), ("pieces per word", 21)):
        app = opened("atlas", trait=trait)
        assert (charts(app), findings(app)[0].split()[1]) == (2, str(count))
    app = opened("atlas", view="languages", langs="ta|nothing")
    assert (charts(app), len(app.dataframe[0].value)) == (2, 21)


def test_from_pasting_to_deleting(tiny, home, monkeypatch):
    monkeypatch.setattr(jobs, "_jobs", [])
    app = opened("your_data", model=tiny())
    assert findings(app) == ["Read as a table with commas (utf-8): 4 items, grouped by attractor."]
    checked(app.text_area(key="pasted").set_value("We [go|goes].\nWe go.\nHe [is|are].").run())
    assert app.dataframe[0].value["read as"].str.contains("skipped").tolist() == [
        False,
        True,
        False,
    ]
    press(app, "Run as English")
    assert finished().error == ""
    press(checked(app.run()), "Show the result")
    assert "(n = 2)" in findings(app)[0]
    assert app.dataframe[0].value["line"].tolist() == [2]
    assert charts(opened("agreement", view="results", run=address(app)["run"])) == 2
    assert "no finished runs" in press(app, "Delete this run").info[0].value
