import numpy as np
import plain
import pytest
import torch
from tiny_models import LAYERS

from layerwise.core import LayerwiseError, trace
from layerwise.core.base import store
from layerwise.core.base.model_names import BERT, XLM_R
from layerwise.core.engine import models
from layerwise.core.experiments.agreement import tracing as instrument

KEYS = "The keys to the cabinet [are|is] on the table."
KEY = "The key to the cabinet [are|is] on the table."


@pytest.fixture
def any_gap(monkeypatch):
    """Random weights care little for the cue."""
    monkeypatch.setitem(instrument.LEAST_GAP, "exact", 1e-3)
    monkeypatch.setattr(instrument, "LEAST_SHARE", 0)


def effects(answer):
    return np.array(answer.effects.effects)


@torch.no_grad()
def by_hooks(folder, befores, forms, after):
    """One patch at a time, with plain transformers. Each word here before the slot is one piece."""
    model, tokenizer = plain.load(folder)
    body = model.base_model
    modules = [getattr(body, "embeddings_project", body.embeddings), *body.encoder.layer]

    def margin(before, layer=0, position=None):
        scores = []
        for form in forms:
            scores.append(0)
            both = (
                plain.masked_inputs(tokenizer, its, form, after) for its in (befores[0], before)
            )
            for (source, *_), (ids, at, piece) in zip(*both, strict=True):
                states = model.base_model(source, output_hidden_states=True).hidden_states[layer]

                def patch(_module, _inputs, output, states=states):
                    if position is not None:
                        output[0, position + 1] = states[0, position + 1]

                with modules[layer].register_forward_hook(patch):
                    scores[-1] += model(ids).logits[0, at].log_softmax(-1)[piece].item()
        return scores[0] - scores[1]

    ours, theirs = map(margin, befores)
    words = range(len(befores[0].split()))
    patched = [[margin(befores[1], layer, word) for word in words] for layer in range(len(modules))]
    return (np.array(patched) - theirs) / (ours - theirs)


@pytest.mark.parametrize("architecture", ["bert", "roberta", "electra", "mobilebert"])
@pytest.mark.parametrize("forms", [("are", "is"), ("sits", "are")])
def test_effects_are_those_of_plain_hooks(tiny, any_gap, architecture, forms):
    folder = tiny(architecture)
    befores = "The keys to the cabinet ", "The table to the cabinet "
    typed = (f"{before}[{'|'.join(forms)}] late." for before in befores)
    found = effects(trace(*typed, model=folder))
    assert found[:, :5] == pytest.approx(by_hooks(folder, befores, forms, " late."), abs=5e-3)


@pytest.mark.parametrize(
    "architecture", ["bert", "albert", "distilbert", "modernbert", "deberta-v2"]
)
def test_the_cue_holds_it_all_at_first_and_the_slot_at_last(tiny, any_gap, architecture):
    answer = trace(KEYS, KEY, model=tiny(architecture))
    words = ["The", "keys", "to", "the", "cabinet", "___", "on", "the", "table", "."]
    assert answer.table["word"].tolist() == words * (LAYERS + 1)
    assert effects(answer)[[0, -1]] == pytest.approx(np.eye(10)[[1, 5]], abs=5e-3)


def test_small_batches_change_nothing(tiny, any_gap, monkeypatch):
    whole = effects(trace(KEYS, KEY, model=tiny()))
    monkeypatch.setattr(models.load(tiny()).network, "batch_tokens", 30)
    with store.fresh():
        assert effects(trace(KEYS, KEY, model=tiny())) == pytest.approx(whole, abs=5e-3)


@pytest.mark.parametrize("architecture", ["bert", "electra"])
@pytest.mark.parametrize(("ours", "theirs"), [("dogs", "key"), ("key", "dogs")])
def test_a_word_takes_the_place_of_one_with_other_pieces(tiny, any_gap, architecture, ours, theirs):
    """Against splicing by hand: the spliced states go through plain transformers' later blocks."""
    typed = (f"The {cue} [are|is] late." for cue in (ours, theirs))
    answer = trace(*typed, model=tiny(architecture))
    model, tokenizer = plain.load(tiny(architecture))
    inputs = [tokenizer(f"The {c} [MASK] late.", return_tensors="pt") for c in (ours, theirs)]
    source, target = (
        model.base_model(**x, output_hidden_states=True).hidden_states for x in inputs
    )
    are, is_ = tokenizer.convert_tokens_to_ids(["are", "is"])

    def margin(x, layer):
        for block in model.base_model.encoder.layer[layer:]:
            x = block(x)
        head = getattr(model, "cls", None) or torch.nn.Sequential(
            model.generator_predictions, model.generator_lm_head
        )
        logits = head(x)[0, -4]
        return (logits[are] - logits[is_]).item()

    low, high = margin(target[0], 0), margin(source[0], 0)
    spliced = [
        torch.cat([t[:, :2], s[:, 2:-4], t[:, -4:]], 1) for s, t in zip(source, target, strict=True)
    ]
    expected = [(margin(x, layer) - low) / (high - low) for layer, x in enumerate(spliced)]
    assert not answer.effects.masked
    assert effects(answer)[:, 1] == pytest.approx(expected, abs=5e-3)
    assert effects(answer)[-1] == pytest.approx([0, 0, 1, 0, 0], abs=5e-3)


def test_a_changed_word_with_no_effect_is_not_where_it_starts(real):
    sentence, contrast = KEYS, "The key to the cabinet [are|is] on the desk."
    assert trace(sentence, contrast, model=real(BERT)).starts_at == ["keys"]


def test_the_cue_is_found_with_the_wrong_form_first(real):
    answer = trace(KEYS.replace("are|is", "is|are"), model=real(BERT))
    assert answer.effects.proposed == KEY.replace("are|is", "is|are")


@pytest.mark.parametrize(
    ("lang", "sentence"), [("fr", "Ma robe est [verte|vert]."), ("de", "Du [hast|hat] keine Zeit.")]
)
def test_no_contrast_is_proposed_where_number_is_not_the_cue(real, corpora, lang, sentence):
    with pytest.raises(instrument.NoContrastError):
        trace(sentence, model=real(XLM_R), lang=lang)


def test_a_contrast_that_does_not_line_up_is_masked(tiny, any_gap):
    answer = trace("The keys [are|is] late.", "The table on the key ___ late.", model=tiny())
    assert answer.effects.masked
    assert set(answer.table["contrast"]) == {"The [MASK] [are|is] late."}
    assert effects(answer)[0] == pytest.approx([0, 1, 0, 0, 0], abs=5e-3)


def test_a_forgotten_full_stop_is_no_cue(tiny, any_gap):
    assert (
        trace(KEYS, KEY.rstrip("."), model=tiny()).effects == trace(KEYS, KEY, model=tiny()).effects
    )


def test_an_unknown_word_of_the_contrast_is_shown(tiny, any_gap):
    answer = trace("The keys [are|is] late.", "The 🔑 ___ late.", model=tiny())
    assert answer.effects.seen.unknown == ["🔑"]


@pytest.mark.parametrize(
    ("sentence", "contrast", "cause"),
    [
        (KEYS, KEYS, "changes no word"),
        ("The key [is|are] late.", "The key and the dog ___ late.", "only adds words"),
        (KEYS, KEY.replace("are", "were"), "lists other forms"),
        ("The keys ___ here.", KEY, "lists 0 forms"),
        ("the " * 50 + KEYS, KEY, "60 words"),
        ("Quickly [are|is] on.", None, "no contrast can be proposed"),
    ],
)
def test_mistakes(tiny, sentence, contrast, cause):
    with pytest.raises(LayerwiseError, match=cause):
        trace(sentence, contrast, model=tiny())


def test_a_contrast_that_does_not_matter_is_refused(real):
    with pytest.raises(LayerwiseError, match="next to no gap"):
        trace(
            "The keys [are|is] on the table, I think.",
            "The keys [are|is] on the table, I believe.",
            model=real(BERT),
        )


@pytest.mark.parametrize(
    ("model", "lang", "sentence", "proposed"),
    [
        (BERT, "en", "The dogs near the gate [bark|barks] at night.", "The dog near"),
        (BERT, "en", "The leaves on the tree [are|is] green.", "The leaf on"),
        (XLM_R, "ru", "Книги этого автора [были|была] на полке.", "Книга этого"),
        (XLM_R, "de", "Die Kinder im Haus [sind|ist] müde.", "Das Kind im"),
    ],
)
def test_number_travels_from_the_proposed_subject(real, corpora, model, lang, sentence, proposed):
    answer = trace(sentence, model=real(model), lang=lang)
    assert answer.effects.proposed.startswith(proposed)
    assert effects(answer)[1:4, answer.effects.cues].sum(1).min() > 0.7
    assert 4 < answer.handover <= 12
