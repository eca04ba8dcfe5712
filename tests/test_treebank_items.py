"""An agreement item's two forms differ in number, and in nothing else."""

import pymorphy3
import pytest

from layerwise.core import languages
from layerwise.core.data.corpora import minimal_pairs


def forms_in(lang):
    pairs = minimal_pairs.read("ud", languages.get(lang))
    return {tuple(form.lower() for form in pair.slot.forms) for pair in pairs}


def test_two_tenses_that_the_treebank_marks_alike_stay_apart(corpora):
    found = {pair for pair in forms_in("es") if pair[0] in ("ha", "han", "había", "habían")}
    assert found == {("ha", "han"), ("han", "ha"), ("había", "habían"), ("habían", "había")}


@pytest.mark.parametrize(
    ("lang", "kept", "slips"),
    [
        ("es", "es|son", "consideran|es pudieran|fuera"),  # a wrong lemma
        ("de", "ist|sind", "schienen|scheint"),  # a wrong tense
        ("fr", "a|ont", "peux|peuvent allemand|allemandes"),  # a wrong person, and gender
        ("cs", "je|jsou", "stal|stáli"),  # two verbs under one lemma
        ("hi", "था|थे", "रही|रहे देगी|देंगे चाहती|चाहते हैं|हूं"),  # a gender left out
    ],
)
def test_a_slip_in_the_treebank_gives_no_item(corpora, lang, kept, slips):
    found = {"|".join(pair) for pair in forms_in(lang)}
    assert kept in found
    assert found.isdisjoint(slips.split())


def test_russian_items_match_an_analyser_that_never_saw_the_treebank(corpora):
    analyser = pymorphy3.MorphAnalyzer()

    def cells(word):
        parses = analyser.parse(word)
        return {
            ((p.normal_form, p.tag.POS, p.tag.tense, p.tag.person, p.tag.case), p.tag.number)
            for p in parses
        }

    found = forms_in("ru")
    assert len(found) > 80
    for right, wrong in found:
        turned = {(cell, "plur" if number == "sing" else "sing") for cell, number in cells(right)}
        assert turned & cells(wrong), (right, wrong)
