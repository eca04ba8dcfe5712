import shutil
from importlib.util import find_spec

import pytest

from layerwise.core import LayerwiseError, languages
from layerwise.core.base.errors import SentenceError
from layerwise.core.experiments.agreement.sentence import propose
from layerwise.core.experiments.head_direction import phrases

KOREAN, RUSSIAN = languages.get("ko"), languages.get("ru")


@pytest.mark.parametrize(
    ("lang", "words", "others"),
    [
        ("en", "are Was doesn't tries watch", "is Were don't try watches"),
        ("en", "keys child man women", "key children men woman"),
        ("en", "played the quickly", "None None None"),
        ("ru", "читают оказались купила стали идет", "читает оказался купили стал идут"),
        ("ru", "Ключи новые чита\u0301ет вчера чит", "Ключ новый читают None None"),
        ("en", "saw found people", "None None person"),
        ("ru", "пришли нашли книги окна мой", "пришел нашел книга окно мои"),
        ("he", "הלכו", "None"),
    ],
)
def test_opposite_number(lang, words, others):
    assert [str(propose(word, lang)) for word in words.split()] == others.split()


@pytest.mark.parametrize(
    ("lang", "word", "found"),
    [
        ("en", "He", ("masculine", "pronoun", ("She",))),
        ("en", "her", ("feminine", "pronoun", ("him", "his"))),
        ("en", "they", None),
        ("ru", "её", ("feminine", "pronoun", ("его",))),
        ("ru", "купил", ("masculine", "verb", ("купила",))),
        ("ru", "пришла", ("feminine", "verb", ("пришел",))),
        ("ru", "новая", ("feminine", "adjective", ("новый",))),
        ("ru", "рад", ("masculine", "adjective", ("рада",))),
        ("ru", "молодая", ("feminine", "adjective", ())),
        *(("ru", word, None) for word in ("молодой", "купили", "читает", "мама", "стол", "ила")),
    ],
)
def test_gendered_words(lang, word, found):
    assert languages.get(lang).morphology.gendered(word) == found


def test_any_iso_code_is_a_language_and_nothing_else_is():
    assert languages.get("DE").model == RUSSIAN.model
    with pytest.raises(LayerwiseError, match='"russian" is not an ISO 639-1 code'):
        languages.get("russian")


def test_another_script_offers_its_language():
    languages.check_script(RUSSIAN, "Купил Microsoft Windows Server.")
    with pytest.raises(languages.WrongLanguageError, match=r"Choose Russian \(ru\)"):
        languages.check_script(languages.get("en"), "Дети читают книгу.")


def test_russian_pairs_are_a_verb_and_the_next_noun():
    text = "Мальчик открыл окно и позвал собаку."
    assert phrases.verb_noun_pairs(RUSSIAN, text, RUSSIAN.analysers["default"](text)) == [1, 4]


def test_korean_morpheme_pairs_lie_inside_the_noun_and_verb():
    text = "엠마는 정원에서 사과를 먹었다."
    morphemes = KOREAN.analysers["default"](text)
    assert phrases.verb_noun_pairs(KOREAN, text, morphemes) == [2]
    spaced, pairs = phrases.in_morphemes(morphemes, [2])
    assert spaced == "엠마 는 정원 에서 사과 를 먹 었 다 ."
    assert pairs == [4, 5, 6, 7]


def test_kkma():
    if not find_spec("konlpy") or not shutil.which("java"):
        pytest.skip("needs Java and the kkma extra")
    text = "소년이 사과를 먹었다."
    morphemes = KOREAN.analysers["paper"](text)
    assert [m.form for m in morphemes if m.word == 2] == ["먹", "었", "다"]
    assert morphemes[-2].tag == "EFN"  # a tag that only Kkma has
    assert phrases.verb_noun_pairs(KOREAN, text, morphemes) == [1]
    assert KOREAN.analysers["paper"](" ") == []
    for hostile in ("사과 😀", "가" * 100):
        with pytest.raises(SentenceError, match="Kkma cannot analyse"):
            KOREAN.analysers["paper"](hostile)
