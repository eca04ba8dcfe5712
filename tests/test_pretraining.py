import shutil
from pathlib import Path

import pytest
import torch

from layerwise.core import LayerwiseError, agreement, pretrain, run
from layerwise.core.base import progress
from layerwise.core.cli import main
from layerwise.core.training import schedule
from layerwise.core.training.pretraining import text, training
from layerwise.core.training.pretraining.recipe import recipe

TINY = {
    "vocab_size": 400,
    "layers": 1,
    "width": 64,
    "max_length": 24,
    "batch_size": 64,
    "micro_batch": 32,
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Each document repeats one of two words. So a mask is certain, and a mixed pair random."""
    documents = [
        f"{word} {word} {word} {word} {word}\n" * 2 for word in ["cat", "cat", "cat", "חתול"] * 25
    ]
    file = tmp_path_factory.mktemp("text") / "corpus.txt"
    file.write_text("\n".join([*documents, "אבגדהוזחטיכךלמםנןסעפףצץקרשת"]), encoding="utf-8")
    return file


@pytest.mark.parametrize("processes", [1, 2])
def test_both_losses_fall_and_the_folder_is_a_model(corpus, corpora, tmp_path, processes):
    losses = pretrain(
        [corpus],
        tmp_path,
        **TINY,
        steps=450,
        learning_rate=0.015,
        processes=processes,
        device="cpu",
    )
    start, end = losses.head(10).mean(), losses.tail(30).mean()
    assert end["masked_word"] < 0.1 < 2 < start["masked_word"]
    assert end["next_sentence"] < 0.675 < 0.685 < start["next_sentence"]  # chance is 0.693
    model = str(tmp_path)
    assert agreement("cat cat [cat|חתול] cat cat", model=model).table["share"].iloc[-2] > 0.9
    assert not run("splits", model=model, limit=5).table.empty
    assert not run("tasks", model=model, limit=20).table.empty


def test_it_resumes_to_the_same_weights(corpus, tmp_path):
    def interrupt(update):
        if update.label == "Pretraining" and update.fraction > 0.6:
            raise KeyboardInterrupt

    options = {**TINY, "steps": 10, "checkpoint_every": 4, "device": "cpu"}
    with pytest.raises(KeyboardInterrupt), progress.reporting(interrupt):
        pretrain([corpus], tmp_path / "stopped", **options)
    # The vocabulary trainer breaks ties at random, so the unbroken run starts from the same one.
    shutil.copytree(
        tmp_path / "stopped", tmp_path / "whole", ignore=shutil.ignore_patterns("checkpoint*")
    )
    updates = []
    with progress.reporting(updates.append):
        resumed = pretrain([corpus], tmp_path / "stopped", **options)
    assert [update.fraction for update in updates[:3]] == pytest.approx([0, 0.4, 0.5])
    assert resumed.equals(pretrain([corpus], tmp_path / "whole", **options))
    weights = [
        (tmp_path / name / "model.safetensors").read_bytes() for name in ("stopped", "whole")
    ]
    assert weights[0] == weights[1]


def test_examples_are_masked_and_paired_as_berts_are(corpus, tmp_path):
    training.prepare([corpus], recipe(vocab_size=400), tmp_path)
    batch = text.Pairs(tmp_path / training.WORK, 100, 12).batch(range(2000))
    asked, ids = batch["labels"] >= 0, batch["input_ids"]
    assert ids.shape[1] == 12
    assert asked.sum() / (batch["attention_mask"].sum() - 3 * 2000) == pytest.approx(1 / 9)
    assert (ids[asked] == 4).float().mean() == pytest.approx(0.8, abs=0.02)
    assert (ids[asked] == batch["labels"][asked]).float().mean() == pytest.approx(0.1, abs=0.02)
    assert batch["is_random"].float().mean() == pytest.approx(0.5, abs=0.03)


def test_the_defaults_are_the_papers():
    small, base = recipe("small"), recipe("base")
    assert (small.layers, small.batch_size, small.steps, small.vocab_size) == (
        6,
        12_288,
        13_200,
        128_000,
    )
    assert (base.layers, base.batch_size, base.steps) == (12, 8192, 31_400 + 37_800)
    assert [base.phase_at(step) for step in (31_399, 31_400)] == [
        ((31_400, 6e-3), 31_399),
        ((37_800, 1e-4), 0),
    ]


@pytest.mark.parametrize("done", [0, 7, 50])
def test_the_rate_warms_up_and_falls_wherever_it_is_taken_up(done):
    optimiser = torch.optim.SGD([torch.zeros(1)])
    rates, seen = schedule.linear(optimiser, [2.0], 100, done), []
    for _ in range(done, 100):
        seen.append(optimiser.param_groups[0]["lr"])
        optimiser.step()
        rates.step()
    expected = [2 * min((step + 1) / 10, (100 - step) / 91) for step in range(done, 100)]
    assert seen == pytest.approx(expected)


def test_mistakes_lose_nothing(corpus, tmp_path, capsys):
    (tmp_path / "model.safetensors").write_text("someone's model")
    assert main(["pretrain", str(corpus), "--output", str(tmp_path), "--size", "small"]) == 2
    assert "holds other files" in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["model.safetensors"]
    (tmp_path / "one.txt").write_text("Only one sentence.")
    old = ["הילדים הלכו לבית הספר", "אני לא יודע מה הוא רוצה"]
    (tmp_path / "old.txt").write_bytes("\n".join(old).encode("cp1255"))
    assert list(text.lines([tmp_path / "old.txt"])) == [*old, ""]
    (tmp_path / "mixed.txt").write_bytes("שלום\nעולם\ncaf".encode() + b"\xe9")
    for name, cause in {
        "one.txt": "no two sentences",
        "mixed.txt": "not text in one encoding",
        "gone.txt": "No such file",
    }.items():
        with pytest.raises(LayerwiseError, match=cause):
            pretrain([tmp_path / name], tmp_path / Path(name).stem, **TINY, steps=1)
    assert len(pretrain([corpus], tmp_path / "one", **TINY, steps=1, device="cpu")) == 1
