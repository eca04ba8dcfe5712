"""An agreement item's two forms differ in one feature, and the second is wrong."""

from functools import cache
from itertools import product
from pathlib import Path

import pymorphy3
import pytest
import treebank
from kiwipiepy import Kiwi

from layerwise.core import LayerwiseError, languages, run
from layerwise.core.data.corpora import minimal_pairs
from layerwise.core.data.treebanks import trees


@cache
def built_in(lang):
    return minimal_pairs.read("ud", languages.get(lang))


def forms_in(lang):
    """Those of a verb or an adjective in the wrong number."""
    pairs = (pair for pair in built_in(lang) if pair.groups["attractor"])
    return {tuple(form.lower() for form in pair.slot.forms) for pair in pairs}


def planted(lang, sentences):
    """Each item with its feature. A word is "form lemma tag features head relation"."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split("; "), 1):
            form, lemma, pos, *rest = word.split()
            lines.append("\t".join([str(number), form, lemma, pos, "_", *rest, "_", "_"]))
        lines.append("")
    return built(lang, lines)


def built(lang, lines):
    pairs = minimal_pairs.from_trees(list(trees.parse(lines, "")), languages.get(lang), "")
    return {str(pair.slot): pair.groups["feature"] for pair in pairs}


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


def test_a_russian_modifier_agrees_with_its_noun_only_in_the_right_form(corpora):
    analyser = pymorphy3.MorphAnalyzer()
    second_cases = {"loc2": "loct", "gen2": "gent"}

    def cells(word, noun):
        # An adjective's accusative depends on whether its noun is alive.
        animacies = {None, *(parse.tag.animacy for parse in analyser.parse(noun))}
        tags = (x.tag for x in analyser.parse(word) if x.tag.case and x.tag.animacy in animacies)
        return {
            (second_cases.get(x.case, x.case), x.number, x.gender if x.number == "sing" else None)
            for x in tags
        }

    pairs = [
        pair
        for pair in built_in("ru")
        if pair.groups["construction"].startswith("noun and") and not pair.groups["attractor"]
    ]
    assert {pair.groups["feature"] for pair in pairs} == {"case", "gender", "number"}
    valid = 0
    for pair in pairs:
        cue = pair.notes["cue"]
        noun, right, wrong = (cells(word, cue) for word in (cue, *pair.slot.forms))
        place = ("case", "number", "gender").index(pair.groups["feature"])
        kept = {0: (1, 2), 1: (0,), 2: (0, 1)}[place]  # the plural has no gender
        differs_in_one = any(
            a[place] != b[place] and all(a[i] == b[i] for i in kept)
            for a, b in product(right & noun, wrong)
        )
        valid += differs_in_one and not wrong & noun
    # A preposition rules out some readings that the analyser, which sees one word, still gives.
    assert valid > 0.95 * len(pairs) > 600


def test_korean_forms_are_one_noun_with_two_case_particles(corpora):
    kiwi, pairs = Kiwi(num_workers=1), built_in("ko")

    def particle(slot, form):
        text, (start, end) = slot.filled(form)
        return [token for token in kiwi.tokenize(text) if start <= token.start < end][-1]

    assert len(pairs) > 80
    for pair in pairs:
        right, wrong = pair.slot.forms
        found = particle(pair.slot, right)
        assert found.tag in ("JKS", "JKC", "JKO", "JKB"), right
        other = ("에", "JKB") if found.tag == "JKO" else ("을", "JKO")
        assert kiwi.join([(right[:-1], "NNG"), other]) == wrong


@pytest.mark.parametrize("subject", ["문제 NOUN Case=Nom", "문제+가 NOUN _"], ids=["PUD", "GSD"])
def test_a_korean_particle_is_changed_only_where_no_other_can_stand(subject):
    sentences = [
        f"문제가 {subject} 2 nsubj; 없다 _ ADJ _ 0 root",
        f"문제가 {subject} 2 nsubj; 없는 _ ADJ _ 3 acl; 책 _ NOUN _ 0 root",
        "전문가 전문가 NOUN _ 2 nsubj; 없다 _ ADJ _ 0 root",
        "문제는 문제+는 NOUN _ 2 nsubj; 없다 _ ADJ _ 0 root",
        "밥을 밥+을 NOUN _ 2 obj; 먹었다 _ VERB _ 0 root",
    ]
    assert planted("ko", sentences) == {"[문제가|문제를] 없다": "case"}


def test_turkish_items_leave_no_other_reading():
    ali, past = "Ali Ali PROPN Number=Sing", "VERB Number=Sing|Person=3"
    sentences = [
        f"{noun} {noun} NOUN Case={case}|Number=Sing 0 root; {word} {word} ADP _ 1 case"
        for noun, case, word in map(
            str.split,
            ("habere Dat göre", "sabaha Dat kadar", "kitaba Dat göre", "dünden Abl beri"),
        )
    ]
    sentences += [
        f"{ali} 3 nsubj; dün dün ADV _ 3 advmod; geldi gel {past} 0 root",
        "Ben ben PRON Number=Sing|Person=1 2 nsubj; geldim gel VERB Number=Sing|Person=1 0 root",
        # With "I" as the subject, these would be good sentences.
        f"{ali} 3 nsubj; gelince gel ADV _ 3 advcl; güldü gül {past} 0 root",
        f"{ali} 4 nsubj; , , PUNCT _ 1 punct; dün dün ADV _ 4 advmod; geldi gel {past} 0 root",
        f"Kedi kedi NOUN Number=Sing 2 nsubj; gördü gör {past} 0 root",
    ]
    assert planted("tr", sentences) == {
        "[habere|haberde] göre": "case",
        "[sabaha|sabahta] kadar": "case",
        "[dünden|dünde] beri": "case",
        "Ali dün [geldi|geldim]": "person",
        "Ben [geldim|geldi]": "person",
    }


def test_a_turkish_noun_after_a_numeral_must_be_singular():
    def phrase(numeral, noun):
        return f"{numeral} {numeral} NUM _ 2 nummod; {noun} {noun} NOUN Number=Sing 0 root"

    plurals = [f"{noun}lar {noun} NOUN Number=Plur 0 root" for noun in ("yıl", "kapı", "okul")]
    # "On yıllar" is "decades".
    phrases = [phrase("üç", "kapı"), phrase("iki", "okul"), phrase("on", "yıl")]
    expected = ("üç [kapı|kapılar]", "iki [okul|okullar]")
    assert planted("tr", plurals + phrases) == dict.fromkeys(expected, "number")


def test_dutch_determiners_need_no_features_of_their_own():
    lines = Path(__file__).with_name("dutch.conllu").read_text(encoding="utf-8").split("\n")
    # "Afval" and "bal" have both genders, and a plural or "een" shows none.
    assert built("nl", lines) == {
        "[De|Het] deur van het huis is groen.": "gender",
        "De deur van [het|de] huis is groen.": "gender",
        "[Dit|Deze] boek over de steden is nieuw.": "gender",
        "De stoelen bij [die|dat] tafel zijn oud.": "gender",
        "De deur van het huis [is|zijn] groen.": "number",
        "Dit boek over de steden [is|zijn] nieuw.": "number",
        "Een kamer met ramen [is|zijn] duur.": "number",
        "De stoelen bij die tafel [zijn|is] oud.": "number",
        "Deze zakken voor het afval [zijn|is] vol.": "number",
        "Kaarten voor het bal [zijn|is] gratis.": "number",
    }


def test_a_german_article_is_changed_only_where_its_case_is_fixed():
    def phrase(preposition, article, case):
        features = f"Case={case}|Gender=Fem|Number=Sing"
        return (
            f"{preposition} {preposition} ADP _ 3 case; {article} der DET {features} 3 det; "
            f"Stadt Stadt NOUN {features} 0 root"
        )

    # This treebank has "in" with the dative alone, and "in die Stadt" is good German.
    phrases = [("aus", "der", "Dat"), ("für", "die", "Acc"), ("in", "der", "Dat")]
    assert planted("de", [phrase(*words) for words in phrases] * 5) == {
        "aus [der|die] Stadt": "case",
        "für [die|der] Stadt": "case",
    }


def test_a_subject_that_allows_both_numbers_gives_no_number_item(corpora):
    cues = {pair.notes["cue"].lower() for pair in built_in("de") if pair.groups["attractor"]}
    assert {"er", "die", "analyse"} <= cues
    assert cues.isdisjoint({"sie", "wer", "großteil", "prozent"})


def test_a_relative_pronoun_gives_no_item_where_it_could_mean_another_noun():
    def sentence(number, verb, *nouns):
        head = len(nouns) + 3
        words = [f"{noun} {noun} NOUN Number={value} 0 root" for noun, value in nouns]
        relative = f"die der PRON Number={number}|PronType=Dem,Rel {head} nsubj"
        clause = f"sehr sehr ADV _ {head} advmod; alt alt ADJ _ 1 acl"
        return "; ".join([*words, relative, clause, f"{verb} sein AUX Number={number} {head} cop"])

    one, many = ("Reihe", "Sing"), ("Steine", "Plur")
    sentences = [sentence("Sing", "ist", one), sentence("Plur", "sind", many)] * 3
    assert set(planted("de", [*sentences, sentence("Plur", "sind", one, many)])) == {
        "Reihe die sehr alt [ist|sind]",
        "Steine die sehr alt [sind|ist]",
    }


def test_a_contracted_verb_gives_no_item(corpora):
    assert not [pair.bad for pair in built_in("en") if "'s" in pair.slot.forms[0]]


def test_no_french_article_gives_itself_away(corpora):
    slots = [pair.slot for pair in built_in("fr") if pair.groups["target"] == "determiner"]
    assert len(slots) > 500
    for slot in slots:
        before, wrong = slot.before.split()[-1:], slot.forms[1].lower()
        assert not (wrong in ("le", "la") and slot.after[1] in "aeéiou"), str(slot)
        assert not (wrong in ("le", "les") and before in (["de"], ["à"])), str(slot)


def test_one_feature_keeps_its_items_and_their_ids(tiny, saved):
    data = saved(treebank.conllu(), "eo_x-ud-dev.conllu")
    every, gender = (
        run("agreement", model=tiny(), data=data, feature=x).by_item for x in ("all", "gender")
    )
    assert set(every["feature"]) == {"number", "gender"}
    assert set(gender["item"]) == set(every[every["feature"] == "gender"]["item"])
    assert "Mira to kat [runa|runo] table" in set(gender["sentence"])


def test_a_feature_is_refused_without_a_treebank(tiny, saved):
    for data in (None, saved("good,bad\nThe key is.,The key are.")):
        with pytest.raises(LayerwiseError, match="is not a treebank"):
            run("agreement", model=tiny(), data=data, feature="case")
