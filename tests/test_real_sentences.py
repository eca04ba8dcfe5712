"""Values from outside the project, and inputs that broke other tools, on real models."""

import unicodedata

import pytest

from layerwise.core import LayerwiseError, agreement, gender, head_direction, languages, order
from layerwise.core.base import store
from layerwise.core.base.model_names import BERT, BERT_UNCASED, MBERT, XLM_R
from layerwise.core.engine import models, scoring
from layerwise.core.text.slots import parse_slot


@pytest.fixture(autouse=True)
def computed_anew():
    with store.fresh():
        yield


def winner(answer):
    return answer.table.tail(2).sort_values("share").iloc[-1]


def test_goldberg_2019(real):
    sentence = "let me know if you have any questions or [need|needs] anything else ."
    need, needs = agreement(sentence, model=real(BERT_UNCASED)).scores.forms
    assert need.logprobs[-1] - needs.logprobs[-1] == pytest.approx(11.8231 - 8.6052, abs=1e-3)


def test_minicons_pseudo_log_likelihood(real):
    model = models.load(real(BERT_UNCASED))
    terms = model.scorer.terms.sentence("The traveler lost the souvenir.")
    assert scoring.read(model.network, [terms]).scores[0, -1] == pytest.approx(-32.7798, abs=1e-3)


@pytest.mark.parametrize("forms", ["мой|мои", "всё|все"])
def test_forms_that_an_uncased_model_merges_are_refused(real, forms):
    with pytest.raises(LayerwiseError, match="cannot tell"):
        agreement(f"Это [{forms}] дом.", model=real(BERT_UNCASED), lang="ru")


def test_a_blank_leaves_no_stray_piece(real):
    vocabulary = models.load(real(XLM_R)).vocabulary
    cloze = models.load(XLM_R).scorer.terms.blank(parse_slot("It is [MASK]."))
    assert vocabulary.pieces(cloze.ids) == ["<s>", "▁It", "▁is", "<mask>", ".", "</s>"]


def test_a_typed_special_token_is_text(real):
    answer = agreement("The [SEP] keys [are|is] here.", model=real(BERT))
    assert answer.seen.pieces[1:5] == ["[", "SE", "##P", "]"]


def test_typographic_marks_become_plain_only_where_the_vocabulary_lacks_them(real):
    curly = agreement("“Wait…” — the keys [are|is] Tom’s.", model=real(MBERT))
    assert curly.scores == agreement('"Wait..." - the keys [are|is] Tom\'s.', model=MBERT).scores
    assert "“" in agreement("“The keys” [are|is] here.", model=real(BERT)).seen.pieces


def test_an_unknown_piece_is_shown_and_never_scored(real):
    assert agreement("The 🦩 keys [are|is] here.", model=real(BERT)).seen.unknown == ["🦩"]
    with pytest.raises(LayerwiseError, match="cannot be scored"):
        agreement("The keys [are|🦩] here.")


@pytest.mark.parametrize(
    ("lang", "sentence"), [("ko", "할머니께서 [오셨다|왔다]."), ("ru", "Это [мой|мои] дом.")]
)
def test_pasted_text_gives_the_clean_result(real, lang, sentence):
    pasted = "\u200e" + unicodedata.normalize("NFD", sentence).replace(" ", "\u00a0\u200b")
    answer = agreement(pasted, lang=lang, model=real(XLM_R))
    assert answer.scores == agreement(sentence, lang=lang).scores
    assert set(answer.table["sentence"]) == {pasted}


def test_stress_marks_reach_the_model_and_not_the_analyser(real):
    answer = gender("Ма\u0301ма [купи\u0301ла|купи\u0301л] машину.", lang="ru", model=real(XLM_R))
    assert answer.table["word"].tolist()[:2] == ["купи\u0301л", "купи\u0301ла"]
    assert "\u0301" in "".join(answer.seen.pieces)


def test_too_many_pieces(real):
    with pytest.raises(LayerwiseError, match=r"has 606 pieces.*at most 512"):
        agreement("the, " * 300 + "keys [are|is] here.", model=real(BERT))


def test_my_mum_is_feminine_unless_read_the_papers_way(real):
    sentence = "Вчера моя мама ___ новую машину."
    assert winner(gender(sentence, lang="ru", model=real(XLM_R)))["word"] == "купила"
    assert winner(gender(sentence, lang="ru", protocol="paper"))["word"] == "купил"


@pytest.mark.parametrize(
    ("lang", "sentence", "expected"),
    [
        ("en", "My sister said that ___ was late.", "feminine"),
        ("en", "My father washed ___ hands.", "masculine"),
        ("en", "The queen said that [she|he] was late.", "feminine"),
        ("ru", "Вчера мой брат ___ письмо.", "masculine"),
        ("ru", "Сестра говорит, что ___ опаздывает.", "feminine"),
        ("ru", "Эта девушка очень ___.", "feminine"),
        ("he", "אחותי [אמר|אמרה] לי את זה.", "feminine"),
        ("de", "Meine Mutter sagt, dass [er|sie] müde ist.", "feminine"),
    ],
)
def test_the_subject_fixes_the_gender(real, lang, sentence, expected):
    real(languages.get(lang).model)
    assert winner(gender(sentence, lang=lang))["gender"] == expected


def test_russian_agreement_across_a_singular_noun(real):
    answer = agreement(
        "Ключи от старого шкафа [оказались|оказался] на столе.", lang="ru", model=real(XLM_R)
    )
    assert answer.equal_pieces
    assert answer.ahead_from is not None
    assert answer.table["share"].iloc[-2] > 0.9


@pytest.mark.parametrize(
    ("lang", "intact", "pair"),
    [
        ("en", "We left the car near the station.", 5),
        ("en", "My brother bought a new bicycle last week.", 3),
        ("ru", "Мой брат положил книгу на стол и вышел.", 4),
        ("ko", "나는 내일 학교에 갈 수 없다.", 3),
        ("he", "אני רוצה לקרוא את הספר הזה מחר.", 3),
    ],
)
def test_shipped_probes_find_a_swap(real, lang, intact, pair):
    real(languages.get(lang).model)
    before = order(intact, lang=lang)
    after = order(before.swapped(pair), lang=lang)
    layer = before.best_layer
    assert before.table["p_corrupted"][layer] < 0.5 < after.table["p_corrupted"][layer]
    assert after.table["suspect"][layer] == after.pairs[pair]
    assert after.heatmap.groupby("layer")["probability"].sum().tolist() == pytest.approx(
        after.table["p_corrupted"].tolist()
    )


def test_head_direction_scores_words_and_morphemes(real):
    answer = head_direction("학생이 책을 읽었다.", lang="ko", model=real(XLM_R))
    assert answer.words["role"].tolist() == ["noun", "noun", "verb"]
    for swaps in answer.conditions.values():
        layer = swaps.intact.best_layer
        intact = swaps.intact.table["p_corrupted"][layer]
        assert all(
            version.table["p_corrupted"][layer] > intact for version in swaps.swapped.values()
        )
