import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layerwise.core.base.errors import DataError
from layerwise.core.text.predictions import parse

BITS = {("1", "a"): 5.0, ("1", "b"): 3.0, ("2", "a"): 1.0, ("*", "b-c"): 10.0}


def margin(formula):
    prediction = parse(formula)
    return prediction.margin(np.array([[BITS[place]] for place in prediction.places])).item()


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(1;%a%) > (1;%b%)", 2),
        ("(1;%a%)<(1;%b%)", -2),
        ("[ (1;%a%) + (2;%a%) ] < (*;%b-c%)", 4),
        ("(1;%a%) - (1;%b%) - (2;%a%) > 0.25", 0.75),
        ("(1;%a%) - [(1;%b%) - (2;%a%)] > -1", 4),
        ("[(1;%a%) > (1;%b%)] & [(2;%a%) > (1;%b%)]", -2),
        ("((1;%a%) > (1;%b%)) | ((2;%a%) > (1;%b%))", 2),
        ("(1;%a%) > (1;%b%) & (1;%a%) > (2;%a%)", 2),
        ("(1;%a%) = (1;%b%) + 2", 0.001),
    ],
)
def test_a_margin_worked_out_on_paper(formula, expected):
    assert margin(formula) == pytest.approx(expected)


@pytest.mark.parametrize(
    "formula",
    [
        "",
        "1 > 0",
        "(1;%a%)",
        "(1;%a%) > ",
        "(1;%a%) > (1;%b%) > 0",
        "(1;%a%) > print(1)",
        "(1;%a%)(2) > 0",
        "(1;%a%) > p7",
        "(1;%a%) > 9**9**9",
        "(1;%a%) > " + "9" * 400,
        "[" * 400 + "(1;%a%) > 0" + "]" * 400,
    ],
    ids=lambda formula: formula[:30],
)
def test_anything_else_is_refused(formula):
    with pytest.raises(DataError, match="cannot be read"):
        parse(formula)


@given(st.lists(st.sampled_from(["(1;%a%)", "(1;%b%)", "2", ".", *"+-<>=&|[]() "]), max_size=9))
def test_any_string_of_signs_gives_a_margin_or_a_message(parts):
    try:
        found = margin("".join(parts))
    except DataError as error:
        found = len(str(error))
    assert np.isfinite(found)


def test_chance_falls_with_each_part():
    one, other = "[(1;%a%) > (1;%b%)]", "[(2;%a%) > (2;%b%)]"
    greatest_of_three = f"{one} & [(1;%a%) > (1;%c%)]"
    chances = [parse(x).chance for x in (one, f"{one} & {other}", greatest_of_three)]
    assert chances == [0.5, 0.25, 0.33]


def test_the_contrast_names_the_expected_condition_first():
    assert parse("[(1;%odd%) > (1;%fine%)] & [(2;%x%) > 0]").contrast == ("fine", "odd")
    assert parse("(1;%fine%) + (2;%fine%) < (1;%odd%)").contrast == ("fine", "odd")
