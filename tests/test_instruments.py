import pytest

from layerwise.core import LayerwiseError, agreement, gender, head_direction, order
from layerwise.core.base import progress
from layerwise.core.engine import models
from layerwise.core.experiments.agreement.sentence import Agreement
from layerwise.core.experiments.shared.forms import Form, FormScores
from layerwise.core.experiments.shared.reading import Seen


def with_margins(margins):
    scores = {"a": margins, "b": [0] * len(margins), "c": [-9] * len(margins)}
    forms = [Form(text, [text], by_layer, by_layer) for text, by_layer in scores.items()]
    return Agreement("", "M", FormScores(forms, "form", []), Seen([], []))


@pytest.mark.parametrize(
    ("margins", "layer"), [([1, 1, 1], 0), ([1, -1, 1], 2), ([-1, 0, 1], 2), ([1, 1, 0], None)]
)
def test_a_form_stays_ahead_only_by_strict_wins(margins, layer):
    assert with_margins(margins).ahead_from == layer


@pytest.mark.parametrize(("margins", "credited"), [([1, 1, 1], 0), ([1, -1, 1], 0), ([0, 1, 1], 1)])
def test_a_lead_that_layer_0_has_is_not_credited_to_a_later_layer(margins, credited):
    said = str(with_margins(margins).finding)
    assert ("stays ahead from" in said, "leads at layer 0" in said) == (credited, not credited)


@pytest.mark.parametrize("forms", ["are|is", "are|is|sit"])
def test_shares_are_a_softmax_over_the_scores(tiny, forms):
    table = agreement(f"The keys [{forms}] late.", model=tiny()).table
    probability = 2.718281828 ** table["score"]
    expected = probability / probability.groupby(table["layer"]).transform("sum")
    assert table["share"].tolist() == pytest.approx(expected.tolist(), rel=1e-5)


def test_a_sentence_asked_before_needs_no_model(tiny, home, monkeypatch):
    first = agreement("The keys [are|is] late.", model=tiny())
    monkeypatch.setattr(models, "load", None)
    assert agreement("The  keys [are | is] late.", model=tiny()).scores == first.scores


def test_another_model_trains_its_probe_once(tiny, home, corpora, monkeypatch):
    monkeypatch.setattr("layerwise.core.experiments.word_order.ready_made.FIRST_USE_SENTENCES", 60)
    labels = []
    for sentence in ("The keys are late.", "The key is late."):
        labels.append(set())
        with progress.reporting(lambda update: labels[-1].add(update.label)):
            assert len(order(sentence, model=tiny()).table) == 4
    assert "Training probes" in labels[0]
    assert labels[1] == set()


def test_a_blank_is_scored_as_both_genders_whole_forms(tiny, home, any_filler):
    blank = gender("The key said that ___ was late.", model=tiny()).table
    listed = agreement("The key said that [he|she] was late.", model=tiny()).table
    assert blank["word"].tolist() == listed["form"].tolist()
    assert blank["share"].tolist() == pytest.approx(listed["share"].tolist(), rel=1e-4)
    assert blank["probability"].tolist() == pytest.approx(
        (2.718281828 ** listed["logprob"]).tolist(), rel=1e-4
    )


@pytest.mark.parametrize(
    ("ask", "sentence", "options", "cause"),
    [
        (gender, "그는 ___ 말했다.", {"lang": "ko"}, "Korean has no gender agreement"),
        (gender, "On ___ tu.", {"lang": "pl"}, "List a masculine and a feminine form"),
        (gender, "Then [he|she|it] left.", {}, "lists 3 forms"),
        (gender, "[Das|Die] Kind lacht.", {"lang": "de"}, "lists a neuter form"),
        (gender, "I saw [him|himself].", {}, "two masculine forms"),
        (gender, "Then ___ left.", {"protocol": "best"}, 'Protocol "best"'),
        (agreement, "The keys ___ here.", {}, r"\[are\|is\]"),
        (agreement, "Дети [читают|читает].", {}, "Choose Russian"),
        (agreement, "a " * 6000, {}, "12,000 characters"),
        (order, "a b " * 300, {}, "600 words, and the limit is 500"),
        (order, "Hello, world!", {}, "no two different words side by side"),
        (order, "The keys ___ here.", {}, "plain sentence"),
        (order, "To jest dobre.", {"lang": "pl"}, "no text to train"),
        (head_direction, "Он спит.", {}, "no verb directly before a noun"),
        (head_direction, "Cats eat fish.", {"lang": "en"}, "ru or ko"),
    ],
)
def test_mistakes_are_named_before_any_model_loads(ask, sentence, options, cause, monkeypatch):
    monkeypatch.setattr(models, "load", None)
    with pytest.raises(LayerwiseError, match=cause):
        ask(sentence, **options)
