"""Word-by-word surprisal: its numbers, its findings, its command and its page."""

import io

import numpy as np
import pandas as pd
import plain
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from page_helpers import address, charts, checked, findings, opened
from test_views import check
from tiny_models import LAYERS

import layerwise as lw
from layerwise.core.base import store
from layerwise.core.base.model_names import BERT, BERT_UNCASED, GPT2
from layerwise.core.cli import main
from layerwise.core.experiments.surprisal import views
from layerwise.core.experiments.surprisal.differences import lined_up
from layerwise.core.experiments.surprisal.sentence import Surprisal
from layerwise.core.results.table import select

HORSE, WAS_RACED = (
    "The horse raced past the barn fell.",
    "The horse that was raced past the barn fell.",
)


@pytest.mark.parametrize("architecture", ["bert", "modernbert", "gpt2", "llama"])
def test_each_cell_is_that_of_plain_transformers(tiny, architecture):
    model, tokenizer = plain.load(tiny(architecture))
    text = "The keys jingle, he said."
    table = lw.surprisal(text, model=tiny(architecture)).table
    assert select(table, layer=0)["word"].tolist() == [
        "The",
        "keys",
        "jingle",
        ",",
        "he",
        "said",
        ".",
    ]
    for word, rows in table.groupby("word"):
        parts = text.partition(word) if word != "he" else ("The keys jingle, ", "he", " said.")
        expected = np.array(plain.scores_by_layer(model, tokenizer, *parts))
        assert rows["logprob"].tolist() == pytest.approx(expected, abs=1e-3)
        assert rows["surprisal"].tolist() == pytest.approx(-expected / np.log(2), abs=2e-3)
        assert set(rows["pieces"]) == {len(list(plain.inputs(tokenizer, *parts)))}


@pytest.mark.parametrize("name", [BERT, GPT2])
@torch.no_grad()
def test_the_likeliest_word_is_the_models_first_choice(real, name):
    model, tokenizer = plain.load(real(name))
    ((ids, position, _),) = plain.inputs(tokenizer, "She poured a cup of ", "sand", " for him.")
    states = torch.stack(model.base_model(ids, output_hidden_states=True).hidden_states)
    best = plain.head_of(model)(states[:, 0, position]).argmax(-1)
    answer = lw.surprisal("She poured a cup of sand for him.", model=name)
    ours = select(answer.table, word="sand")["likeliest"].str.lstrip("…")
    assert ours.tolist() == [tokenizer.decode(piece).strip().lstrip("#") for piece in best]


def test_the_words_add_up_to_minicons_score(real):
    table = lw.surprisal("The traveler lost the souvenir.", model=real(BERT_UNCASED)).table
    assert select(table, layer=12)["logprob"].sum() == pytest.approx(-32.7798, abs=1e-3)


@torch.no_grad()
def test_word_boundaries_follow_pimentel_and_meister(tiny):
    """Their words are what spaces separate, so a word and its comma are one."""
    model, tokenizer = plain.load(tiny("gpt2"))
    words, ids, expected = ["The", " keys", " jingle,", " he", " said."], [0], []
    entries = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    spaced = torch.tensor([entry.startswith("Ġ") for entry in entries])
    ending = spaced | (torch.arange(len(entries)) == tokenizer.eos_token_id)

    def following():
        return model(torch.tensor([ids])).logits[0, -1].softmax(-1)

    for word in words:
        p = 1 / following()[ending if word[0] == " " else ~spaced].sum()
        for piece in tokenizer(word).input_ids:
            p *= following()[piece]
            ids.append(piece)
        expected.append((p * following()[ending].sum()).log().item())
    answer = lw.surprisal("".join(words), model=tiny("gpt2"), word_boundaries=True)
    ours = (
        select(answer.table, layer=LAYERS)["logprob"].groupby(np.array([0, 1, 2, 2, 3, 4, 4])).sum()
    )
    assert ours.tolist() == pytest.approx(expected, abs=1e-3)


def test_a_masked_model_needs_no_correction(tiny):
    plainly, asked = (
        lw.surprisal("The keys", model=tiny(), word_boundaries=x) for x in (False, True)
    )
    assert asked.table.equals(plainly.table)
    assert "need no correction" in " ".join(asked.notes)


def test_a_word_that_cannot_be_spelt_has_no_surprisal(tiny):
    answer = lw.surprisal("The ☃ was late.", model=tiny())
    assert set(answer.table["word"][answer.table["surprisal"].isna()]) == {"☃"}
    assert "cannot spell any" in lw.surprisal("☃", model=tiny(), lang="ko").finding


def test_a_piece_that_two_words_share_counts_once(real):
    text = 'He said "no."'
    last = select(lw.surprisal(text, model=real(GPT2)).table, layer=12)
    assert last["pieces"].tolist() == [1, 1, 1, 1, 1, 0]
    whole = plain.last_layer_score(*plain.load(GPT2), "", text, "")
    assert last["logprob"].sum() == pytest.approx(whole, abs=1e-3)


@pytest.mark.parametrize("architecture", ["bert", "gpt2"])
def test_a_long_text_is_read_whole_or_refused(tiny, architecture):
    text = "The keys are on the table. " * 12
    table = lw.surprisal(text, model=tiny(architecture)).table
    assert select(table, layer=0)["position"].tolist() == list(range(84))
    expected = plain.scores_by_layer(*plain.load(tiny(architecture)), text[:-7], "table", ".")
    assert select(table, position=82)["logprob"].tolist() == pytest.approx(expected, abs=1e-3)
    with pytest.raises(lw.LayerwiseError, match=r"has \d+ pieces.*at most 512"):
        lw.surprisal("The zebras jump. " * 60, model=tiny(architecture))


@pytest.mark.parametrize("text", ["", " \u200b", "The keys [are|is] here.", "It is ___."])
def test_what_is_no_plain_sentence_is_refused(no_model, text):
    with pytest.raises(lw.LayerwiseError, match="takes plain sentences"):
        lw.surprisal(text)


def planted(bits, sentence="a b c"):
    rows = [
        (sentence, layer, position, word, value, "x")
        for layer, values in enumerate(bits)
        for position, (word, value) in enumerate(zip(sentence.split(), values, strict=True))
    ]
    columns = ["sentence", "layer", "position", "word", "surprisal", "likeliest"]
    return pd.DataFrame(rows, columns=columns).assign(model="M", readout="raw")


@pytest.mark.parametrize(
    ("bits", "said"),
    [
        ([[1, 9, 1], [9, 2, 1], [1, 5, 1], [1, 7, 2]], "at every layer from layer 2 on."),
        ([[1, 9, 1], [1, 7, 2]], "from layer 0 on, so frequency or length may be the cause."),
        (
            [[9, 1, 1], [1, 7, np.nan]],
            "It leads the other words at the last layer, but not at the one before.",
        ),
        ([[1, 9, 1], [1, 7, 6.5]], "But c is within a bit of that, so no one word stands out."),
    ],
)
def test_the_finding_names_a_planted_word_and_layer(bits, said):
    finding = views.least_expected(planted(bits))
    assert finding.startswith("M expects b least, at 7.0 bits")
    assert finding.endswith(said)


@given(*[st.lists(st.sampled_from("abcA"), min_size=1, max_size=6)] * 2)
def test_lining_up_keeps_every_word_once_and_in_order(first, second):
    columns = list(lined_up(first, second))
    for side, words in enumerate((first, second)):
        assert [word for column in columns for word in words[column[side]]] == words


def test_two_sentences_line_up_and_differ_where_the_garden_path_ends(no_model):
    answers = lw.surprisal([HORSE, WAS_RACED], model=GPT2)
    last = select(answers.view().table, layer=12).set_index("word")["difference"]
    assert last[["The", "horse"]].tolist() == pytest.approx([0, 0], abs=1e-3)
    assert np.isnan(last["(that was)"])
    first, second = (select(x.table, layer=12, word="fell")["surprisal"].item() for x in answers)
    assert last["fell"] == pytest.approx(first - second)
    assert "differ most at fell" in answers.finding
    total = select(answers[1].table, layer=12)["surprisal"].sum()
    assert answers.view().notes[0].endswith(f"the second {total:.1f}.")


def test_a_difference_under_a_bit_is_no_finding(real):
    answers = lw.surprisal(["I saw the cat.", "I saw the cat. Yes."], model=real(GPT2))
    assert "less than a bit" in answers.finding


def test_every_view_says_only_what_its_table_has(no_model):
    third = "I take my coffee with cream and dog."
    bert, gpt2 = (lw.surprisal([HORSE, WAS_RACED, third], model=x) for x in (BERT, GPT2))
    for answers in ([bert[0]], bert[:2], [bert[0], gpt2[0]], [*bert[:2], *gpt2[:2]], gpt2):
        assert "<svg" in check(Surprisal.view_of(list(answers))).svg()
    check(views.grid(bert[0], in_bits=True))


@pytest.mark.parametrize("name", [BERT, GPT2])
def test_the_examples_have_not_drifted(real, name):
    stored = lw.surprisal(HORSE, model=real(name), lens="fitted").table["logprob"]
    with store.fresh():
        now = lw.surprisal(HORSE, model=name, lens="fitted").table["logprob"]
    assert now.tolist() == pytest.approx(stored.tolist(), abs=1e-3)


def test_the_command(no_model, capsys):
    assert not main(["surprisal", HORSE, WAS_RACED, "--model", "gpt2", "--format", "csv"])
    out, said = capsys.readouterr()
    columns = "sentence layer position word logprob surprisal pieces likeliest model readout"
    assert list(pd.read_csv(io.StringIO(out))) == columns.split()
    assert "differ most at fell" in said


def test_the_page_opens_answered_and_sets_two_models_on_one_chart(no_model):
    assert charts(app := opened("surprisal")) == 3
    assert "differ most at fell" in findings(app)[0]
    app = opened("surprisal", against=GPT2, second="")
    assert [said.split(" expects")[0] for said in findings(app)[:2]] == ["BERT cased", "GPT-2"]


def test_the_second_sentence_stays_while_the_first_is_edited(tiny):
    app = opened("surprisal", model=tiny("gpt2"), sentence="The key is.", second="The keys is.")
    checked(app.text_input(key="sentence").set_value("The table is.").run())
    assert (address(app)["second"], charts(app)) == ("The keys is.", 3)
    assert charts(opened("surprisal", model=tiny(), sentence="The keys [are|is] late.")) == 3


def test_a_causal_models_first_word_is_not_its_least_expected(real):
    answer = lw.surprisal("Tomorrow the kids is at home.", model=real(GPT2))
    assert answer.table.query("layer == 12")["surprisal"].argmax() == 0
    assert "Tomorrow" not in answer.finding
