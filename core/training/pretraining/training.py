"""The training loop: masked words and next sentence, with LAMB, in one process or several."""

import math
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from pytorch_optimizer import Lamb
from torch import Tensor, nn
from torch import distributed as dist
from torch.nn import functional
from torch.nn.parallel import DistributedDataParallel
from transformers import AutoTokenizer, BertConfig, BertForPreTraining, BertTokenizer

from ...base.progress import Meter
from ...base.sampling import SEED
from ...engine.precision import arithmetic
from .. import schedule, snapshots, wordpiece
from . import text
from .recipe import Recipe

WORK = "training"  # inside the model's folder, until training ends


class _Objectives(nn.Module):
    def __init__(self, model: BertForPreTraining) -> None:
        super().__init__()
        self.model = model

    def forward(self, labels: Tensor, is_random: Tensor, **inputs: Tensor) -> Tensor:
        """The two losses. A large vocabulary makes the head dear, so it reads only masks."""
        output, asked = self.model.bert(**inputs), labels >= 0
        words = self.model.cls.predictions(output.last_hidden_state[asked])
        sentences = self.model.cls.seq_relationship(output.pooler_output)
        return torch.stack(
            [
                functional.cross_entropy(words.float(), labels[asked]),
                functional.cross_entropy(sentences.float(), is_random),
            ]
        )


def prepare(files: Sequence[Path], recipe: Recipe, folder: Path) -> None:
    """Train the vocabulary and tokenise the text, unless that is done."""
    if (folder / WORK / "ends.bin").exists():
        return
    meter = Meter("Training the vocabulary", 1)
    entries = wordpiece.train(text.lines(files), recipe.vocab_size).get_vocab()
    tokenizer = BertTokenizer(vocab=entries, do_lower_case=False, strip_accents=False)
    tokenizer.model_max_length = recipe.max_length
    tokenizer.save_pretrained(folder)
    meter.advance(1)
    (folder / WORK).mkdir(exist_ok=True)
    tokenizer.backend_tokenizer.encode_special_tokens = True
    text.tokenise(files, tokenizer, folder / WORK)


def train(
    recipe: Recipe,
    folder: Path,
    micro_batch: int,
    checkpoint_every: int,
    device: torch.device,
    precision: str,
    place: tuple[int, int] = (0, 1),
) -> None:
    """One process's part. `place` is its number, and how many there are."""
    rank, processes = place
    half = arithmetic(precision, device).dtype == torch.bfloat16
    model = _new_model(recipe, len(AutoTokenizer.from_pretrained(folder))).to(device)
    parameters: list[Tensor] = list(model.parameters())
    optimiser = _lamb(parameters)
    checkpoint = folder / WORK / "checkpoint.safetensors"
    losses: list[list[float]] = []
    if checkpoint.exists():
        losses = snapshots.restore(snapshots.read(checkpoint), parameters, [optimiser])["losses"]
    objectives: Any = _Objectives(model).train()
    objectives = DistributedDataParallel(objectives) if processes > 1 else objectives
    pairs = text.Pairs(folder / WORK, model.config.vocab_size, recipe.max_length)
    meter = Meter("Pretraining", 0 if rank else recipe.steps)
    meter.advance(len(losses), resumed=True)
    rates = None
    for step in range(len(losses), recipe.steps):
        own = range(step * recipe.batch_size, (step + 1) * recipe.batch_size)[rank::processes]
        torch.manual_seed(SEED + own[0])  # so that dropout repeats after a restart
        total = torch.zeros(2, device=device)
        for start in range(0, len(own), micro_batch):
            part = own[start : start + micro_batch]
            batch = {name: value.to(device) for name, value in pairs.batch(part).items()}
            with objectives.no_sync() if processes > 1 and part[-1] != own[-1] else nullcontext():
                with torch.autocast(device.type, torch.bfloat16) if half else nullcontext():
                    both = objectives(**batch) * len(part) / len(own)
                both.sum().backward()
            total += both.detach()
        phase, done = recipe.phase_at(step)
        if rates is None or done == 0:
            peaks = [phase.learning_rate] * len(optimiser.param_groups)
            rates = schedule.linear(optimiser, peaks, phase.steps, done)
        nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        rates.step()
        optimiser.zero_grad()
        if processes > 1:
            dist.all_reduce(total)
        losses.append((total / processes).tolist())
        if rank == 0 and len(losses) % checkpoint_every == 0:
            snapshots.write(snapshots.snapshot(parameters, [optimiser], losses=losses), checkpoint)
            _write_losses(losses, folder)
        meter.advance(1)
    if rank == 0:
        model.save_pretrained(folder)
        _write_losses(losses, folder)


def _new_model(recipe: Recipe, vocabulary_size: int) -> BertForPreTraining:
    torch.manual_seed(SEED)
    config = BertConfig(
        vocab_size=vocabulary_size,
        hidden_size=recipe.width,
        intermediate_size=4 * recipe.width,
        num_hidden_layers=recipe.layers,
        num_attention_heads=recipe.heads,
        max_position_embeddings=recipe.max_length,
    )
    return BertForPreTraining(config)


def _lamb(parameters: list[Tensor]) -> Lamb:
    """LAMB's steps scale with a tensor's size, so biases, which start at 0, take Adam's."""
    matrices = {"params": [p for p in parameters if p.ndim > 1], "weight_decay": 0.01}
    optimiser = Lamb([matrices, {"params": [p for p in parameters if p.ndim == 1], "adam": True}])
    optimiser.clamp = math.inf  # its default of 10 would all but freeze a large embedding table
    return optimiser


def _write_losses(losses: list[list[float]], folder: Path) -> None:
    table = pd.DataFrame(losses, range(1, len(losses) + 1), ["masked_word", "next_sentence"])
    table.to_csv(folder / "losses.csv", index_label="step")
