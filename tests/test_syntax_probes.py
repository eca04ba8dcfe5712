"""The structural and label probes, against brute force, SciPy and a planted signal."""

import random
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import minimum_spanning_tree

from layerwise.core.data.treebanks import trees as conllu
from layerwise.core.data.treebanks.surface import ROOT, Annotated, annotated
from layerwise.core.experiments.syntax import scoring
from layerwise.core.readouts import first_use
from layerwise.core.readouts.probes import syntax, trees
from layerwise.core.readouts.probes.controls import control_task
from layerwise.core.results.table import Scores
from layerwise.core.text.words import spaced

CPU, WIDTH, PLANTED = torch.device("cpu"), sum(trees.RANKS), 1
ABOUT = Scores("", "", "", "", [], [], np.empty(0))


def sentence(words, heads=(), marks=None, **labels):
    marks = marks or [False] * len(words)
    return Annotated("s", "s", *spaced(words), labels, heads, ["dep"] * len(words), marks)


def arcs(heads):
    return {frozenset(arc) for arc in enumerate(heads) if arc[1] != ROOT}


def is_a_tree(heads):
    reached = {ROOT}
    for _ in heads:
        reached |= {word for word, head in enumerate(heads) if head in reached}
    return len(reached) == len(heads) + 1 and list(heads).count(ROOT) == 1


def score(scores):
    (found,) = scores
    return np.average(found.values, 0, found.weights)


@given(st.lists(st.booleans(), min_size=1, max_size=12), st.integers(0, 999))
def test_the_tree_is_scipys_minimum_spanning_tree(marks, seed):
    outputs = torch.randn(2, len(marks), WIDTH, generator=torch.Generator().manual_seed(seed))
    words = [at for at, mark in enumerate(marks) if not mark or all(marks)]
    spellings = [str(at) for at in range(len(marks))]
    for layer, heads in zip(outputs, trees.decode(outputs, spellings, marks), strict=True):
        points, downwards = layer[words].double().split(trees.RANKS, -1)
        distances = torch.cdist(points, points).fill_diagonal_(0).numpy()
        expected = zip(*minimum_spanning_tree(distances).nonzero(), strict=True)
        assert {x for x in arcs(heads) if x <= set(words)} == {
            frozenset([words[a], words[b]]) for a, b in expected
        }
        assert heads[words[downwards.norm(dim=-1).argmin()]] == ROOT
        assert is_a_tree(heads)
        assert set(heads) <= {ROOT, *words}


@pytest.mark.parametrize(
    ("words", "are_joined"),
    [("The dog the", False), ("A dog the", True), ("very very good", True)],
)
def test_a_repeated_word_is_joined_only_to_a_neighbouring_repeat(words, are_joined):
    near = {0, 1} if words.startswith("very") else {0, 2}
    outputs = torch.tensor([at if at in near else 20.0 for at in range(3)])
    (heads,) = trees.decode(outputs[None, :, None].expand(1, 3, WIDTH), words.split(), [False] * 3)
    assert (near in arcs(heads), is_a_tree(heads)) == (are_joined, True)


def test_the_loss_is_the_true_trees_share_among_all_trees():
    """With every depth at 0, what the depths add is the same for any points."""
    true = [[1, ROOT, 1, 2], [ROOT, 0]]
    outputs = torch.randn(1, 6, WIDTH, generator=torch.Generator().manual_seed(0)) / 10
    outputs[..., trees.RANKS[0] :] = 0

    def brute_force(points, heads):
        def weight(tree):
            return np.exp(-sum((points[a] - points[b]).square().sum().item() for a, b in tree))

        every = product(range(ROOT, len(heads)), repeat=len(heads))
        distinct = {frozenset(arcs(x)) for x in every if is_a_tree(x)}
        return -np.log(weight(arcs(heads)) / sum(map(weight, distinct)))

    def expected(x):
        return brute_force(x[0, :4], true[0]) + brute_force(x[0, 4:], true[1])

    ours = trees.loss(outputs, true, [0, 4]) - trees.loss(outputs * 0, true, [0, 4])
    assert ours.item() == pytest.approx(expected(outputs) - expected(outputs * 0), abs=1e-3)


def planted(count, seed):
    """Noise, but in one layer a word shows its label, and each arc on its way from the root."""
    chance, generator = random.Random(seed), torch.Generator().manual_seed(seed)
    sentences, held = [], []
    for _ in range(count):
        order = chance.sample(range(8), 8)
        heads, labels = [ROOT] * 8, chance.choices("abc", k=8)
        path = torch.zeros(8, 8)
        for rank, word in enumerate(order[1:], 1):
            heads[word] = chance.choice(order[:rank])
            path[word] = path[heads[word]] + torch.eye(8)[word]
        vectors = torch.randn(3, 8, 24, generator=generator)
        vectors[PLANTED, :, :16] = 0.05 * vectors[PLANTED, :, :16] + path.repeat(1, 2)
        for word, label in enumerate(labels):
            vectors[PLANTED, word, 16 + "abc".index(label)] += 8
        sentences.append(sentence(list(map(str, chance.sample(range(99), 8))), heads, upos=labels))
        held.append(vectors)
    return torch.cat(held, 1).half(), sentences


@pytest.fixture(scope="module")
def trained():
    held, sentences = planted(1500, seed=0)
    return syntax.train("", held, sentences, syntax.classes_of(sentences), CPU, torch.float32)


def test_the_probes_find_the_planted_layer_and_no_other(trained):
    held, gold = planted(150, seed=1)
    read = trained.read(held, gold)
    labels, found = (score(x(ABOUT, gold, read)) for x in (scoring.labels, scoring.trees))
    assert labels == pytest.approx([1 / 3, 1, 1 / 3], abs=0.06)
    assert found == pytest.approx([2 / 8, 1, 2 / 8], abs=0.07)
    assert score(scoring.roots(ABOUT, gold, read))[PLANTED] > 0.9


def test_stored_probes_read_as_the_trained_ones(trained):
    held, gold = planted(40, seed=2)
    stored = syntax.Probes.of(first_use.as_tensors(trained.to_arrays("upos"), CPU))
    both = list(zip(trained.read(held, gold), stored.read(held, gold), strict=True))
    assert np.mean([a.heads == b.heads for a, b in both]) > 0.95
    assert np.mean([a.labels["upos"] == b.labels["upos"] for a, b in both]) > 0.98


def test_uuas_leaves_out_punctuation_and_direction():
    marks = [False, False, True, False, False]
    gold = sentence(["a", "b", ",", "c", "d"], [1, ROOT, 3, 4, 1], marks)
    read = syntax.Reading({}, np.array([[ROOT, 0, 0, 1, 3], [1, ROOT, 0, 4, 1]]))
    assert score(scoring.trees(ABOUT, [gold], [read])).tolist() == [2 / 3, 1]
    assert score(scoring.trees(ABOUT, [gold], [scoring.chain(gold, 1)])).tolist() == [2 / 3]


def test_a_control_task_depends_on_the_spelling_alone():
    chance = random.Random(0)
    sentences = [
        sentence(words, [ROOT] + [0] * 6, upos=chance.choices(["a", "b", ""], [3, 1, 1], k=7))
        for words in ([str(chance.randrange(400)) for _ in range(7)] for _ in range(400))
    ]
    controls = list(map(control_task(sentences), sentences))
    pairs = {x for s in controls for x in zip(s.words, s.labels["upos"], strict=True) if x[1]}
    assert len(pairs) == len(dict(pairs))
    assert np.mean([label == "a" for _, label in pairs]) == pytest.approx(0.75, abs=0.06)
    for true, control in zip(sentences, controls, strict=True):
        assert is_a_tree(control.heads)
        assert list(map(bool, control.labels["upos"])) == list(map(bool, true.labels["upos"]))


def parsed(*rows):
    lines = ["\t".join([*row.split()[:2], "_", *row.split()[2:], "_", "_"]) for row in rows]
    return annotated(next(conllu.parse(lines, "")), "", "")


def test_a_word_of_several_parts_counts_as_its_highest():
    found = parsed(
        "1 Vino VERB _ Tense=Past 0 root",
        "2-3 ahouse _ _ _ _ _",
        "2 a ADP _ _ 3 case",
        "3 house NOUN _ Number=Sing 1 obl",
        "4 big ADJ _ _ 3 amod",
    )
    assert (found.words, found.heads) == (["Vino", "ahouse", "big"], [ROOT, 0, 1])
    assert (found.labels["upos"][1], found.labels["Number"]) == ("NOUN", ["", "Sing", ""])


@pytest.mark.parametrize("heads", ["_ _ _", "0 3 2", "0 0 1"])
def test_heads_that_make_no_tree_leave_the_labels(heads):
    found = parsed(*(f"{n} w NOUN _ _ {head} dep" for n, head in enumerate(heads.split(), 1)))
    assert (list(found.heads), found.labels["upos"]) == ([], ["NOUN"] * 3)
