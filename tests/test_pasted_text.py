"""Inputs that broke other tools give the same right answer by page, by command and by API."""

import json
import re
import unicodedata

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from page_helpers import findings, message, opened

import layerwise as lw
from layerwise.core import LayerwiseError, languages
from layerwise.core.base.errors import SentenceError
from layerwise.core.base.model_names import BERT, BERT_UNCASED, MBERT, XLM_R
from layerwise.core.cli import main
from layerwise.core.engine import models
from layerwise.core.readouts.probes.swaps.examples import traceless
from layerwise.core.text.slots import Slot, parse_slot
from layerwise.core.text.swaps import swappable_pairs
from layerwise.core.text.words import lexical_words, normalise

ROBERTA = "FacebookAI/roberta-base"
AHEAD = "(stays ahead|ends with a share)"  # the second, where layer 0 already leads


def by_command(capsys, name, sentence, model, lang):
    status = main([name, sentence, "--model", model, "--lang", lang, "--format", "json"])
    out, err = capsys.readouterr()
    return status, json.loads(out or "[]"), err


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("name", "model", "lang", "pasted", "clean", "found"),
    [
        (
            "agreement",
            XLM_R,
            "ru",
            "Дети [ читают | читает ] книгу.",
            "Дети [читают|читает] книгу.",
            f"читают {AHEAD}",
        ),
        (
            "gender",
            XLM_R,
            "ru",
            "Вчера моя мама [MASK] новую машину.",
            "Вчера моя мама ___ новую машину.",
            "feminine купила",
        ),
        (
            "gender",
            BERT,
            "en",
            "My aunt said <mask> left.",
            "My aunt said ___ left.",
            "feminine she",
        ),
        (
            "agreement",
            ROBERTA,
            "en",
            "The\u00a0[nurses|nurse] were\u200b here.",
            "The [nurses|nurse] were here.",
            f"nurses {AHEAD}",
        ),
        (
            "agreement",
            XLM_R,
            "ko",
            nfd("선생님께서 책을 [주셨다|주었다]."),
            "선생님께서 책을 [주셨다|주었다].",
            f"주셨다 {AHEAD}",
        ),
        (
            "agreement",
            MBERT,
            "ru",
            nfd("Это [мой|мои] дом."),
            "Это [мой|мои] дом.",
            f"мой {AHEAD}",
        ),
        (
            "agreement",
            MBERT,
            "en",
            "“Wait” — the keys [are|is] Tom’s.",
            '"Wait" - the keys [are|is] Tom\'s.',
            f"are {AHEAD}",
        ),
        (
            "order",
            XLM_R,
            "he",
            "\u200fהילדים\u00a0שיחקו בגינה עם הקטן הכלב.\u200e",
            "הילדים שיחקו בגינה עם הקטן הכלב.",
            "הקטן הכלב",
        ),
    ],
)
def test_pasted_text(real, capsys, name, model, lang, pasted, clean, found):
    expected = getattr(lw, name)(clean, model=real(model), lang=lang).table.assign(sentence=pasted)
    assert getattr(lw, name)(pasted, model=model, lang=lang).table.equals(expected)
    assert by_command(capsys, name, pasted, model, lang)[:2] == (0, expected.to_dict("records"))
    page = opened(name.replace("order", "word_order"), sentence=pasted, model=model, lang=lang)
    assert re.search(found, findings(page)[0])


@pytest.mark.parametrize(
    ("name", "model", "lang", "sentence", "cause"),
    [
        ("gender", BERT, "en", "The cook left.", "like this: The mechanic said that ___"),
        ("gender", BERT, "en", "___ said ___ left.", "2 places to fill"),
        ("agreement", BERT_UNCASED, "ru", "Это [всё|все] тут.", "cannot tell"),
        ("agreement", BERT, "en", "The keys [are|🦩] here.", "cannot be scored"),
        (
            "agreement",
            BERT,
            "en",
            "the, " * 300 + "keys [are|is].",
            "605 pieces, and this model takes at most 512",
        ),
        ("order", BERT, "en", "학생이 책을 읽었다.", "Choose Korean (ko)"),
        ("order", XLM_R, "ru", "बच्चे बगीचे में खेलते हैं", "Choose Hindi (hi)"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(real, capsys, name, model, lang, sentence, cause):
    with pytest.raises(LayerwiseError) as refusal:
        getattr(lw, name)(sentence, model=real(model), lang=lang)
    assert cause in str(refusal.value)
    status, _, err = by_command(capsys, name, sentence, model, lang)
    assert (status, err.splitlines()[-1]) == (2, f"layerwise: {refusal.value}")
    page = opened(name.replace("order", "word_order"), sentence=sentence, model=model, lang=lang)
    assert message(page.error[0]) == str(refusal.value)


def test_vowel_points_are_shown_as_read_and_left_out_of_the_analysis(real):
    pointed, bare = "הַיֶּלֶד אָכַל תַּפּוּחַ.", "הילד אכל תפוח."
    counts = [
        lw.pieces(text, model=real(XLM_R), lang="he").table["count"].sum()
        for text in (pointed, bare)
    ]
    assert counts[0] > 2 * counts[1]
    assert lw.analyse(pointed).tokens == lw.analyse(bare).tokens


# Letters of the four scripts, with combining marks, emoji and their joiners.
LETTERS = st.sampled_from(
    [*"aZéйЖשל한국😀7", "е\u0301", "ב\u05bc\u05b8", "\u1112\u1161", "👩\u200d🔬", "e\u0308\u0304"]
)
WORD = st.lists(LETTERS, min_size=1, max_size=4).map("".join)
WORDS = st.lists(WORD, max_size=4)
SPACE = st.sampled_from([" ", "\u00a0", "  ", " \u200b", "\u200f ", "\t"])


@given(WORDS, st.lists(WORD, min_size=2, max_size=3, unique_by=normalise), WORDS, SPACE)
def test_the_typed_syntax_in_any_script(before, forms, after, space):
    typed = space.join([*before, f"[{f'{space}|'.join(forms)}]", *after])
    slot = parse_slot(nfd(typed))
    assert slot.forms == tuple(map(normalise, forms))
    assert slot.filled(slot.forms[0])[0] == normalise(" ".join([*before, forms[0], *after]))


@pytest.mark.parametrize("name", [MBERT, XLM_R, ROBERTA])
def test_a_form_has_the_pieces_that_it_adds_to_the_sentence(real, name):
    vocabulary = models.load(real(name)).vocabulary

    @given(WORDS, WORD, WORDS)
    def check(before, form, after):
        opening, form = normalise(" ".join(["x", *before])), normalise(form)
        slot = Slot(opening + " ", (form,), "".join(f" {normalise(word)}" for word in after))
        added = vocabulary.encode(f"{opening} {form}").ids[
            len(vocabulary.encode(opening).ids) - 1 : -1
        ]
        try:
            assert [term.piece for term in models.load(name).scorer.terms.form(slot, form)] == list(
                added
            )
        except SentenceError:
            assert vocabulary.unknown in added

    check()


@given(
    st.lists(WORD, min_size=2, max_size=6),
    st.sampled_from(["en", "ru", "he", "ko", "tr"]),
    st.data(),
)
def test_a_swap_in_any_script_moves_two_words(parts, lang, data):
    text = normalise("0, " + " ".join(parts) + ".")
    words = lexical_words(text)
    assume(pairs := swappable_pairs(text, words))
    pair = data.draw(st.sampled_from(pairs))
    expected = [word.text for word in words]
    expected[pair : pair + 2] = expected[pair + 1], expected[pair]
    swapped = traceless(languages.get(lang))(text, pair)
    assert ([word.text for word in lexical_words(swapped)], sorted(swapped)) == (
        expected,
        sorted(text),
    )


@pytest.mark.parametrize(
    ("lang", "text", "swapped"),
    [
        ("tr", "Çocuklar içeri girdi.", "İçeri çocuklar girdi."),
        ("ka", "5 ბავშვი თამაშობს.", "ბავშვი 5 თამაშობს."),
    ],
)
def test_an_opening_capital_follows_the_languages_own_rules(lang, text, swapped):
    assert traceless(languages.get(lang))(text, 0) == swapped
