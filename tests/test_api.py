"""The Python API, as a notebook uses it."""

import inspect
import sys

import altair
import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
import torch
import transformers

import layerwise as lw
from layerwise.core.base import store
from layerwise.core.base.model_names import BERT
from layerwise.core.base.paths import ROOT
from layerwise.core.engine import checkpoints
from layerwise.core.engine.network import Network

pytestmark = pytest.mark.usefixtures("home")
SENTENCES = [f"The {'key ' * n}keys [are|{'is' if n % 2 else 'sit'}] late." for n in range(9)]


def loaded(folder):
    model = transformers.AutoModelForMaskedLM.from_pretrained(folder)
    return model, transformers.AutoTokenizer.from_pretrained(folder)


def test_there_is_one_import_name():
    assert lw.LayerwiseError is lw.core.LayerwiseError
    assert not {"core", "pages"} & set(sys.modules)


@pytest.mark.parametrize(
    ("ask", "sentences", "column"),
    [
        (lw.agreement, SENTENCES, "score"),
        (
            lw.gender,
            ["Then ___ was late.", "The key said that [he|she] was.", "So ___ said."],
            "share",
        ),
        (
            lw.order,
            ["The keys are late.", "The key to the cabinet is on the table."],
            "p_corrupted",
        ),
    ],
)
def test_many_sentences_give_what_each_gives_in_fewer_passes(
    tiny, corpora, any_filler, monkeypatch, ask, sentences, column
):
    monkeypatch.setattr("layerwise.core.experiments.word_order.ready_made.FIRST_USE_SENTENCES", 40)
    ask(sentences[0], model=tiny())
    passes, states = [], Network.states
    monkeypatch.setattr(
        Network, "states", lambda *args, **kw: passes.append(1) or states(*args, **kw)
    )
    with store.fresh():
        together = ask([*sentences, sentences[0]], model=tiny())
        batched = len(passes)
        alone = pd.concat(
            ask(sentence, model=tiny()).table for sentence in [*sentences, sentences[0]]
        )
    assert batched < (len(passes) - batched) / 2
    assert list(together.table["sentence"]) == list(alone["sentence"])
    assert np.allclose(together.table[column], alone[column], atol=1e-3, equal_nan=True)
    assert isinstance(together.chart(), altair.LayerChart)


@pytest.mark.parametrize(
    ("ask", "name", "lang"),
    [(lw.analyse, "tasks", "he"), (lw.head_direction, "head-direction", "ko")],
)
def test_a_batch_gives_the_shipped_examples(real, ask, name, lang):
    language = lw.core.languages.get(lang)
    sentences = [example.sentence for example in language.examples[name]]
    options = {"model": real(language.model)} | ({} if name == "tasks" else {"lang": lang})
    shipped = ask(sentences, **options).table
    with store.fresh():
        pd.testing.assert_frame_equal(ask(sentences, **options).table, shipped, atol=1e-3)


def test_a_dataframes_columns_stay_in_the_table(tiny):
    frame = pd.DataFrame({"Sentence": SENTENCES[:2], "form": ["x", "y"]}, index=[7, 3])
    table = lw.agreement(frame, model=tiny()).table
    assert dict(table[["sentence", "form_yours"]].values) == dict(frame.values)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([], "no sentences"),
        (["We [go|goes].", None], '"None" is not text'),
        (3, "not text"),
        (pd.DataFrame({"good": ["a"], "bad": ["b"]}), "run()"),
    ],
)
def test_what_is_no_sentence_is_named(given, cause):
    with pytest.raises(lw.LayerwiseError, match=cause):
        lw.agreement(given)


def test_a_dataframe_and_a_list_run_as_the_file_does(tiny, saved):
    frame = pd.DataFrame(
        {
            "Good": [f"The {n}, keys are late." for n in range(8)],
            "bad": [f"The {n}, keys is late." for n in range(8)],
            "level": [1, 2.0] * 4,
        }
    )
    frame.loc[7, "bad"] = None
    runs = [
        lw.run("agreement", model=tiny(), data=x)
        for x in (saved(frame.to_csv(index=False)), frame, frame.to_dict("records"))
    ]
    tables = [run.table[["value", "n", "skipped"]] for run in runs]
    assert tables[0].equals(tables[1])
    assert tables[0].equals(tables[2])
    pairs = lw.run(
        "agreement", model=tiny(), data=list(zip(frame["Good"], frame["bad"], strict=True))
    )
    assert pairs.items["3"].tolist() == pytest.approx(runs[0].items["3"].tolist())
    assert len(lw.run("agreement", model=tiny(), data=SENTENCES).items) == len(SENTENCES)
    assert runs[1].chart(by="level").data["series"].nunique() == 2
    with pytest.raises(lw.LayerwiseError, match='"lense" is not known'):
        lw.run("agreement", data=frame, lense="fitted")


def test_a_model_in_memory_is_read_as_it_is_now_and_left_alone(tiny):
    model, tokenizer = loaded(tiny())
    scores = lambda source: lw.agreement(SENTENCES[1], model=source).table["score"]  # noqa: E731
    assert np.allclose(scores((model, tokenizer)), scores(tiny()))
    model.bert.encoder.layer[0].output.dense.weight.data.mul_(2)
    assert not np.allclose(scores((model, tokenizer)), scores(tiny()))
    assert model(**tokenizer("The key", return_tensors="pt")).logits.requires_grad
    assert "in memory" in lw.run("agreement", model=(model, tokenizer), data=SENTENCES).title
    with pytest.raises(lw.LayerwiseError, match=r"model=\(model, tokenizer\)"):
        scores(model)


def test_a_revision_names_one_commit(real):
    commit = checkpoints.fetch(real(BERT)).revision
    assert lw.pieces("The keys", model=f"bert-base-cased@{commit}").model == f"{BERT}@{commit}"
    assert checkpoints.on_disk(f"{BERT}@{commit}").revision == commit
    assert checkpoints.on_disk(f"{BERT}@{'0' * 40}") is None


def test_states_are_the_means_of_plain_transformers_pieces(tiny):
    model, tokenizer = loaded(tiny())
    with torch.no_grad():
        output = model(**tokenizer("The cat, keys", return_tensors="pt"), output_hidden_states=True)
    hidden = torch.cat(output.hidden_states).numpy()
    expected = np.stack([hidden[:, a:b].mean(1) for a, b in ((1, 2), (2, 5), (5, 6), (6, 7))], 1)
    longer, found = lw.states(
        ["The keys to the cabinet are on the table", "The cat, keys"], model=tiny()
    )
    assert (found.words, longer.vectors.shape) == (["The", "cat", ",", "keys"], (4, 9, 32))
    assert np.allclose(found.vectors, expected, atol=1e-4)


def test_a_long_run_shows_its_progress(tiny, capsys, monkeypatch):
    lw.run("agreement", model=tiny(), data=SENTENCES)
    assert "Scoring 9 items: 0%" in capsys.readouterr().err
    monkeypatch.setenv("LAYERWISE_PROGRESS", "0")
    lw.run("agreement", model=tiny(), data=SENTENCES[:5])
    assert capsys.readouterr().err == ""


def test_a_repr_is_short_and_a_notebook_gets_a_chart(tiny):
    answers = lw.agreement(SENTENCES, model=tiny())
    for shown in (answers, answers[0], lw.stored_runs()[0]):
        assert (len(repr(shown)) < 400, "<svg" in shown._repr_html_()) == (True, True)
        assert isinstance(shown.finding, str)


@pytest.mark.parametrize(
    "name",
    [
        "agreement",
        "analyse",
        "gender",
        "head_direction",
        "order",
        "pieces",
        "run",
        "states",
        "sweep",
        "trace",
    ],
)
def test_help_gives_each_argument(name):
    function = getattr(lw, name)
    arguments = set(inspect.signature(function).parameters) - {"options"}
    arguments |= {"lens", "scoring", "finetune"} if name == "run" else set()
    assert {x for x in arguments if f"    {x}: " not in function.__doc__} == set()


def test_the_example_notebook_runs(real, tmp_path):
    real(BERT)
    notebook = nbformat.read(ROOT / "docs/example.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=600)
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())
    ]
    assert sum("<svg" in data.get("text/html", "") for data in shown) >= 2
    assert any("vega-embed" in data.get("text/html", "") for data in shown)


def test_a_slice_of_answers_is_answers(tiny):
    frame = pd.DataFrame({"sentence": SENTENCES, "Kind": range(9)})
    some = lw.agreement(frame, model=tiny())[2:4]
    assert (set(some.table["Kind"]), some.finding.count("\n")) == ({2, 3}, 1)
    run = lw.run("agreement", model=tiny(), data=frame)
    assert run.breakdown("Kind")["kind"].nunique() == 9


def test_the_english_model_refuses_german_and_takes_english_nonsense(real):
    with pytest.raises(lw.LayerwiseError, match=r"not English. Choose German"):
        lw.agreement("Die Bücher auf dem Tisch [sind|ist] neu.", model=real(BERT))
    assert lw.agreement("The slithy toves near the borogove [gyre|gyres].", scoring="form").finding
    assert lw.agreement(
        "Die Bücher hier [sind|ist] neu.", model=BERT, lang="de", scoring="form"
    ).finding
