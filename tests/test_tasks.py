from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from layerwise.core import LayerwiseError, analyse, run, stored_runs
from layerwise.core.base import progress, store
from layerwise.core.base.model_names import MBERT, XLM_R, label
from layerwise.core.data.corpora import hebrew
from layerwise.core.data.corpora.hebrew import Segment, Token
from layerwise.core.engine.vocabulary import Vocabulary
from layerwise.core.experiments.tasks.breakdown import task_scores
from layerwise.core.experiments.tasks.views import at_best_layer
from layerwise.core.results.table import Scores, select
from layerwise.core.training import wordpiece
from layerwise.core.training.tagging import heads, metrics
from layerwise.core.training.tagging.catalogue import TASKS
from layerwise.core.training.tagging.labels import SegmentLabels
from layerwise.core.training.tagging.mentions import LABELS, Mention, best_labels, mentions
from layerwise.core.training.tagging.segmentation import put_together, take_apart


def word(text, *segments):
    """Segments as form/POS/features/entity."""
    return Token(text, tuple(Segment(*segment.split("/")) for segment in segments))


def test_aligned_multiset_f1():
    gold = [word("בבית", "ב/ADP", "ה_/DET", "בית/NOUN/Sing"), word("הלבן", "ה/DET", "לבן/ADJ/Sing")]
    guess = [word("בבית", "ב/ADP", "בית/NOUN/Plur"), word("הלבן", "ה/DET", "לבן/NOUN/Sing")]
    # 5 gold segments and 4 predicted: 4 forms match, 3 with their tag and 3 with their features.
    for metric, matches in (
        (metrics.segments, 4),
        (metrics.parts_of_speech, 3),
        (metrics.features, 3),
    ):
        assert metrics.score(metric(gold, guess)) == pytest.approx(2 * matches / 9)


def test_a_segment_in_another_word_is_no_match():
    gold, guess = [word("ab", "a", "b"), word("c", "c")], [word("ab", "a"), word("c", "b", "c")]
    assert metrics.score(metrics.segments(gold, guess)) == pytest.approx(4 / 6)


def test_nemo_f1_goes_by_forms_not_places():
    gold = [
        word("בבית", "ב", "ה_", "בית"),
        word("לדן", "ל", "דן///S-PER"),
        word("דן", "דן///S-PER"),
        word("מחיפה", "מ", "חיפה///S-GPE"),
    ]
    guess = [
        word("בבית", "ב", "בית"),
        word("לדן", "ל", "דן///S-PER"),
        word("דן", "דן"),
        word("מחיפה", "מחיפה///S-GPE"),
    ]
    # One of the two דן is found although the segments before it differ. מחיפה has the wrong form.
    assert metrics.score(metrics.nemo(gold, guess)) == pytest.approx(2 * 1 / (3 + 2))


def test_only_well_formed_mentions_count():
    labels = ["B-PER", "E-PER", "I-ORG", "E-ORG", "B-ORG", "O", "E-ORG", "B-GPE", "E-PER", "S-LOC"]
    assert mentions(labels) == [Mention(0, 2, "PER"), Mention(9, 10, "LOC")]


def test_viterbi_finds_the_best_well_formed_labels():
    def well_formed(path):
        return sum(m.stop - m.start for m in mentions(path)) == sum(label != "O" for label in path)

    paths = [path for path in product(LABELS[:9], repeat=3) if well_formed(path)]
    for scores in np.random.default_rng(0).normal(size=(20, 3, len(LABELS))):
        scores[:, 9:] = -50
        best = max(
            paths, key=lambda path: sum(scores[i, LABELS.index(x)] for i, x in enumerate(path))
        )
        assert best_labels(scores) == list(best)


@pytest.mark.parametrize("tagged", [True, False])
def test_a_rule_carries_unwritten_segments_to_a_new_word(tagged):
    seen = word("ובעבודתו", "ו/CCONJ", "ב/ADP", "עבודה_/NOUN", "_של_/ADP", "_הוא/PRON")
    labels = SegmentLabels.learn([[seen, seen, word("דן", "דן/PROPN")]], tagged=tagged)
    scores = np.zeros((1, sum(labels.sizes)))
    for start, target in zip(np.cumsum([0, *labels.sizes]), labels.targets(seen), strict=False):
        scores[0, start + max(target, 0)] = 1
    for text, forms in {"ובחולצתו": ["ו", "ב", "חולצה_", "_של_", "_הוא"], "שלום": ["שלום"]}.items():
        (token,) = labels.decode([text], np.where(labels.allowed(text), scores, -np.inf))
        assert [segment.form for segment in token.segments] == forms


def test_the_treebank_joins_nemo_and_every_word_has_a_rule(corpora):
    treebank = hebrew.treebank()
    assert [len(sentences) for sentences in treebank.values()] == [5168, 484, 491]
    tokens = {
        token for sentences in treebank.values() for sentence in sentences for token in sentence
    }
    assert all(put_together(token.text, *take_apart(token)) == token.segments for token in tokens)
    multi = [label for sentence in hebrew.entities("test", "token-multi") for _, label in sentence]
    assert multi == [
        "^".join(s.entity for s in t.segments) for sentence in treebank["test"] for t in sentence
    ]


def test_a_mention_that_cannot_be_spelt_is_neither_whole_nor_split():
    vocabulary = Vocabulary(wordpiece.train(["Ann Ann"], 100))
    labelled = {"Ann": "S-PER", "Annn": "S-PER", "지수": "S-PER"}
    gold = [Token(word, label=label) for word, label in labelled.items()]
    guess = [*gold[:2], Token("지수")]
    scores = task_scores(
        next(task for task in TASKS if task.name == "token-ner"),
        {"train": [], "test": [gold]},
        [heads.encode(vocabulary, gold).pieces],
        [[guess]],
        Scores("", "", "", "", ["0"], [], np.empty(0)),
    )
    found = {its.condition: its.values.item() for its in scores if its.condition != "all"}
    assert found == {"whole": 1, "split": 1, "unknown": 0}


def test_frozen_heads_learn_more_than_nothing(corpora, tiny, home):
    result = run("tasks", model=tiny(), limit=150)
    table = result.table
    assert set(table["metric"]) == {name for task in TASKS for name in task.metrics}
    assert set(table["condition"]) >= {"all", "1", "2", "3+", "split"}
    # This model's first piece is a word's first letter. Leaving every word whole scores 0.58.
    segmentation = select(at_best_layer(result), metric="seg_f1", group="").set_index("condition")
    assert segmentation["value"]["all"] > 0.7
    assert segmentation["n"]["all"] == segmentation["n"].drop("all").sum()
    assert analyse("הילד הלך.", model=tiny()).table["word"].unique().tolist() == [
        "הילד",
        "הלך",
        ".",
    ]
    joined = analyse("ראש-הממשלה ב־1990", model=tiny())
    assert [token.text for token in joined.tokens] == ["ראש", "-", "הממשלה", "ב", "-", "1990"]
    with pytest.raises(LayerwiseError, match=r"no fine-tuned heads.*--finetune"):
        analyse("הילד הלך.", model=tiny(), finetune=True)


def test_fine_tuning_resumes_to_the_same_result(corpora, tiny, home, monkeypatch):
    monkeypatch.setattr(
        "layerwise.core.experiments.tasks.measuring.TASKS",
        [replace(task, epochs=3) for task in TASKS],
    )
    monkeypatch.setattr("layerwise.core.training.tagging.finetuning.HEAD_LEARNING_RATE", 0.05)

    def interrupt(update):
        if update.label.endswith("joint") and update.fraction > 0.5:
            raise KeyboardInterrupt

    options = {"model": tiny(), "limit": 60, "finetune": True}
    with pytest.raises(KeyboardInterrupt), progress.reporting(interrupt):
        run("tasks", **options)
    resumed = run("tasks", **options).table
    assert resumed.equals(run("tasks", **options, fresh=True).table)
    assert (set(resumed["readout"]), set(resumed["layer"])) == ({"finetuned"}, {3})
    assert select(resumed, metric="seg_f1", condition="all", group="")["value"].item() > 0.62
    assert analyse("הילד הלך.", model=tiny(), finetune=True).tokens[-1].segments[0].form == "."
    assert not list((home / "checkpoints").iterdir())


@pytest.mark.parametrize("model", [XLM_R, MBERT])
def test_shipped_heads_score_a_sample_as_their_run_says(real, corpora, model):
    gold = hebrew.treebank()["test"][::12]
    with store.fresh():
        answers = [analyse(" ".join(t.text for t in its), model=real(model)) for its in gold]
    pairs = [(g, a.tokens) for g, a in zip(gold, answers, strict=True) if len(g) == len(a.tokens)]
    (shipped,) = (
        r
        for r in stored_runs("tasks")
        if r.shipped and r.label == f"Hebrew · {label(model)} · Frozen"
    )
    expected = select(at_best_layer(shipped), condition="all", group="").set_index("metric")[
        "value"
    ]
    for name, metric in (("seg_f1", metrics.segments), ("pos_f1", metrics.parts_of_speech)):
        found = metrics.score(tally for pair in pairs for tally in metric(*pair))
        assert found == pytest.approx(expected[name], abs=0.03)
    words = [[[t._replace(segments=()) for t in side] for side in pair] for pair in pairs]
    found = metrics.score(tally for pair in words for tally in metrics.nemo(*pair))
    assert found == pytest.approx(expected["token_ner_f1"], abs=0.2)  # a few dozen mentions
