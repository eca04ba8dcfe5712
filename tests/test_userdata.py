"""Files as people save them."""

import csv
import io
import json
import tracemalloc
import unicodedata

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from layerwise.core.base.errors import DataError
from layerwise.core.data import userdata
from layerwise.core.data.userdata import reading, stimuli
from layerwise.core.text.words import normalise

HEADER = ["good", "bad", "kind"]
LANGUAGES = {"cp1252": "en", "cp1251": "ru", "cp1255": "he", "cp949": "ko"}
ROWS = {
    "cp1252": [
        ["The king’s sisters, “then”, are in the other garden.", "Or, “then”, is there.", "NA"],
        ['He said "null"; we are going to the station.', 'He said "null"; we goes.', "null"],
    ],
    "cp1251": [
        ["Дети, конечно, читают книгу.", "Дети, конечно, читает книгу.", "глагол"],
        ["Он спит.", "Он спят.", "NA"],
    ],
    "cp1255": [
        ["הילדים, כמובן, הלכו הביתה.", "הילדים, כמובן, הלך הביתה.", "פועל"],
        ["הם היו פה.", "הם היה פה.", "NA"],
    ],
    "cp949": [
        ["할머니께서, 어제, 오셨다.", "할머니께서, 어제, 왔다.", "높임"],
        ["사과를 먹다.", "사과을 먹다.", "NA"],
    ],
}


def written(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **{"lineterminator": "\n", **options}).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    raw = io.BytesIO()
    with xlsxwriter.Workbook(raw) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return raw.getvalue()


def cells(name, content, lang=None):
    data = userdata.read(name, content.encode() if isinstance(content, str) else content, lang)
    return [dict(row.cells) for row in data.rows]


SAVED = {
    "commas": lambda rows, _: written([HEADER, *rows]),
    "semicolons": lambda rows, _: "sep=;\n" + written([HEADER, *rows], ";"),
    "tabs": lambda rows, _: "".join("\t".join(row) + "\n" for row in [HEADER, *rows]),
    "all quoted": lambda rows, _: written([HEADER, *rows], quoting=csv.QUOTE_ALL),
    "byte-order mark": lambda rows, _: written([HEADER, *rows]).encode("utf-8-sig"),
    "Excel's Unicode": lambda rows, _: written([HEADER, *rows], "\t", lineterminator="\r\n").encode(
        "utf-16"
    ),
    "code page": lambda rows, page: written([HEADER, *rows], ";", lineterminator="\r\n").encode(
        page
    ),
    "old Mac": lambda rows, _: written([HEADER, *rows], lineterminator="\r"),
    "decomposed": lambda rows, _: unicodedata.normalize("NFD", written([HEADER, *rows])),
    "capitals": lambda rows, _: written([["GOOD", " Bad ", "Kind"], *rows]),
    "empty rows": lambda rows, _: written([[], HEADER, ["", "", ""], rows[0], [], rows[1], [" "]]),
    "title": lambda rows, _: written(
        [["Sentences"], ["Spring, 2nd try", "", ""], [], HEADER, *rows]
    ),
    "row names": lambda rows, _: written(
        [["", *HEADER, ""], *([n, *r, ""] for n, r in enumerate(rows))]
    ),
    "pasted twice": lambda rows, _: written([HEADER, rows[0], HEADER, rows[1]]),
    "xlsx": lambda rows, _: workbook(notes=[["Read me"]], items=[["A title"], [], HEADER, *rows]),
    "JSONL": lambda rows, _: "\r\n\r\n".join(
        json.dumps(dict(zip(HEADER, r, strict=True))) for r in rows
    ),
}


@pytest.mark.parametrize("page", ROWS)
@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", ["pairs.csv", "pasted.txt"])
def test_every_way_of_saving_reads_the_same(name, way, page):
    expected = [dict(zip(HEADER, row, strict=True)) for row in ROWS[page]]
    assert cells(name, SAVED[way](ROWS[page], page), LANGUAGES[page]) == expected


@given(
    st.lists(
        st.lists(st.text('aжש한 ,;"\t😀\n', min_size=1).filter(normalise), min_size=3, max_size=3),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from(",;"),
)
def test_any_cells_survive_a_csv(rows, separator):
    rows = [[cell.strip() for cell in row] for row in rows]  # "a, b" may well be one cell
    expected = [dict(zip(HEADER, map(normalise, row), strict=True)) for row in rows]
    assert cells("x.csv", written([HEADER, *rows], separator)) == expected


@given(
    st.binary(max_size=60),
    st.sampled_from(["a.csv", "a.txt", "a.conllu", "a.jsonl", "a.bmes"]),
    st.sampled_from([b"", b"good,bad\n", b"PK\x03\x04", b'{"']),
)
def test_any_bytes_are_read_or_refused(raw, name, opening):
    try:
        assert userdata.read(name, opening + raw).rows
    except DataError as error:
        assert name in str(error)  # noqa: PT017


SENTENCES = ['"Hello," she said.', "Text, she said, is hard.", "NA", "We left; they stayed."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.txt", "\n\n".join(SENTENCES)),
        ("s.txt", "\n".join(["Sentence", *SENTENCES])),
        ("s.csv", "\n".join(["sentence", *SENTENCES])),
        ("s.csv", written([[s] for s in ["sentence", *SENTENCES]])),
        ("s.csv", written([[s] for s in SENTENCES])),
        ("s.xlsx", workbook(only=[[s] for s in SENTENCES])),
    ],
)
def test_plain_sentences_keep_their_commas_and_quotes(name, content):
    assert cells(name, content) == [{"sentence": sentence} for sentence in SENTENCES]


def test_blimp_is_grouped_by_its_paradigm():
    row = {
        "sentence_good": "A.",
        "sentence_bad": "B.",
        "UID": "x",
        "pairID": "0",
        "one_prefix_prefix": "A",
    }
    assert cells("blimp.jsonl", json.dumps(row)) == [{"good": "A.", "bad": "B.", "uid": "x"}]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "good,bad\nA b.,A c.\nWell, we go.,Well, we goes.", "Line 3 .* more cells"),
        ("a.csv", 'good,bad\n\n"A b.,A c.\nD e.,D f.', "Line 3 .* quotes"),
        ("a.csv", "good,Good,bad\na,b,c", 'two columns that mean "good"'),
        ("a.csv", "A b.,A c.\ngood,bad\nD e.,D f.", "Line 1 .* header comes after it, on line 2"),
        ("a.txt", "We left.\nText\nThey stayed.", "Line 1 .* looks like data"),
        ("a.csv", "sentence\nДети читают.\ncaf".encode() + b"\xe9", "line 3 has the byte 0xe9"),
        ("a.csv", "good,bad\n", "no rows"),
        ("a.txt", "", "no rows"),
        ("a.jsonl", '{"good": "a", "bad": "b"}\n{"good": ', "Line 2 .* not a JSON object"),
        ("a.conllu", "# text = A\n1\tA\ta\tX\n", "Line 2 .* 4 columns"),
        ("a.conllu", "\n1\tA\ta\tX\t_\t_\t7\tdep\t_\t_\n", "line 2 .* head 7"),
        ("a.bmes", "A O\nB\n", "Line 2"),
        ("a.csv", "good,bad,note\nWe go.,We goes.,\nNo, we go.,We goes.", 'Line 3 .*"No, we go."'),
        ("a.csv", "good,bad,note\nwe go,well, we goes", "Line 2 .* two cells"),
        ("a.txt", "good, bad, note\nNo, we go., We goes.", "Line 2 .* two cells"),
        ("a.csv", "sentence,kind\nNo, we go.", "Line 2 .* two cells"),
        ("a.csv", "good,bad\nWe go.,*We goes.\n*I is.,I am.", r"Line 3 .* \* in the column good"),
        ("a.csv", "frame,good,bad\nWe XXX home.,go,goes", "column frame has no blank"),
        ("a.json", '[{"good": "a", "bad": "b"},\n{"good"}]', "Line 2 .* not valid JSON"),
        ("a.json", '[{"good": ["a"], "bad": ["b"]}]', "Row 1 .* not one item"),
        ("a.xlsx", workbook(a=[HEADER, "abc"])[:300], "does not open"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_what_is_ambiguous_names_the_cause_and_the_line(name, content, cause):
    with pytest.raises(DataError, match=cause):
        cells(name, content)


def test_pairs_in_any_notation():
    def read(*rows):
        left_out = {}
        data = userdata.read("a.csv", written([["sentence", "good", "bad"], *rows]).encode())
        slots = [str(pair.slot) for pair in stimuli.pairs(data, left_out)]
        return slots, list(left_out.values()), next(iter(data.sentences().values()))

    assert read(
        ["", "We go.", "We goes."],
        ["", "We go home.", "We home go."],
        ["We [go|goes].", "", ""],
        ["", "We go.", ""],
    ) == (["We [go|goes].", "None", "We [go|goes]."], ["an empty cell"], "We go.")
    assert read(["We ___.", "go", "goes"], ["We.", "go", "goes"]) == (
        ["We [go|goes]."],
        ["it has no place to fill, and needs exactly one"],
        "We go.",
    )


@pytest.mark.parametrize("column", ["grammatical", "plural?", "text"])
def test_other_columns_are_labels_whatever_they_are_called(column):
    assert cells("a.csv", f"sentence,{column}\nWe go.,1") == [{"sentence": "We go.", column: "1"}]


def test_speech_that_spans_lines_stays_in_its_rows():
    lines = ['"I am tired, she said.', "The dog barks.", 'We should go."']
    assert cells("a.txt", "\n".join(["sentence", *lines])) == [{"sentence": x} for x in lines]


def test_past_a_limit_nothing_is_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "delimited", None)
    monkeypatch.setattr(reading.entities, "read", None)
    with pytest.raises(DataError, match="more than 250,000 rows"):
        userdata.read("a.bio", b"We O\n\n" * 260_000)
    with pytest.raises(DataError, match="more than 250,000 rows"):
        userdata.read("a.txt", b"We go.\n" * 260_000)
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(2**31)
    tracemalloc.start()
    with pytest.raises(DataError, match=r"2,048 MB.*limit is 100"):
        userdata.load(tmp_path / "huge.txt")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20


def test_a_group_typed_in_another_case_is_the_same_group():
    rows = "sentence,kind\na,plural\nb,Plural\nc,plural\nd,A\ne,a"
    data = userdata.read("a.csv", rows.encode())
    assert data.frame()["kind"].tolist() == ["plural"] * 3 + ["A", "a"]
    assert data.labels(1) == {"kind": "plural"}


def test_carriage_returns_alone_still_part_sentences():
    assert len(cells("a.bmes", "We O\rgo O\r\rAnn S-PER\r")) == 2


@pytest.mark.parametrize(
    "text",
    [
        "-DOCSTART- -X- -X- O\n\nAnn NNP B-NP B-PER\nLee NNP I-NP I-PER\nsang VBD B-VP O\n. . O "
        "O\n",
        "Ann\tNNP\tB-PER\nLee\tNNP\tI-PER\nsang\tVBD\tO\n.\t.\tO\n",
    ],
)
def test_an_entity_file_may_have_columns_between_word_and_label(text):
    wanted = [("Ann", "B-PER"), ("Lee", "I-PER"), ("sang", "O"), (".", "O")]
    assert userdata.read("train.txt", text.encode()).entities == [wanted]


def test_an_entity_files_word_may_hold_a_space_but_not_be_a_number_in_every_line():
    assert userdata.read("a.bio", b"in O\nNew York B-LOC\n").entities[0][1] == ("New York", "B-LOC")
    with pytest.raises(DataError, match=r"first column .* holds numbers"):
        userdata.read("a.bio", b"1\tAngela\tB-PER\tO\n2\tkam\tO\tO\n")
