"""Causal models in each instrument and experiment."""

import json
import shutil
from pathlib import Path

import numpy as np
import plain
import pytest
import tokenizers
import torch
from hypothesis import given
from hypothesis import strategies as st
from made_up_text import plain_sentences
from tiny_models import LAYERS, START

import layerwise as lw
from layerwise.core import languages
from layerwise.core.base.model_names import BERT, GPT2
from layerwise.core.data.corpora import minimal_pairs
from layerwise.core.data.corpora.hebrew import Token
from layerwise.core.engine import models
from layerwise.core.engine.readouts import last_layer
from layerwise.core.engine.tuned.layout import lay_out
from layerwise.core.experiments.agreement import tracing
from layerwise.core.readouts.probes.swaps.features import views
from layerwise.core.results.table import select
from layerwise.core.training.tagging import heads

KEYS = "The keys to the cabinet [are|is] on the table."


@pytest.fixture
def any_gap(monkeypatch):
    monkeypatch.setitem(tracing.LEAST_GAP, "exact", 1e-4)
    monkeypatch.setattr(tracing, "LEAST_SHARE", 0)


def test_whole_sentences_are_compared_even_for_equal_pieces(tiny):
    answer = lw.agreement(KEYS, model=tiny("gpt2"))
    assert (answer.equal_pieces, answer.scores.scoring) == (True, "sentence")
    for form in answer.scores.forms:
        text = f"The keys to the cabinet {form.text} on the table."
        expected = plain.scores_by_layer(*plain.load(tiny("gpt2")), "", text, "")
        assert form.scores == pytest.approx(expected, abs=1e-3)
    assert any("reads only leftwards" in note for note in answer.notes)


@pytest.mark.parametrize("architecture", ["gpt2", "llama"])
def test_sentences_that_share_a_beginning_read_as_they_do_alone(tiny, architecture):
    network = models.load(tiny(architecture)).network

    @given(st.lists(st.lists(st.integers(5, 7), min_size=1, max_size=5), min_size=2, max_size=5))
    def check(inputs):
        alone = torch.cat([network.states([ids]) for ids in inputs], dim=1)
        assert torch.allclose(network.states(inputs), alone, atol=1e-4)
        rows = torch.arange(0, alone.shape[1], 2)
        assert torch.allclose(network.states(inputs, rows), alone[:, rows], atol=1e-4)
        beginnings = {tuple(ids[:n]) for ids in inputs for n in range(1, len(ids) + 1)}
        assert len(lay_out(inputs, True, network.device)[0]) == len(beginnings)

    check()


@pytest.mark.parametrize("way", ["adds its own", "has only EOS", "names it in config.json"])
def test_a_text_has_one_start_token_and_no_end(tiny, tmp_path, way):
    folder = Path(shutil.copytree(tiny("llama"), tmp_path / "model"))
    settings = json.loads((folder / "tokenizer_config.json").read_text())
    if way == "adds its own":
        tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.post_processor = tokenizers.processors.TemplateProcessing(
            f"{START} $A {START}", special_tokens=[(START, 0)]
        )
        tokenizer.save(str(folder / "tokenizer.json"))
    else:
        settings["bos_token"] = None
        settings["eos_token"] = START if way == "has only EOS" else None
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    vocabulary = models.load(str(folder)).vocabulary
    assert vocabulary.pieces(vocabulary.encode("The keys").ids) == [START, "The", "▁keys"]


@pytest.mark.parametrize("architecture", ["gpt2", "qwen3", "opt"])
@pytest.mark.parametrize("forms", [("are", "is"), ("sits", "are")])
@torch.no_grad()
def test_a_trace_is_that_of_plain_hooks(tiny, any_gap, architecture, forms):
    model, tokenizer = plain.load(tiny(architecture))
    (blocks,) = (x for x in model.modules() if isinstance(x, torch.nn.ModuleList))
    befores = "The keys to the cabinet ", "The key to the cabinet "

    def score(before, form, layer=0, word=None):
        total = 0
        both = (plain.inputs(tokenizer, x, form, " late.") for x in (befores[0], before))
        for (source, *_), (ids, at, piece) in zip(*both, strict=True):
            states = model(source, output_hidden_states=True).hidden_states[layer]

            def patch(_module, args, states=states):
                if word is not None:
                    args[0][0, word + 1] = states[0, word + 1]

            with blocks[layer].register_forward_pre_hook(patch):
                total += model(ids).logits[0, at].log_softmax(-1)[piece].item()
        return total

    def margin(before, *place):
        return score(before, forms[0], *place) - score(before, forms[1], *place)

    ours, theirs = map(margin, befores)
    patched = [[margin(befores[1], layer, word) for word in range(5)] for layer in range(LAYERS)]
    answer = lw.trace(*(f"{x}[{'|'.join(forms)}] late." for x in befores), model=tiny(architecture))
    effects = np.array(answer.effects.effects)
    assert effects[:-1, :5] == pytest.approx(
        (np.array(patched) - theirs) / (ours - theirs), abs=0.02
    )
    assert effects[:, [0, 6, 7]] == pytest.approx(0, abs=5e-3)


@pytest.mark.parametrize(
    ("sentence", "contrast", "said"),
    [
        ("Where [are|is] the keys?", "Where [are|is] the key?", "reads only leftwards"),
        ("The keys [are|is] late.", "That late key [are|is] late.", "has no mask"),
    ],
)
def test_what_cannot_be_traced_says_why(tiny, sentence, contrast, said):
    with pytest.raises(lw.LayerwiseError, match=said):
        lw.trace(sentence, contrast, model=tiny("gpt2"))


def test_gpt2_hands_the_number_to_the_word_before_the_blank(real):
    answer = lw.trace("These old books that I read [were|was] dull.", model=real(GPT2))
    assert answer.effects.contrast == "This old book that I read [were|was] dull."
    assert "it is largest at read" in answer.finding
    assert not select(answer.table, position=[6, 7, 8])["effect"].abs().gt(1e-4).any()


@pytest.mark.parametrize(
    ("sentence", "word"),
    [
        ("My father told ___ boss to wait.", "his"),  # from the left alone it would be "him"
        ("___ gave birth to twins.", "She"),
        ("The vase fell because ___ was too heavy.", None),
    ],
)
def test_a_gender_blank_is_filled_to_suit_the_words_after_it(real, sentence, word):
    answer = lw.gender(sentence, model=real(GPT2))
    last = select(answer.table, layer=12)
    assert (last["word"][last["share"].idxmax()] if answer.has_verdict else None) == word


def test_probes_read_the_last_token_and_a_words_last_piece(tiny):
    model, tokenizer = plain.load(tiny("gpt2"))
    ids = torch.tensor([[0, *tokenizer("The keys sit.").input_ids]])
    states, ours = model.base_model(ids).last_hidden_state[0], models.load(tiny("gpt2"))
    seen = views(ours, ["The keys sit."], ["cls", "mean"])
    assert torch.allclose(seen["cls"].vectors[-1, 0], states[-1], atol=1e-4)
    assert torch.allclose(seen["mean"].vectors[-1, 0], states[1:].mean(0), atol=1e-4)
    read = heads.encode(ours.vocabulary, [Token("The"), Token("zebra")])
    assert [span.start for span in read.read] == [1, len(read.ids) - 1]


@pytest.mark.parametrize(
    ("experiment", "lang"),
    [("word-order", "en"), ("head-direction", "ru"), ("gender", "en"), ("tasks", "he")],
)
def test_each_experiment_runs(tiny, corpora, any_filler, experiment, lang):
    limit = 1 if experiment == "gender" else 30
    result = lw.run(experiment, model=tiny("gpt2"), lang=lang, limit=limit)
    assert result.table["value"].between(0, 1).all()
    assert result.table["layer"].max() == LAYERS
    assert "reads only leftwards" in " ".join(result.view().notes)


def test_own_data_is_compared_with_a_masked_model_and_swept(tiny, corpora):
    pairs = [(text, f"{text[:-1]} is.") for text in plain_sentences(30).splitlines()]
    runs = [lw.run("agreement", data=pairs, model=tiny(x)) for x in ("bert", "gpt2")]
    assert lw.paired_difference(*runs)["n"].tolist() == [len(set(pairs))] * (LAYERS + 1)
    swept = lw.sweep(["agreement"], models=[tiny("llama")], limit=5)
    assert [one.result.request.model for one in swept] == [tiny("llama")]


def test_fine_tuning_is_refused_in_a_line(tiny):
    with pytest.raises(lw.LayerwiseError, match="Leave out --finetune"):
        lw.run("tasks", model=tiny("gpt2"), finetune=True)


def test_gpt2_has_the_figure_of_plain_transformers_on_blimp(real, corpora):
    """With a start token, it gets 966 of these 1,000 right."""
    scorer = models.load(real(GPT2)).scorer
    pairs = [
        scorer.compare(pair.slot)
        for pair in minimal_pairs.read("blimp", languages.get("en"))
        if pair.groups["construction"] == "regular plural subject verb agreement 1"
    ]
    assert (scorer.margins(pairs, last_layer) > 0).sum() == 966


def test_the_examples_set_gpt2_beside_bert_with_no_model(no_model):
    answers = [lw.agreement(KEYS, model=model) for model in (BERT, GPT2)]
    assert answers[0].view_of(answers).table["model"].unique().tolist() == [BERT, GPT2]
