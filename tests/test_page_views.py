"""What a page shows, offers for download and opens is the same thing."""

import pytest
from page_helpers import address, charts, checked, findings, message, opened, press

import layerwise as lw
from layerwise.core.base.model_names import BERT, BERT_UNCASED, MBERT
from layerwise.core.text.direction import direction, from_the_left

GULORDAVA = "agreement_en_google-bert--bert-base-cased_{}_gulordava"


@pytest.mark.parametrize("page", ["agreement", "word_order"])
def test_a_second_model_that_fails_leaves_the_firsts_answer(no_model, page):
    app = opened(page, against="./nowhere")
    assert (len(app.error), charts(app), "BERT cased" in findings(app)[0]) == (1, 2, True)
    assert not press(app, "Stop comparing").error


@pytest.mark.parametrize(
    "run", [GULORDAVA.format("paper"), GULORDAVA.format("default") + "_fitted"]
)
def test_a_wrong_item_opens_with_its_runs_margin(corpora, real, run):
    real(BERT)
    app = opened("agreement", view="results", run=run, wrong="1", layer="7", condition="nonce")
    worst = app.dataframe[0].value.iloc[0]
    opened_with = address(press(app, "Open in Try a sentence"))
    options = {name: opened_with[name] for name in ("lens", "protocol", "scoring")}
    answer = lw.agreement(opened_with["sentence"], **options)
    good, bad = answer.table.query("layer == 7")["score"]
    assert (good - bad, findings(app)[0]) == (
        pytest.approx(worst["margin"], abs=2e-3),
        answer.finding,
    )


def test_compare_tells_every_run_apart_and_keeps_the_chosen_one(no_model):
    name = "splits_ru_google-bert--bert-base-multilingual-cased_default"
    app = opened("compare", run=name)
    first, second = app.selectbox(key="run"), app.selectbox(key="against")
    assert len(set(first.options)) == len(lw.stored_runs("splits"))
    assert (first.value, second.value) == (name, "splits_ru_FacebookAI--xlm-roberta-base_default")
    assert app.selectbox(key="run-curve").options[0] == "Share of words · in one piece · PUD"
    assert findings(app)[0].endswith("with p < 0.001.")


def test_compare_prefers_the_same_file_and_says_what_is_shared(tiny, saved, home):
    rows = [f"The {n} keys [are|is] late." for n in range(14)]
    old = lw.run("agreement", model=tiny("albert"), data=saved("\n".join(rows[:10])))
    new, other = (
        lw.run("agreement", model=tiny(x), data=saved("\n".join(rows))) for x in ("bert", "albert")
    )
    assert opened("compare", run=new.name).selectbox(key="against").value == other.name
    said = findings(opened("compare", run=new.name, against=old.name))[0]
    assert said.endswith("only the 10 items that both have, of 14 in A and 10 in B.")


def test_your_data_never_changes_the_experiment_by_itself(no_model):
    app = opened("your_data")
    checked(app.text_area(key="pasted").set_value("We go home.\nThey stay here.").run())
    assert "which Agreement cannot use" in message(app.warning[0])
    assert "Run as English" not in [button.label for button in app.button]
    assert address(press(app, "Use Word order"))["experiment"] == "word-order"
    assert findings(app)[0].endswith("2 items.")


@pytest.mark.parametrize(("model", "kept"), [(MBERT, MBERT), (BERT_UNCASED, None), ("", None)])
def test_another_language_keeps_the_model_or_says_that_it_changed(no_model, model, kept):
    app = opened("your_data", model=model)
    checked(app.selectbox(key="lang").set_value("ru").run())
    assert address(app).get("model") == kept
    assert ["now XLM-R" in message(toast) for toast in app.toast] == ([] if kept else [True])


def test_a_card_opens_the_language_that_it_shows(no_model):
    links = {x.proto.label: x.proto.query_string for x in opened("overview").get("page_link")}
    assert links["**Head direction**"] == "lang=ru"
    assert opened("head_direction").selectbox(key="lang").value == "ru"


def test_a_name_inside_hebrew_still_reads_from_the_left():
    words = "קראתי את New York Times בשנת 2023 .".split()  # noqa: SIM905
    assert [words[at] for at in from_the_left(words)] == [
        ".",
        "2023",
        "בשנת",
        "New",
        "York",
        "Times",
        "את",
        "קראתי",
    ]
    assert direction("The word שלום means peace") == "ltr"


def test_chosen_models_go_along_to_the_pages_that_they_suit(no_model):
    app = opened("surprisal", model="gpt2")
    links = {x.proto.label: x.proto.query_string for x in app.get("page_link")}
    assert (links["Agreement"], links["Tasks"]) == ("model=gpt2", "")


def test_the_menu_goes_back_to_a_page_as_it_was_left(no_model):
    def link(app):
        return {x.proto.label: x.proto.query_string for x in app.get("page_link")}["Agreement"]

    app = opened("agreement", lang="ru", lens="fitted")
    app.switch_page("pages/atlas.py").query_params.clear()
    app.query_params["lang"] = "ru"
    assert link(checked(app.run())) == "lang=ru&lens=fitted"
    app.query_params["lang"] = "he"
    assert link(checked(app.run())) == "lang=he"
