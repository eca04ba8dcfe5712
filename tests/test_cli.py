import io
import json
import os
import subprocess
import sys

import pandas as pd
import pytest

from layerwise.core import agreement
from layerwise.core.base.paths import ROOT
from layerwise.core.cli import main
from layerwise.core.results.table import COLUMNS

KEYS = "The keys to the cabinet [are|is] on the table."


def table(capsys, *arguments):
    assert main([*arguments, "--format", "csv"]) == 0
    return pd.read_csv(
        io.StringIO(capsys.readouterr().out), keep_default_na=False, low_memory=False
    )


def test_order(capsys):
    rows = table(capsys, "order", "The children played in garden the all afternoon.")
    assert list(rows.columns[:4]) == ["sentence", "layer", "p_corrupted", "suspect"]
    assert rows["layer"].tolist() == list(range(13))
    assert (rows["p_corrupted"][4:] > 0.8).all()
    assert set(rows["suspect"][5:]) == {
        "garden the",
        "the all",
    }  # "all the afternoon" is a repair too


def test_agreement(capsys):
    rows = table(
        capsys, "agreement", "Ключи от старого шкафа [оказались|оказался] на столе.", "--lang", "ru"
    )
    assert list(rows.columns[:5]) == ["sentence", "layer", "form", "logprob", "share"]
    assert rows.tail(2).set_index("form")["share"].idxmax() == "оказались"


def test_gender(capsys):
    rows = table(capsys, "gender", "Вчера моя мама ___ новую машину.", "--lang", "ru")
    assert list(rows.columns[:5]) == ["sentence", "layer", "gender", "word", "probability"]
    assert rows.tail(2).set_index("gender")["probability"].idxmax() == "feminine"


def test_head_direction(capsys):
    rows = table(capsys, "head-direction", "Эмма ела яблоки в саду.")
    assert set(rows["text"]) == {"Эмма ела яблоки в саду.", "Эмма яблоки ела в саду."}


def test_json_is_the_apis_table_with_sentences_as_typed(capsys, tiny):
    typed = ["=The  keys [are|sit] late.", "The key [is|are] late."]
    assert main(["agreement", *typed, "--model", tiny(), "--format", "json"]) == 0
    out, err = capsys.readouterr()
    expected = pd.concat(agreement(sentence, model=tiny()).table for sentence in typed)
    assert json.loads(out) == expected.to_dict("records")
    assert err.count("the forms differ in pieces") == 1


def test_csv_holds_no_formula(capsys, tiny):
    rows = table(capsys, "agreement", "=1+1 [are|is]", "--model", tiny())
    assert set(rows["sentence"]) == {"'=1+1 [are|is]"}
    assert (rows["logprob"] < 0).all()


def test_the_plain_table_lines_up(capsys):
    assert main(["agreement", KEYS]) == 0
    header, *lines = capsys.readouterr().out.splitlines()
    assert [line[header.index("form") :].split()[0] for line in lines] == ["are", "is"] * 13


def test_a_run_is_printed_and_then_listed(capsys, tiny, corpora, home):
    ran = table(capsys, "run", "agreement", "--model", tiny(), "--limit", "20")
    assert list(ran.columns[: len(COLUMNS)]) == COLUMNS
    assert table(capsys, "results", "agreement", "--model", tiny()).equals(ran)
    assert {"default", "paper", "published"} == set(table(capsys, "results")["protocol"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["agreement", KEYS, "No forms here."], "[are|is]"),
        (["order", "Two words", "--lang", "english"], '"english"'),
        (["agreement", KEYS, "--model", "./nowhere"], '"./nowhere"'),
        (["agreement", KEYS, "--device", "abacus"], '"abacus"'),
        (["agreement", KEYS, "--format", "xml"], "xml"),
        (["results", "--lang", "xx"], '"xx"'),
        (["rebuild", "nothing"], '"nothing"'),
        (["run"], "experiment"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(capsys, arguments, cause):
    assert main(arguments) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_without_the_hub_examples_work_and_others_say_why(tmp_path, home):
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}

    def ask(sentence):
        command = [sys.executable, "-m", "layerwise.core.cli", "agreement", sentence]
        return subprocess.run(command, cwd=ROOT, env=offline, capture_output=True, text=True)

    assert ask(KEYS).returncode == 0
    failed = ask("Cats [sleep|sleeps].")
    assert (failed.returncode, failed.stderr.count("\n")) == (2, 1)
    assert "could not be downloaded" in failed.stderr
