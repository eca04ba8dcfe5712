import pytest
import treebank

from layerwise.core import languages
from layerwise.core.data.corpora import minimal_pairs
from layerwise.core.data.corpora.sentences import pud_pattern
from layerwise.core.data.treebanks import items, lexicon, trees
from layerwise.core.experiments.shared import lexicons
from layerwise.core.languages import Morphology

TREES = list(trees.parse(treebank.conllu().split("\n"), "made-up"))
MADE_UP = languages.get("eo")


def test_a_token_of_several_words_is_one_word_of_the_text():
    rows = [
        "1-2 du _ _ _ _ _ _ _ _",
        "1 de de ADP _ _ 3 case _ _",
        "2 le le DET _ _ 3 det _ _",
        "3 pain pain NOUN _ _ 0 root _ SpaceAfter=No",
        "3.1 x x X _ _ _ _ _ _",
        "4 . . PUNCT _ _ 3 punct _ _",
    ]
    (tree,) = trees.parse([row.replace(" ", "\t") for row in rows], "")
    assert tree.text == "du pain."
    assert [tree.surface(node) for node in tree.nodes] == ["du", "du", "pain", "."]


def test_the_agreement_test_has_each_verb_against_its_opposite():
    built = minimal_pairs.from_trees(TREES, MADE_UP, "", "number")
    pairs = {str(pair.slot): pair.groups for pair in built}
    assert len(pairs) == len(TREES)
    assert pairs["Miras to kat [rune|runa] table"] == {
        "feature": "number",
        "distance": "3",
        "target": "verb",
        "construction": "subject and verb",
        "attractor": "yes",
        "number": "plural",
    }
    assert pairs["Kat to mira [sito|siti] table"]["attractor"] == "no"


def test_a_construction_that_does_not_agree_gives_no_item():
    lines = treebank.conllu().replace("Plur\t0", "Sing\t0").split("\n")
    with pytest.raises(Exception, match=r"no item for the feature .number"):
        minimal_pairs.from_trees(list(trees.parse(lines, "")), MADE_UP, "It", "number")


def test_the_lexicon_pairs_genders_and_leaves_out_what_is_both():
    words = Morphology(lexicon=lexicon.build(TREES))
    assert words.gendered("Runa") == ("feminine", "verb", ("Runo",))
    assert (words.opposite_number("kats"), words.gendered("kat")) == ("kat", None)
    merged = lexicon.build(
        list(trees.parse(treebank.conllu().replace("runa", "runo").split("\n"), ""))
    )
    assert Morphology(lexicon=merged).gendered("runo") is None


@pytest.mark.parametrize(
    ("lang", "masculine", "feminine"),
    [("he", "אמר", "אמרה"), ("de", "er", "sie"), ("hi", "था", "थी")],
)
def test_real_treebanks_give_a_lexicon(corpora, lang, masculine, feminine):
    words = lexicons.morphology(languages.get(lang))
    assert (words.gendered(masculine).gender, words.gendered(feminine).gender) == (
        "masculine",
        "feminine",
    )
    assert words.gendered(masculine).counterparts == (feminine,)


@pytest.mark.parametrize(
    ("lang", "words"), [("de", "gute deutschen nationaler historischer"), ("cs", "dobré")]
)
def test_an_ending_of_both_genders_gives_a_word_neither(corpora, lang, words):
    assert not any(map(lexicons.morphology(languages.get(lang)).gendered, words.split()))


def test_a_counterpart_keeps_its_number(corpora):
    words = lexicons.morphology(languages.get("cs"))
    assert [words.gendered(word).counterparts for word in ("byl", "byli")] == [("byla",), ("byly",)]


def test_a_wrong_form_is_wrong_in_number_alone(corpora):
    pairs = minimal_pairs.read("ud", languages.get("hi"), feature="number")
    hindi = {pair.slot.forms for pair in pairs}
    assert {wrong for right, wrong in hindi if right == "थी"} == {"थीं"}
    french = " ".join(pair.bad for pair in minimal_pairs.read("ud", languages.get("fr")))
    assert " sont " in french
    assert not any(x in french for x in ("'sont", "’sont", " se est", " ne est"))


def test_the_built_in_test_is_offered_just_where_it_has_items(corpora):
    for language in languages.known().values():
        if parsed := trees.read(pud_pattern(language)):
            count = len(items.build(parsed, language.agreement))
            assert (count >= 30) == ("ud" in minimal_pairs.available(language)), language.name


def test_english_plurals_need_no_number_feature(corpora):
    forms = {pair.slot.forms for pair in minimal_pairs.read("ud", languages.get("en"))}
    assert forms >= {("are", "is"), ("is", "are"), ("were", "was"), ("has", "have")}
