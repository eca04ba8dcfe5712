import unicodedata
from collections import Counter

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from layerwise.core import languages
from layerwise.core.base.errors import SentenceError
from layerwise.core.text.slots import Slot, parse_slot, slot_between
from layerwise.core.text.swaps import swap_words, swappable_pairs
from layerwise.core.text.words import lexical_words, normalise, split_words, without_marks

words = st.text("abcABCёйЖжשלום한국어", min_size=1, max_size=6)
messy = st.text("ab Ж ש 한 .,!«»'-_[]|😀\u0301\u200b\u00a0\u200f\t\n", max_size=25)
sentences = st.lists(
    st.tuples(words, st.sampled_from([" ", " ", " ", ", ", " — "])), min_size=2
).map(lambda parts: "".join(word + gap for word, gap in parts).rstrip(" ,—") + ".")


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("The\u00a0keys\u202fare  here. ", "The keys are here."),
        ("The ke\u00adys \u200bare\ufeff here.", "The keys are here."),
        ("\u200fשלום\u200e \u2067עולם\u2069", "שלום עולם"),
        (unicodedata.normalize("NFD", "мой 할머니"), "мой 할머니"),
        ("one\ttwo\r\nthree\x00", "one two three"),
        ("👩\u200d🔧 fixed", "👩\u200d🔧 fixed"),
    ],
)
def test_normalise(typed, clean):
    assert normalise(typed) == clean


@given(messy)
def test_words_tile_the_text(typed):
    text = normalise(typed)
    assert normalise(text) == text
    found = split_words(text)
    assert "".join(word.text for word in found) == text.replace(" ", "")
    assert all(text[word.start : word.end] == word.text for word in found)


def test_only_punctuation_at_the_edges_is_split_off():
    found = [word.text for word in split_words('"Don\'t re-read it...", עו"ד said.')]
    assert found == ['"', "Don't", "re-read", "it", "...", '"', ",", 'עו"ד', "said", "."]


def test_reading_marks_go_and_letters_stay():
    assert without_marks("купи\u0301ла мой ёж") == "купила мой ёж"
    assert without_marks("שָׁלוֹם") == "שלום"


@pytest.mark.parametrize(
    ("typed", "slot"),
    [
        ("The keys [ are | is ] here.", Slot("The keys ", ("are", "is"), " here.")),
        ("나는 사과[를|을] 먹었다.", Slot("나는 ", ("사과를", "사과을"), " 먹었다.")),
        ('She said "walk[s|]".', Slot('She said "', ("walks", "walk"), '".')),
        ("They [have been|has been] [sic].", Slot("They ", ("have been", "has been"), " [sic].")),
        *(
            (f"It is {blank}.", Slot("It is ", (), "."))
            for blank in ("___", "_____", "[MASK]", "<mask>")
        ),
    ],
)
def test_slots(typed, slot):
    assert parse_slot(typed) == slot


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "No slot.",
        "___ and ___",
        "[a|b] ___",
        "a [b|c d",
        "a [b] c",
        "a [b|] c",
        "[b|b]",
        "un___",
    ],
)
def test_a_mistake_shows_the_syntax(typed):
    with pytest.raises(SentenceError, match=r"\[are\|is\]"):
        parse_slot(typed)


@given(messy)
def test_any_text_parses_or_is_refused(typed):
    try:
        slot = parse_slot(typed)
    except SentenceError:
        return
    assert len(slot.forms) != 1
    assert normalise(typed).startswith(slot.before)
    assert normalise(typed).endswith(slot.after)


@given(words, st.lists(words, min_size=2, max_size=4, unique=True), words)
def test_a_slot_survives_being_written_out(before, forms, after):
    slot = Slot(f"{before} ", tuple(forms), f" {after}.")
    assert parse_slot(str(slot)) == slot


def test_two_sentences_are_forms_only_if_one_stretch_differs():
    assert slot_between("Cats sleep.", "Cats sleeps.") == Slot("Cats ", ("sleep", "sleeps"), ".")
    assert slot_between("These cats ran.", "This cat ran.").forms == ("These cats", "This cat")
    assert slot_between("Cats often sleep.", "Cat often sleeps.") is None
    assert slot_between("Cats sleep.", "Cats do sleep.") is None


@pytest.mark.parametrize(
    ("lang", "text", "pair", "swapped"),
    [
        ("en", "The children played.", 0, "Children the played."),
        ("en", "The children played.", 1, "The played children."),
        ("en", "Mary left early.", 0, "Left Mary early."),
        ("en", "A dog barked.", 0, "Dog a barked."),
        ("en", "I left.", 0, "Left I."),
        ("en", "Don't go now.", 0, "Go don't now."),
        ("en", "NASA launched it.", 0, "Launched NASA it."),
        ("en", "In London it rains.", 0, "London in it rains."),
        ("en", "Mr. Smith left early.", 1, "Mr. left Smith early."),
        ("en", "The U.S. Army left Paris.", 2, "The U.S. left Army Paris."),
        ("en", "No. The dog hid.", 1, "No. Dog the hid."),
        ("en", "We met Rose today.", 2, "We met today Rose."),
        ("en", 'He said: "The end came."', 2, 'He said: "End the came."'),
        ("en", "It rained. The dog hid.", 2, "It rained. Dog the hid."),
        ("ru", "Эмма ела яблоки.", 0, "Ела Эмма яблоки."),
        ("ru", "Дети ели яблоки.", 0, "Ели дети яблоки."),
        ("he", "הילד אכל תפוח.", 1, "הילד תפוח אכל."),
    ],
)
def test_a_swap_leaves_no_trace(lang, text, pair, swapped):
    assert swap_words(text, pair, languages.get(lang).morphology.is_name) == swapped


def test_equal_and_separated_words_are_not_pairs():
    text = "That that is, is here."
    assert swappable_pairs(text, lexical_words(text)) == [1, 3]


@given(sentences, st.data())
def test_a_swap_moves_two_words_and_nothing_else(text, data):
    pairs = swappable_pairs(text, lexical_words(text))
    assume(pairs)
    pair = data.draw(st.sampled_from(pairs))
    swapped = swap_words(text, pair, lambda _: False)
    before, after = ([w.text.lower() for w in split_words(t)] for t in (text, swapped))
    assert Counter(before) == Counter(after)
    assert sum(a != b for a, b in zip(before, after, strict=True)) == 2
    assert swappable_pairs(swapped, lexical_words(swapped)).count(pair) == 1
    assert swap_words(swapped, pair, lambda _: False).lower() == text.lower()
