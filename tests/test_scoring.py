"""Choosing between forms and whole sentences, and what each sums."""

import numpy as np
import plain
import pytest
import torch

from layerwise.core import LayerwiseError, agreement, named_run, run
from layerwise.core.base.model_names import BERT, MBERT, XLM_R
from layerwise.core.data.corpora import minimal_pairs
from layerwise.core.engine import models, scoring
from layerwise.core.engine.readouts import last_layer
from layerwise.core.languages import get
from layerwise.core.readouts.lenses import library
from layerwise.core.results.table import select
from layerwise.core.text.slots import Slot, parse_slot, slot_between

BLIMP = "agreement_en_google-bert--bert-base-cased_default_blimp"
RUBLIMP = "agreement_ru_FacebookAI--xlm-roberta-base_default_rublimp"


@torch.no_grad()
def kauf_and_ivanova(model, tokenizer, text):
    """Their definition, with plain transformers: masks run to the end of the tokenizer's word."""
    encoded, total = tokenizer(text), 0
    words = encoded.word_ids()
    for at in range(1, len(words) - 1):
        ids = [
            tokenizer.mask_token_id if later >= at and words[later] == words[at] else piece
            for later, piece in enumerate(encoded.input_ids)
        ]
        total += model(torch.tensor([ids])).logits[0, at].log_softmax(-1)[encoded.input_ids[at]]
    return total.item()


@pytest.mark.parametrize(
    ("forms", "asked", "used"),
    [
        ("are|is", "auto", "form"),
        ("sit|ate", "auto", "form"),
        ("sits|are", "auto", "sentence"),
        ("aren't|isn't|is", "auto", "sentence"),
        ("sits|are", "form", "form"),
        ("are|is", "sentence", "sentence"),
    ],
)
def test_scores_are_those_of_plain_transformers(tiny, forms, asked, used):
    last = agreement(f"The dog-keys [{forms}] late.", model=tiny(), scoring=asked).table
    last = last[last["layer"] == last["layer"].max()]
    loaded = plain.load(tiny())
    own = [plain.last_layer_score(*loaded, "The dog-keys ", f, " late.") for f in last["form"]]
    whole = [kauf_and_ivanova(*loaded, f"The dog-keys {form} late.") for form in last["form"]]
    assert set(last["scoring"]) == {used}
    assert last["logprob"].tolist() == pytest.approx(own, abs=1e-3)
    assert last["score"].tolist() == pytest.approx(own if used == "form" else whole, abs=1e-3)


def test_a_file_is_scored_as_its_typed_sentences_are(tiny, saved, home):
    typed = ["The keys [are|is] late.", "The key [sits|are] late.", "The keys [are|sits] late."]
    result = run("agreement", model=tiny(), data=saved("\n".join(typed), "mine.txt"))
    items = result.by_item.sort_values(["line", "layer"])
    scores = [agreement(sentence, model=tiny()).table["score"].to_numpy() for sentence in typed]
    margins = np.concatenate([both[::2] - both[1::2] for both in scores])
    assert items["value"].tolist() == pytest.approx(margins.tolist(), abs=1e-3)
    assert items.groupby("line")["scoring"].first().tolist() == ["form", "sentence", "sentence"]
    lengths = select(result.table, layer=0, metric="accuracy").set_index("group")["n"]
    assert [lengths[f"good form={x}"] for x in ("equal", "longer", "shorter")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("lang", "sentence"),
    [("en", "The dog [barks|bark] at night."), ("ru", "Она [купила|купил] хлеб.")],
)
def test_the_longer_form_wins_where_it_is_right(real, lang, sentence):
    real(get(lang).model)
    assert agreement(sentence, lang=lang).ahead_from
    assert agreement(sentence, lang=lang, scoring="form").ahead_from is None


@pytest.mark.parametrize(
    ("name", "length", "least"),
    [
        (BLIMP, "longer", 0.76),  # the target is 0.80, and docs/results.md has the gap
        (BLIMP, "shorter", 0.8),
        (RUBLIMP, "longer", 0.8),
        (RUBLIMP, "shorter", 0.8),
    ],
)
def test_the_default_models_are_right_at_either_length(name, length, least):
    rows = select(named_run(name).table, group=f"good form={length}", layer=12, metric="accuracy")
    assert rows["value"].item() >= least


def test_the_gulordava_sets_are_scored_by_their_forms(tiny, corpora, home):
    assert set(run("agreement", model=tiny(), limit=5).by_item["scoring"]) == {"form"}


@pytest.mark.published
@pytest.mark.parametrize(
    ("paradigm", "accuracy"),
    [
        ("regular plural subject verb agreement 1", 0.961),
        ("distractor agreement relative clause", 0.821),
    ],
)
def test_kauf_and_ivanova_2023(real, corpora, paradigm, accuracy):
    model = models.load(real(BERT))
    pairs = minimal_pairs.read("blimp", get("en"))
    terms = [
        model.scorer.compare(pair.slot, "sentence").terms
        for pair in pairs
        if pair.groups["construction"] == paradigm
    ]
    margins = scoring.margins(model.network, terms, last_layer)
    assert (margins > 0).mean() == pytest.approx(accuracy, abs=1e-4)


@pytest.mark.parametrize(
    ("typed", "before", "forms", "after"),
    [
        ("我买了一[本|条]书。", "我买了一", ("本", "条"), "书。"),
        ("太郎[が|を]本を読んだ。", "太郎", ("が", "を"), "本を読んだ。"),
        ("iPhone[が|を]買った。", "iPhone", ("が", "を"), "買った。"),
    ],
)
def test_a_bracket_does_not_grow_in_a_script_without_spaces(typed, before, forms, after):
    slot = Slot(before, forms, after)
    assert parse_slot(typed) == slot_between(*(slot.filled(form)[0] for form in forms)) == slot


@pytest.mark.parametrize(("model", "pieces"), [(MBERT, ["本"]), (XLM_R, ["本书"])])
def test_only_the_pieces_that_a_bracket_touches_are_masked(real, model, pieces):
    answer = agreement("我买了一[本|条]书。", lang="zh", model=real(model))
    assert answer.scores.forms[0].pieces == pieces
    assert answer.ahead_from is not None


def test_each_piece_is_a_word_in_a_script_without_spaces(real):
    vocabulary = models.load(real(XLM_R)).vocabulary
    terms = models.load(XLM_R).scorer.terms.sentence("太郎が本を読んだ。")
    assert len(terms) == len(vocabulary.encode("太郎が本を読んだ。").ids) - 2
    masks = [term.cloze.ids.count(vocabulary.mask) for term in terms]
    assert set(masks[1:]) == {1}  # a bare "▁" goes with the piece after it


def test_a_lens_with_other_weights_gives_another_answer_and_run(
    tiny, saved, corpora, home, monkeypatch
):
    monkeypatch.setattr(library, "POSITIONS", 300)
    sentence, options = "The keys [are|is] late.", {"model": tiny(), "lens": "fitted"}

    def both():
        return agreement(sentence, **options), run("agreement", data=saved(sentence), **options)

    answer, result = both()
    fitted = library.lens
    monkeypatch.setattr(
        library, "lens", lambda setup: library.Lens(-fitted(setup).weight, fitted(setup).bias)
    )
    other_answer, other_result = both()
    assert other_answer.scores != answer.scores
    assert other_result.record.settings != result.record.settings
    assert not other_result.items.equals(result.items)


def test_a_starred_form_is_not_the_expected_one():
    assert parse_slot("It [*are|is] late.") == parse_slot("It [is|are] late.")


def test_a_long_typed_sentence_is_not_compared_as_a_whole(tiny):
    sentence = "The " + "key " * 100 + "[sits|are] late."
    with pytest.raises(LayerwiseError, match="the limit is 100 pieces with two forms"):
        agreement(sentence, model=tiny())
    assert set(agreement(sentence, model=tiny(), scoring="form").table["scoring"]) == {"form"}
