"""An experiment that is defined in this one file is known everywhere."""

import ast
import html
import json

import numpy as np
import pytest
from page_helpers import charts, checked, findings, finished, opened, press

import layerwise as lw
from layerwise.core.base.paths import ROOT
from layerwise.core.cli import main
from layerwise.core.results import declaration
from layerwise.core.results.declaration import Experiment, Inputs, Metric, Option, declare
from layerwise.core.results.measurement import Measurement
from layerwise.core.results.table import Scores
from layerwise.core.serving import jobs

LETTER = Option("letter", "Letter", "the one to look for.", {"e": "With e", "k": "With k"}, "e")
TEXT = "sentence,size\n" + "\n".join(
    f"{'The keys' if n % 4 else 'The end'} {n}.,{'ab'[n % 2]}" for n in range(40)
)


def measure(request, _setup, data):
    sentences, letter = data.sentences(), LETTER.of(request)
    # Only the later layers are given the letter.
    found = np.array([[0, letter in text, letter in text] for text in sentences.values()], float)
    ids, ends = list(sentences), ["yes" if "end" in text else "no" for text in sentences.values()]
    scores = Scores(data.dataset, "", "", "has_letter", ids, ids, found, groups={"end": ends})
    return Measurement([scores], [scores])


@pytest.fixture(autouse=True)
def toy(monkeypatch, home):
    monkeypatch.setattr(declaration, "_declared", dict(declaration._declared))
    monkeypatch.setattr(jobs, "_jobs", [])
    metrics = {"has_letter": Metric("Sentences with the letter", chance=0.25)}
    inputs = Inputs("plain sentences", also=["sentences"])
    declare(Experiment("toy", "Letters", "It *looks* for one.", measure, metrics, inputs, [LETTER]))


def test_the_command_line_runs_it_with_its_option(tiny, saved, capsys):
    words = ["run", "toy", "--model", tiny(), "--data", str(saved(TEXT)), "--format", "json"]
    assert main([*words, "--letter", "k", "--by", "end", "size"]) == 0
    rows = [row for row in json.loads(capsys.readouterr().out) if row["layer"] == 2]
    cells = {(row["end"], row["size"]): (row["value"], row["n"]) for row in rows}
    assert cells == {("no", "a"): (1, 10), ("no", "b"): (1, 20), ("yes", "a"): (0, 10)}
    assert lw.stored_runs("toy")[0].command.endswith("--letter k --data mine.csv")
    assert main([*words, "--letter", "z"]) == main(["run", "gender", "--letter", "k"]) == 2
    assert "--letter is an option of toy" in capsys.readouterr().err


def test_your_data_offers_it_and_shows_its_run(tiny):
    app = opened("your_data", model=tiny())
    checked(app.text_area(key="pasted").set_value(TEXT).run())
    press(app, "Use Letters")
    checked(app.selectbox(key="letter").set_value("k").run())
    press(app, "Run as English")
    assert finished().error == ""
    press(checked(app.run()), "Show the result")
    assert "50.0% (" in findings(app)[0]
    assert charts(app) == 2  # its curves, and their effects


def test_compare_and_a_report_know_it(tiny, saved):
    usual, other = (lw.run("toy", model=tiny(), data=saved(TEXT), letter=x) for x in "ek")
    app = opened("compare", experiment="toy", run=usual.name, against=other.name)
    assert findings(app)[0].startswith(
        "A is clearly ahead at layers 1 to 2. At the last layer A minus B is +25.0%"
    )
    page = html.unescape(lw.report(other))
    for wanted in (
        "Letters · mine.csv",
        "With k",
        "Sentences with the letter",
        "<em>looks</em>",
        other.finding,
    ):
        assert wanted in page


def test_nothing_generic_names_an_experiment():
    names = set(declaration.experiments()) - {"toy"}
    folders = ("base", "figures", "results", "serving", "workflows", "cli", "data/userdata")
    files = [file for folder in folders for file in (ROOT / "core" / folder).rglob("*.py")]
    files += [ROOT / "pages/your_data.py", ROOT / "pages/compare.py"]
    named = [
        (file.name, node.value)
        for file in files
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and node.value in names
    ]
    assert (len(files) > 40, named) == (True, [])
