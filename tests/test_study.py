"""From a sheet to a figure: surprisal by word and region, the figures, and the pages."""

import io
from xml.etree import ElementTree

import pandas as pd
import pypdf
import pytest
from page_helpers import asides, charts, checked, findings, finished, opened, press

import layerwise as lw
from layerwise.core.base.model_names import GPT2
from layerwise.core.base.paths import ROOT
from layerwise.core.cli import main
from layerwise.core.serving import jobs

pytestmark = pytest.mark.usefixtures("home")
FILE = ROOT / "docs/attraction.csv"
SHEET = pd.read_csv(FILE)[:24]


@pytest.fixture
def runs(tiny):
    return [lw.run("surprisal", data=SHEET, model=tiny(kind)) for kind in ("bert", "gpt2")]


def test_each_word_has_the_typed_sentences_surprisal_and_the_users_columns(runs):
    for run in runs:
        words = run.by_item.query("line == line.min()")
        typed = lw.surprisal(words["sentence"].iloc[0], model=run.request.model).table
        both = words.merge(typed, on=["layer", "position", "word"])
        assert len(both) == len(words) == len(typed)
        assert both["value"].tolist() == pytest.approx(both["surprisal"].tolist(), abs=1e-3)
        assert set(words["attractor"]) == {"singular"}
        regions = dict(zip(words["word"], words["region"], strict=True))
        assert [regions[x] for x in ("bottle", "was", "printed", "in", "very")] == [
            "before 1", "critical", "spillover 1", "spillover 2", ""
        ]  # fmt: skip


def test_a_region_is_the_sum_of_its_words(tiny):
    sheet = SHEET.assign(sentence=SHEET["sentence"].str.replace(r"} (\w+)", r" \1}", regex=True))
    run = lw.run("surprisal", data=sheet, model=tiny("gpt2"))
    words = run.by_item.query("region == 'critical' and layer == 3")
    assert len(words) == 2 * len(sheet)
    expected = words.groupby("verb")["value"].sum() / (len(sheet) / 2)
    found = run.breakdown("verb").query("layer == 3").set_index("verb")["value"]
    assert dict(found) == pytest.approx(dict(expected), abs=1e-3)


def test_a_row_for_each_word_keeps_its_reading_time(tiny):
    words = ["The", "key", "is", "late,", "he", "said."]
    sheet = pd.DataFrame({"story": 1, "zone": range(1, 7), "word": words, "rt": range(300, 306)})
    found = lw.run("surprisal", data=sheet, model=tiny("gpt2")).by_item.query("layer == 0")
    assert found["word"].tolist() == ["The", "key", "is", "late", ",", "he", "said", "."]
    assert found["rt"].astype(int).tolist() == [300, 301, 302, 303, 303, 304, 305, 305]
    assert found["word_number"].tolist() == [1, 2, 3, 4, 4, 5, 6, 6]


@pytest.mark.parametrize("kind", ["bert", "gpt2"])
def test_running_text_past_the_window_loses_no_word(tiny, kind):
    text = " ".join(["The key is on the table and he said that she was late"] * 30)
    found = lw.run("surprisal", data=[text], model=tiny(kind)).by_item.query("layer == 3")
    assert found["word"].tolist() == text.split()
    assert found["value"].notna().all()
    if kind == "gpt2":  # which sees nothing of what comes later
        typed = lw.surprisal(" ".join(text.split()[:13]), model=tiny(kind)).table.query(
            "layer == 3"
        )
        assert found["value"][:13].tolist() == pytest.approx(typed["surprisal"].tolist(), abs=1e-3)


def test_rows_can_be_read_as_one_text(tiny):
    rows = ["The key is late.", "He said that."]
    whole, joined, apart = (
        lw.run("surprisal", data=data, model=tiny("gpt2"), context=context)
        .by_item.query("layer == 3")["value"]
        .tolist()
        for data, context in (([" ".join(rows)], False), (rows, True), (rows, False))
    )
    assert joined == pytest.approx(whole, abs=1e-3)
    assert apart != pytest.approx(whole, abs=1e-3)


@pytest.mark.parametrize("kind", ["effects", "means", "regions"])
def test_a_figure_is_one_page_of_lines_and_letters(runs, tmp_path, capsys, kind):
    names = [run.name for run in runs]
    for ending in ("pdf", "svg"):
        assert main(["figure", *names, "--kind", kind, "--output", f"{tmp_path}/a.{ending}"]) == 0
    assert "Holm" in capsys.readouterr().out
    (page,) = pypdf.PdfReader(tmp_path / "a.pdf").pages
    assert not page.images
    assert 14 < page.mediabox.width / 72 * 2.54 <= 18
    for text in (
        page.extract_text(),
        "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext()),
    ):
        assert "attractor" in text
        assert text.count("(bits)") == len(runs)


def test_the_effects_command_prints_the_apis_table(runs, capsys):
    assert main(["effects", runs[0].name[-8:], "--by", "verb", "--format", "csv"]) == 0
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert printed["value"].tolist() == pytest.approx(runs[0].effects("verb")["value"].tolist())


def test_a_label_is_only_text_in_a_figure(tiny):
    sheet = SHEET.replace({"plural": "<b>&'+x"})
    svg = lw.study(lw.run("surprisal", data=sheet, model=tiny("gpt2"))).means().svg()
    assert "<b>&'+x" in "".join(ElementTree.fromstring(svg).itertext())


def test_gpt2_shows_attraction_where_accuracy_cannot(real):
    study = lw.study(lw.run("surprisal", data=FILE, model=real(GPT2)))
    interaction = study.table.query("term == 'verb:attractor' and layer == 12").iloc[0]
    assert interaction["high"] < 0
    assert f"{interaction['value']:.2f}".replace("-", "−") in (ROOT / "docs/study.md").read_text(
        "utf-8"
    )
    assert "Layer 0 lies far outside" in study.means().caption


def test_accuracy_at_its_ceiling_points_to_the_margin(real):
    run = lw.run("agreement", data=SHEET, model=real("google-bert/bert-base-cased"))
    assert "ceiling" in " ".join(run.view("attractor").notes)
    app = opened("your_data", view="runs", run=run.name)
    assert any("Margin" in finding for finding in findings(app))
    assert "ceiling" in asides(app) + " ".join(
        x.value for x in (*app.caption, *app.warning, *app.info)
    )


def test_the_page_takes_a_sheet_from_its_pickers_to_effects(tiny, monkeypatch):
    monkeypatch.setattr(jobs, "_jobs", [])
    sheet = SHEET.rename(columns={"sentence": "phrase", "item": "quartet"})
    app = opened("your_data", model=tiny("gpt2"), experiment="surprisal")
    checked(app.text_area(key="pasted").set_value(sheet.to_csv(index=False)).run())
    assert app.multiselect(key="column-Sentence").value == ["phrase"]
    checked(app.selectbox(key="column-Item").set_value("quartet").run())
    press(app, "Run as English")
    run = finished().result
    assert set(run.effects()["n"]) == {6}
    for figure in ("effects", "means", "regions"):
        app = opened("your_data", view="runs", run=run.name, figure=figure)
        assert charts(app) == 2
        assert not app.error
        assert any("Holm" in block.value for block in app.code)
