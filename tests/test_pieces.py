import pytest
from transformers import AutoTokenizer

from layerwise.core import LayerwiseError, pieces, run, stored_runs
from layerwise.core.base.model_names import ALEPHBERT, ALEPHBERT_GIMMEL, MBERT, XLM_R
from layerwise.core.cli import main
from layerwise.core.engine import models
from layerwise.core.engine.tokenizer_files import SPECIAL_TOKENS
from layerwise.core.results.record import Request
from layerwise.core.results.table import select


@pytest.fixture(autouse=True)
def no_weights(monkeypatch):
    monkeypatch.setattr(models, "load", None)


@pytest.mark.parametrize("name", [MBERT, XLM_R])
def test_pieces_are_the_tokenizers(real, name):
    sentence = "הַיֶּלֶד נסע מטבריה to Zxq-ville"
    table = pieces(sentence, model=real(name)).table
    assert table["word"].tolist() == sentence.split()
    assert " ".join(table["pieces"]).split() == AutoTokenizer.from_pretrained(name).tokenize(
        sentence
    )
    assert table["count"].tolist() == [len(its.split()) for its in table["pieces"]]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (["Мой", "мои", "##ка"], ["Мой", "Мой ##ка", "[UNK]"]),
        (["мои", "##ка"], ["мои", "мои ##ка", "[UNK]"]),
    ],
)
def test_a_bare_vocabulary_keeps_what_it_has_entries_for(tmp_path, capsys, entries, expected):
    lines = [*SPECIAL_TOKENS, "a\x1cb", *entries]
    (tmp_path / "vocab.txt").write_bytes("\r\n".join([*lines, ""]).encode())
    answer = pieces("Мой Мойка дом", model=str(tmp_path))
    assert (answer.table["pieces"].tolist(), answer.cuts.vocabulary_size) == (expected, len(lines))
    assert main(["pieces", "дом", "--model", str(tmp_path), "--format", "csv"]) == 0
    assert capsys.readouterr().out.startswith(
        "sentence,word,count,pieces,model,position,unknown\nдом,дом,1,[UNK],"
    )


def test_a_vocabulary_is_read_as_an_editor_leaves_it(tmp_path):
    file = tmp_path / "vocab.txt"
    file.write_text(" \n".join([*SPECIAL_TOKENS, "cat", "##s", "", ""]))
    answer = pieces("cats", model=str(tmp_path))
    assert (answer.table["pieces"].item(), answer.cuts.vocabulary_size) == ("cat ##s", 7)
    file.write_text("<unk>\t0\ncat\t-3.2\n")
    with pytest.raises(LayerwiseError, match=r"no line that is just \[UNK\]"):
        pieces("cats", model=str(tmp_path))


def test_a_word_that_cannot_be_spelt_is_not_whole(tmp_path):
    (folder := tmp_path / "model").mkdir()
    (folder / "vocab.txt").write_text("\n".join([*SPECIAL_TOKENS, "cat", "##s"]))
    (text := tmp_path / "text.txt").write_text("cat cats 고양이 개", encoding="utf-8")
    result = run("splits", model=str(folder), lang="en", data=text)
    shares = dict(result.table[["condition", "value"]].values)
    assert shares == {"1": 0.25, "2": 0.25, "3+": 0, "unknown": 0.5}
    assert result.record.facts["pieces per word"] == 1.5


@pytest.mark.parametrize(
    ("name", "share"),
    [(MBERT, 0.464), (XLM_R, 0.508), (ALEPHBERT, 0.832), (ALEPHBERT_GIMMEL, 0.891)],
)
def test_one_piece_shares_of_the_treebank(real, corpora, name, share):
    table = run("splits", model=real(name) if name in (MBERT, XLM_R) else name).table
    whole = select(table, metric="share", condition="1").iloc[0]
    assert (whole["value"], whole["n"]) == (pytest.approx(share, abs=0.0006), 8827)
    assert table.groupby("metric")["value"].sum().tolist() == pytest.approx([1, 1], abs=1e-5)
    (shipped,) = (
        r for r in stored_runs("splits") if r.shipped and r.request == Request("splits", name, "he")
    )
    assert table.drop(columns="run").equals(shipped.table.drop(columns="run"))


def test_a_larger_trained_vocabulary_splits_fewer_words(corpora, monkeypatch):
    monkeypatch.setattr("layerwise.core.experiments.splits.measuring.SIZES", (400, 1600, 6400))
    whole = select(run("splits", model="wordpiece", lang="it", limit=200).table, condition="1")
    assert whole["group"].tolist() == ["size=400", "size=1600", "size=6400"]
    assert (whole["low"].to_numpy()[1:] > whole["high"].to_numpy()[:-1]).all()
