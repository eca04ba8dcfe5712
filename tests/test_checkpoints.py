"""Checkpoints as people have saved them. Each is read right, or refused."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import plain
import pytest
import safetensors.torch
import torch
import transformers
from tiny_models import save_tiny

from layerwise import LayerwiseError, agreement, pieces, states
from layerwise.core.base.model_names import BERT, BERT_UNCASED, MBERT, MODERNBERT, XLM_R
from layerwise.core.data.corpora import sentences
from layerwise.core.engine import checkpoints
from layerwise.core.engine.tokenizer_files import read_vocabulary
from layerwise.core.serving import visitors

pytestmark = pytest.mark.usefixtures("home")
KEYS = "The keys [are|sits] late."


def scores(folder):
    return agreement(KEYS, model=str(folder)).table["logprob"].tolist()


def last_layer(folder, **changes):
    model, tokenizer = plain.load(folder, **changes)
    return [
        plain.last_layer_score(model, tokenizer, "The keys ", x, " late.") for x in ("are", "sits")
    ]


def configure(folder, file="config.json", **changes):
    settings = json.loads((folder / file).read_text()) | changes
    (folder / file).write_text(json.dumps({k: v for k, v in settings.items() if v is not None}))


def take_tensors(folder):
    file = folder / "model.safetensors"
    tensors = {name: x.clone() for name, x in safetensors.torch.load_file(file).items()}
    file.unlink()
    return tensors


def add_tensor(folder, name):
    safetensors.torch.save_file(
        take_tensors(folder) | {name: torch.ones(3, 8)}, folder / "model.safetensors"
    )


@pytest.fixture
def copy(tiny, tmp_path):
    return lambda architecture="bert": Path(
        shutil.copytree(tiny(architecture), tmp_path / architecture)
    )


@pytest.mark.parametrize(
    "name", [BERT, BERT_UNCASED, MBERT, XLM_R, "FacebookAI/roberta-base", MODERNBERT]
)
def test_a_tokenizer_read_directly_is_transformers_own(real, corpora, name):
    vocabulary = read_vocabulary(checkpoints.fetch(real(name)), 512)
    theirs = transformers.AutoTokenizer.from_pretrained(name)
    texts = [s.text for x in sentences.atlas_languages() for s in sentences.read("ntrex", x)[:15]]
    texts = [text for text in texts if not set(text) & set(map(chr, vocabulary._plain))]
    texts = [text for text in texts if len(theirs(text).input_ids) <= 512]
    assert len(texts) > 150
    assert [list(vocabulary.encode(text).ids) for text in texts] == theirs(texts).input_ids
    assert (vocabulary.mask, vocabulary.unknown) == (theirs.mask_token_id, theirs.unk_token_id)


@pytest.mark.parametrize("without", [None, "post_processor"])
def test_a_cased_tokenizer_without_its_settings_keeps_its_capitals(copy, tiny, without):
    (folder := copy()).joinpath("tokenizer_config.json").unlink()
    configure(folder, "tokenizer.json", **{without: None} if without else {})
    assert pieces("The the", model=str(folder)).table["pieces"].tolist() == ["The", "the"]
    assert scores(folder) == scores(tiny())


def test_a_tokenizer_that_is_only_a_sentencepiece_file(real, tmp_path):
    for name in ("config.json", "sentencepiece.bpe.model"):
        shutil.copy(checkpoints.fetch(real(XLM_R)).folder / name, tmp_path)
    text = "Мама купила שולחן, didn't she?"
    assert pieces(text, model=str(tmp_path)).cuts == pieces(text, model=XLM_R).cuts


@pytest.mark.parametrize("architecture", ["bert", "electra"])
def test_relative_positions_are_refused(copy, architecture):
    configure(folder := copy(architecture), position_embedding_type="relative_key")
    with pytest.raises(LayerwiseError, match="relative_key positions"):
        scores(folder)


@pytest.mark.parametrize("architecture", ["bert", "electra"])
def test_encoder_weights_that_would_go_unused_are_refused(copy, architecture):
    expected = scores(folder := copy(architecture))
    for harmless in (f"{architecture}.pooler.dense.weight", "classifier.weight"):
        add_tensor(folder, harmless)
    assert scores(folder) == expected
    configure(folder, num_hidden_layers=2)
    with pytest.raises(LayerwiseError, match=r"would go unused, such as .*layer\.2"):
        scores(folder)
    configure(folder, num_hidden_layers=4)
    with pytest.raises(LayerwiseError, match="lacks 16 of its encoder's weights"):
        scores(folder)
    configure(folder, num_hidden_layers=3)
    add_tensor(folder, f"{architecture}.encoder.layer.0.adapter.weight")
    with pytest.raises(LayerwiseError, match="adapter"):
        scores(folder)


@pytest.mark.parametrize("architecture", ["deberta", "deberta-v2"])
def test_debertas_own_head_is_found(tmp_path, architecture):
    folder = Path(save_tiny(tmp_path, architecture, legacy=False))
    expected = last_layer(folder)
    configure(folder, legacy=None)
    assert scores(folder)[-2:] == pytest.approx(expected, abs=1e-3)
    add_tensor(folder, "mask_predictions.dense.weight")
    with pytest.raises(LayerwiseError, match="not trained to fill in words"):
        scores(folder)
    assert states("The keys", model=str(folder)).vectors.shape == (4, 2, 32)


@pytest.mark.parametrize("architecture", ["bert", "roberta"])
def test_a_decoder_that_is_not_the_embeddings(tmp_path, architecture):
    folder = save_tiny(tmp_path, architecture, tie_word_embeddings=False)
    assert scores(folder)[-2:] == pytest.approx(last_layer(folder), abs=1e-3)


@pytest.mark.parametrize("how", ["pickle", "old pickle with old names", "shards", "half"])
def test_other_ways_of_saving_the_weights(copy, tiny, how):
    folder, model = copy(), plain.load(tiny())[0]
    take_tensors(folder)
    tensors = model.state_dict() | {"bert.embeddings.position_ids": torch.arange(512)[None]}
    if "old" in how:
        tensors = {
            name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): x
            for name, x in tensors.items()
        }
    if "pickle" in how:
        torch.save(
            tensors, folder / "pytorch_model.bin", _use_new_zipfile_serialization=how == "pickle"
        )
    else:
        (model.half() if how == "half" else model).save_pretrained(folder, max_shard_size="50KB")
    assert scores(folder)[-2:] == pytest.approx(last_layer(folder), abs=1e-3)


def test_visitors_can_use_an_allowed_pickle_and_never_see_its_path(copy, tiny, monkeypatch):
    folder, broken, expected = copy(), copy("electra"), scores(tiny())
    torch.save(take_tensors(folder), folder / "pytorch_model.bin")
    take_tensors(broken)
    monkeypatch.setenv(visitors.MODELS_SETTING, json.dumps([str(folder), str(broken)]))
    visitors.serve(shared=True)
    assert scores("bert") == expected
    with pytest.raises(LayerwiseError, match="does not load") as refused:
        scores("electra")
    assert str(broken.parent) not in str(refused.value)


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["pieces", "Some new words."], "torch"),
        (["pieces", "מילים חדשות", "--model", "onlplab/alephbert-base"], "torch"),
        (["run", "splits", "--model", "wordpiece", "--lang", "ko", "--limit", "5"], "torch"),
        (["agreement", "New cats [are|is] here."], "transformers"),
        (["surprisal", "New cats are here.", "--model", "gpt2"], "transformers"),
        (["pieces", "Some new words.", "--model", "gpt2"], "torch"),
        (["order", "New cats are here."], "transformers"),
        (["analyse", "מילים חדשות"], "transformers"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_a_command_imports_only_what_it_needs(real, corpora, words, unwanted):
    real(BERT), real(XLM_R), real("openai-community/gpt2")
    script = "import sys; from layerwise.core.cli import main;"
    script += f"sys.exit(main() or {unwanted!r} in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", script, *words], capture_output=True).returncode == 0
    )
