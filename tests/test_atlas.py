import numpy as np
import pandas as pd
import pytest

from layerwise.core import languages
from layerwise.core.data.corpora.sentences import pud_pattern
from layerwise.core.data.treebanks import order, trees
from layerwise.core.experiments.word_order import atlas

# Counted by a separate script. It leaves out passive subjects, which moves three of them a little.
BITS = {"en": 0, "fr": 0, "id": 0, "ko": 0.06, "tr": 0.07, "ar": 0.86, "cs": 1.09, "de": 1.62}
NEARLY = {"hi": 0.25, "ru": 0.35, "fi": 0.41}


def clause(parts, object_pos="NOUN"):
    """A tree of three words, in an order such as "SVO"."""
    verb = parts.index("V") + 1
    columns = {
        "S": ("NOUN", verb, "nsubj"),
        "V": ("VERB", 0, "root"),
        "O": (object_pos, verb, "obj"),
    }
    rows = [
        "{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_".format(number, part, *columns[part])
        for number, part in enumerate(parts, 1)
    ]
    return next(trees.parse(rows, ""))


def in_pud(lang):
    return order.traits(trees.read(pud_pattern(languages.get(lang))))


def test_traits_by_hand():
    parsed = [clause(parts) for parts in ("SVO", "SVO", "SOV", "OVS")]
    assert order.traits(parsed) == {order.FREEDOM: 1.5, "head-final share": 0.625}


def test_a_pronouns_place_is_no_freedom():
    assert order.clause_orders([clause("SVO"), clause("SOV", "PRON")]) == {"SVO": 1}


def test_a_treebank_without_a_whole_clause_has_no_freedom():
    assert order.traits([clause("SV")]) == {"head-final share": 1}


def test_the_atlas_has_puds_freedom(corpora):
    shipped = atlas.table().set_index("lang")["order freedom"].dropna().to_dict()
    assert shipped == {lang: in_pud(lang)[order.FREEDOM] for lang in shipped}
    assert {lang: shipped[lang] for lang in BITS} == pytest.approx(BITS, abs=0.005)
    assert {lang: shipped[lang] for lang in NEARLY} == pytest.approx(NEARLY, abs=0.05)


def test_pud_shows_the_textbook_head_directions(corpora):
    textbook = ["ar", "en", "fi", "ko"]
    assert sorted(textbook, key=lambda lang: in_pud(lang)["head-final share"]) == textbook


def test_the_languages_without_a_value_are_named():
    table = pd.DataFrame(
        {
            "language": ["Easy", "Middling", "Hard", "Worst"],
            "accuracy": [0.9, 0.8, 0.7, 0.6],
            "gaps": [np.nan, 1, np.nan, np.nan],
            "one gap": [np.nan, 1, 1, 1],
            "full": [1, 1, 1, 1],
        }
    )
    assert "Easy, Hard, Worst. They include the 2 in" in atlas.without_value(table, "gaps")
    assert atlas.without_value(table, "one gap").endswith("no value: Easy.")
    assert atlas.without_value(table, "full") == ""
