"""Files as linguists, spreadsheets, R and pandas write them. All sentences are model-written."""

import csv
import io
import json
import zipfile

import pandas as pd
import pytest
import xlsxwriter
from test_userdata import HEADER, cells, workbook, written

from layerwise.core import LayerwiseError, run, to_xlsx
from layerwise.core.base.errors import DataError
from layerwise.core.cli import main
from layerwise.core.data import userdata
from layerwise.core.data.userdata import OtherLanguageError, limits, stimuli, workbooks
from layerwise.core.results.export import to_csv
from layerwise.core.results.table import select
from layerwise.core.workflows.requests import request_for
from layerwise.core.workflows.running import check_data

pytestmark = pytest.mark.usefixtures("home")
ROWS = [["The key is late.", "The key are late.", "a"], ["We are late.", "We is late.", "b"]]
CLEAN = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
GERMAN = "Die Gäste [schlafen|schläft] noch.\nDer Zug [fährt|fahren] heute nicht nach München."


def slots(text):
    return [str(pair.slot) for pair in stimuli.pairs(userdata.read("a.csv", text.encode()), {})]


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        *(("", mark) for mark in ("*", "* ", "??", "?*", "#", "%", "(*)")),
        ("(1) a. ", "(1) b. *"),
        ("(12a) ", "(12b) ??"),
        ("a. ", "b. #"),
        ("3a. ✓", "3b. *"),
        ("1. ", "2. *"),
    ],
)
def test_judgement_marks_and_example_numbers_are_not_scored(good, bad):
    text = written([HEADER, *([good + a, bad + b, kind] for a, b, kind in ROWS)])
    assert cells("a.csv", text) == CLEAN
    assert "2 of 2 rows" in userdata.read("a.csv", text.encode()).notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "We [go|*goes] home.",
        "(4) We [ ??goes | go ] home.",
        "good,bad\nWe go home.,We *goes home.",
        "sentence,good,bad\nWe __ home.,go,*goes",
        "Frame,good,bad\nWe ___ home.,go,goes",
        "sentence,stimulus,good,bad\n7,We {} home.,go,goes",
    ],
)
def test_marks_on_forms_and_frames_by_any_name(text):
    assert slots(text) == ["We [go|goes] home."]


@pytest.mark.parametrize(
    "sentence",
    [
        "3. Mai [ist|sind] heute.",
        "A. Smith [is|are] here.",
        "#1 [is|are] here.",
        "*They* [are|is] *very* late.",
        "So [2*3|5] is 6 * 1.",
        "Is it late [?|!]",
    ],
)
def test_what_only_looks_like_a_mark_stays(sentence):
    assert cells("a.txt", sentence) == [{"sentence": sentence}]


def test_a_frame_beside_whole_sentences_is_a_label():
    assert slots("frame,good,bad\nN ___ here,We go.,We goes.") == ["We [go|goes]."]


@pytest.mark.parametrize("orient", ["columns", "records", "index", "split", "list"])
@pytest.mark.parametrize("name", ["a.json", "pasted.txt"])
def test_json_as_pandas_writes_it(name, orient):
    table = pd.DataFrame(CLEAN)
    listed = json.dumps(table.to_dict("list"))
    text = listed if orient == "list" else table.to_json(orient=orient, indent=1)
    assert cells(name, text) == CLEAN


def test_a_missing_value_in_json_is_an_empty_cell():
    text = '[{"good": "a", "bad": NaN}, {"bad": "b"}]'
    assert cells("a.json", text) == [{"good": "a", "bad": ""}, {"bad": "b"}]


@pytest.mark.parametrize("separator", ["\t", " ", ","])
def test_a_table_as_r_writes_it(separator):
    rows = [HEADER, *([str(number), *row] for number, row in enumerate(ROWS, 1))]
    assert cells("a.txt", written(rows, separator, quoting=csv.QUOTE_ALL)) == CLEAN


def test_prose_that_names_a_column_is_not_a_header():
    lines = ["we like many things", "music, text, and film", "tea, bread, and jam", "and you"]
    assert cells("a.txt", "\n".join(lines)) == [{"sentence": line} for line in lines]
    pasted = "text, word order\nwe go, plain"
    assert cells("a.txt", pasted) == [{"sentence": "we go", "word order": "plain"}]


def test_a_merged_cell_counts_for_each_of_its_rows():
    with xlsxwriter.Workbook(raw := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:D2", "A title")
        for number, row in enumerate([HEADER, *(row[:2] for row in ROWS)], 2):
            sheet.write_row(number, 1, row)
        sheet.merge_range("D4:D5", "both")
    assert cells("a.xlsx", raw.getvalue()) == [row | {"kind": "both"} for row in CLEAN]


def test_a_sheet_is_named_and_can_be_chosen(tiny, tmp_path, capsys):
    file = tmp_path / "a.xlsx"
    file.write_bytes(workbook(about=[["Read me"]], one=[HEADER, ROWS[0]], two=[HEADER, *ROWS]))
    first = run("agreement", model=tiny(), data=file)
    assert first.command.endswith("--sheet one")
    assert first.record.notes[0] == 'Sheets that were not read: "about", "two".'
    second = run("agreement", model=tiny(), data=file, sheet="two")
    assert [len(result.rows) for result in (first, second)] == [1, 2]
    assert main(["run", "agreement", "--data", str(file), "--sheet", "three"]) == 2
    assert 'no sheet "three". Use "about" or "one" or "two"' in capsys.readouterr().err


def test_what_would_take_gigabytes_is_refused_unread(monkeypatch):
    with xlsxwriter.Workbook(raw := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write("XAA900", "x")
    monkeypatch.setattr(workbooks, "cells", None)
    with pytest.raises(DataError, match="column XAA and row 900"):
        userdata.read("a.xlsx", raw.getvalue())
    keys = "\n".join(json.dumps({"sentence": "a", f"k{n}": 1}) for n in range(600))
    with pytest.raises(DataError, match="more than 500 columns"):
        cells("a.jsonl", keys)


def test_a_very_long_line_is_skipped_and_a_long_unit_is_shortened():
    long = "a " * limits.MOST_CHARACTERS
    text = written([["good", "bad", "unit"], [long + "is", long + "are", ""], [*ROWS[0][:2], long]])
    left_out = {}
    (pair,) = stimuli.pairs(userdata.read("a.csv", text.encode()), left_out)
    assert list(left_out.values()) == ["more than 100,000 characters"]
    assert len(pair.unit) < 100
    assert len(cells("a.txt", f"We go.\n{long}")) == 2


@pytest.mark.parametrize(
    ("labels", "groups"),
    [
        ("1 1.0 01 -0.50 -0.5", "1 1 1 -0.5 -0.5"),
        ("Sg SG Sg 3pl 3PL", "Sg Sg Sg 3pl 3pl"),
        ("AB Ab aB ab", "AB Ab aB ab"),
    ],
)
def test_one_label_typed_in_several_ways(labels, groups):
    data = userdata.read("a.csv", "\nx,".join(["sentence,kind", *labels.split()]).encode())
    assert data.frame()["kind"].tolist() == groups.split()
    assert bool(data.notes) == (labels != groups)


def test_a_column_with_too_many_values_gets_a_note():
    text = "\n".join(["sentence,verb", *(f"x,v{n}" for n in range(51))])
    assert 'not grouped by: "verb"' in userdata.read("a.csv", text.encode()).notes[0]


@pytest.mark.parametrize(("other", "units"), [("kind", ["1", "1"]), ("unit", ["a", "b"])])
def test_item_is_the_unit_where_there_is_no_unit(other, units):
    data = userdata.read("a.csv", f"sentence,item,{other}\nx,1,a\ny,1,b".encode())
    assert list(data.units.values()) == units


def test_any_column_name_reaches_the_items(tiny, saved):
    names = ["item", "item_yours", "0", "line", "layer", "scoring", "skipped", "skipped_yours"]
    text = written([["good", "bad", *names], [*ROWS[0][:2], *(f"my {name}" for name in names)]])
    items = run("agreement", model=tiny(), data=saved(text)).by_item
    assert items["layer"].tolist() == [0, 1, 2, 3]
    assert set(items.iloc[0]) >= {f"my {name}" for name in names}
    assert (items["scoring"][0], items["scoring_ours"][0]) == ("my scoring", "form")


@pytest.mark.parametrize(
    ("lang", "encoding", "text"),
    [
        ("ru", "mac-cyrillic", "Кошки спят на крыше.\nЯ читаю новую книгу.\nМама пришла домой."),
        ("ja", "shift_jis", "犬が庭にいます。\n机の上に本があります。"),
        ("de", "mac-roman", "Die Kinder gehen früh in die Schule.\nSie lernen für den Test."),
        ("lt", "cp1257", "Visi vaikai eina į mokyklą.\nJis yra vienas iš geriausių mokinių."),
    ],
)
def test_a_code_page_of_the_chosen_language(lang, encoding, text):
    expected = [{"sentence": line} for line in text.split("\n")]
    assert cells("a.txt", text.encode(encoding), lang) == expected
    with pytest.raises(DataError, match="save it as UTF-8"):
        cells("a.txt", text.encode(encoding), "el")


def test_another_language_is_offered_and_can_be_declined(saved):
    data = userdata.load(saved(GERMAN, "a.txt"))
    with pytest.raises(OtherLanguageError, match=r"Choose German \(de\), or keep English"):
        check_data(request_for("agreement"), data)
    assert check_data(request_for("agreement", lang="de"), data)[1] == []
    for request in (request_for("agreement", keep_lang=True), request_for("agreement", "xlm-r")):
        assert check_data(request, data)[1] == ["It seems to be German, but is run as English."]
    with pytest.raises(LayerwiseError, match="Choose German"):
        run("gender", model="xlm-r", data=saved(GERMAN, "a.txt"))


@pytest.mark.parametrize(
    "text",
    [
        "It [is|are].\nI [am|is].",
        "The wugs [blick|blicks].\nA dax [florps|florp].\nZorks [glorp|glorps].",
        "Maria Gonzalez [sings|sing].\nGiovanni Rossi [dances|dance].",
    ],
)
def test_odd_english_is_english(text):
    assert check_data(request_for("agreement"), userdata.read("a.txt", text.encode()))[1] == []


def test_numbers_stay_numbers_in_csv():
    table = pd.DataFrame({"code": ["-0.5", "+1", "-1+1", "+anim"]})
    assert to_csv(table).split() == ["code", "-0.5", "+1", "'-1+1", "'+anim"]


def test_xlsx_keeps_labels_as_text():
    labels = ["+anim", "=1+1", "{=1+1}", "http://a.test", "<r>a</r>", "01"]
    codes = ["-0.5", "1", "", "2", "3", "4"]
    raw = to_xlsx(pd.DataFrame({"=label": labels, "code": codes, "value": 0.25}))
    found = pd.read_excel(io.BytesIO(raw), engine="calamine", dtype=object)
    assert found["=label"].tolist() == labels
    assert found.iloc[0].tolist() == ["+anim", -0.5, 0.25]
    sheet = zipfile.ZipFile(io.BytesIO(raw)).read("xl/worksheets/sheet1.xml")
    assert (b"</f>" in sheet, b"hyperlink" in sheet) == (False, False)


def test_xlsx_by_command(tiny, saved, capsysbinary):
    file = saved(written([HEADER, [*ROWS[0][:2], "-anim"]]))
    command = ["run", "agreement", "--model", tiny(), "--data", str(file), "--items"]
    assert main([*command, "--format", "xlsx"]) == 0
    items = pd.read_excel(io.BytesIO(capsysbinary.readouterr().out), engine="calamine")
    assert select(items, kind="-anim")["layer"].tolist() == [0, 1, 2, 3]
