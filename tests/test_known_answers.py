"""Each instrument on everyday sentences, held to the rates that docs/known-answers.md gives."""

import re

import pytest
from known_answers import forms, other_instruments
from known_answers.cases import cases

from layerwise.core import languages
from layerwise.core.base.paths import ROOT
from layerwise.core.engine import checkpoints, setup
from layerwise.core.experiments.shared.listed_genders import takes_a_blank

# By their heading in the docs: the file, what judges it, and the most that may be wrong in all.
SUITES = {
    "Agreement": ("agreement.tsv", forms.agreement_verdicts, 0.08),
    "Gender blank": ("gender-blank.tsv", forms.gender_blank_verdicts, 0.03),
    "Listed genders": ("gender-listed.tsv", forms.gender_listed_verdicts, 0.05),
    "Contrast": ("trace.tsv", forms.trace_verdicts, 0.06),
    "Word order": ("order.tsv", other_instruments.order_verdicts, 0.1),
    "Head direction": ("head-direction.tsv", other_instruments.head_direction_verdicts, 0.05),
    "Tasks": ("analyse.tsv", other_instruments.analyse_verdicts, 0.15),
    "Syntax": ("parse.tsv", other_instruments.parse_verdicts, 0.25),
}


BY_MODEL = {
    "Least expected": other_instruments.least_expected_verdicts,
    "Largest difference": other_instruments.difference_verdicts,
    **{suite: judge for suite, (_, judge, _) in SUITES.items()},
}


def cells(number):
    """Of one of the page's tables, by column and row: the counts of right, wrong and no verdict."""
    page = (ROOT / "docs/known-answers.md").read_text(encoding="utf-8")
    table = re.findall(r"(?m)(?:^\|.*\n)+", page)[number]
    header, _, *rows = (line.strip("| ").split(" | ") for line in table.splitlines())
    return {
        (suite, name): tuple(map(int, cell.split(" / ")))
        for name, *row in rows
        for suite, cell in zip(header[1:], row, strict=True)
        if cell != "–"
    }


def documented():
    codes = {language.name: code for code, language in languages.every().items()}
    return {(suite, codes[name]): counts for (suite, name), counts in cells(0).items()}


def covered(suite):
    return {row.get("lang", "he") for row in cases(SUITES[suite][0])}


@pytest.mark.parametrize(("suite", "lang"), documented())
def test_the_verdicts_are_as_documented(real, corpora, suite, lang):
    real(languages.get(lang).model)
    verdicts = SUITES[suite][1](lang)
    counts = tuple(map(verdicts.count, ("right", "wrong", "none")))
    assert counts == documented()[suite, lang]


@pytest.mark.parametrize(("suite", "name"), cells(1))
def test_each_models_english_verdicts_are_as_documented(real, monkeypatch, suite, name):
    model = real(checkpoints.canonical(name))
    monkeypatch.setattr(setup, "default_model", lambda _: model)
    verdicts = BY_MODEL[suite]("en")
    assert tuple(map(verdicts.count, ("right", "wrong", "none"))) == cells(1)[suite, name]


@pytest.mark.parametrize("suite", SUITES)
def test_wrong_verdicts_are_rare(suite):
    counts = {lang: found for (name, lang), found in documented().items() if name == suite}
    assert set(counts) == covered(suite)
    wrong, total = (sum(map(part, counts.values())) for part in (lambda found: found[1], sum))
    assert wrong <= SUITES[suite][2] * total


def test_a_gender_blank_is_offered_only_where_it_passes(home):
    for code, language in languages.known().items():
        if takes_a_blank(language):
            _, wrong, none = documented()["Gender blank", code]
            assert (wrong <= 1, none <= 4) == (True, True), code


@pytest.mark.parametrize(
    ("instrument", "suite"),
    [
        ("agreement", "Agreement"),
        ("gender", "Listed genders"),
        ("order", "Word order"),
        ("head-direction", "Head direction"),
        ("tasks", "Tasks"),
    ],
)
def test_each_language_that_a_page_opens_in_has_known_answers(instrument, suite):
    offered = {code for code, known in languages.known().items() if instrument in known.examples}
    assert offered <= covered(suite)
