"""transformers, used with care: sorted by length, in batches of 32, hidden states from one pass,
and the head only on the rows that are read. Each distinct input runs once here too.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM

from layerwise.core.base.progress import chunks
from layerwise.core.base.stats import Floats
from layerwise.core.engine import checkpoints, devices
from layerwise.core.engine.terms import Cloze, Term

BATCH = 32
Ids = Sequence[int]


class Layers(nn.Module):
    """Log-probabilities [layer, row, entry] at some of a batch's tokens, from layer `first` on."""

    def __init__(self, model: Any, first: int = 0) -> None:
        super().__init__()
        self.body, self.first = model.base_model, first
        norms = (getattr(self.body, x, None) for x in ("ln_f", "norm", "final_norm"))
        self.final_norm = next(filter(None, norms), nn.Identity())
        parts = (getattr(model, x, None) for x in ("cls", "lm_head", "head", "decoder"))
        self.head = nn.Sequential(*filter(None, parts))

    def forward(self, ids: Tensor, mask: Tensor, rows: Tensor) -> Tensor:
        layers = self.body(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        *earlier, last = (x.reshape(-1, x.shape[-1])[rows] for x in layers[self.first :])
        return self.head(torch.stack([*map(self.final_norm, earlier), last])).log_softmax(-1)  # type: ignore[no-any-return]


class Baseline:
    def __init__(self, name: str) -> None:
        checkpoint, self.device = checkpoints.fetch(name), devices.choose()
        self.folder, self.is_causal = checkpoint.folder, checkpoint.is_causal
        kind: Any = AutoModelForCausalLM if self.is_causal else AutoModelForMaskedLM
        self.model = kind.from_pretrained(self.folder, dtype=torch.float32).to(self.device)
        self.model.config.use_cache = False
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(self.folder)
        self.every_layer = Layers(self.model).eval()
        self.log_probabilities: Callable[..., Tensor] = self.every_layer

    def last_layer(self) -> "Baseline":
        peer = copy(self)
        peer.log_probabilities = Layers(self.model, first=-1)
        return peer

    def padded(self, inputs: Sequence[Ids]) -> tuple[Tensor, Tensor]:
        rows = [torch.tensor(ids, device=self.device) for ids in inputs]
        mask = pad_sequence(list(map(torch.ones_like, rows)), True)
        return pad_sequence(rows, True, self.tokenizer.pad_token_id or 0), mask

    @torch.inference_mode()
    def margins(self, pairs: Sequence[Sequence[Sequence[Term]]]) -> Floats:
        """[pair, layer]. A causal model reads all of a sentence's terms from its longest input."""
        uses: dict[Ids, list[tuple[int, int, int, int]]] = defaultdict(list)
        for index, pair in enumerate(pairs):
            for sign, terms in zip((1, -1), pair, strict=True):
                for cloze, piece in terms:
                    ids = (terms[-1].cloze if self.is_causal else cloze).ids
                    uses[ids].append((cloze.position, index, sign, piece))
        parts = []
        for batch in chunks(sorted(uses, key=len), BATCH):
            width = len(batch[-1])
            wanted = [(n * width + at, *use) for n, x in enumerate(batch) for at, *use in uses[x]]
            tokens, indices, signs, pieces = map(list, zip(*wanted, strict=True))
            rows, among = torch.tensor(tokens, device=self.device).unique(return_inverse=True)
            found = self.log_probabilities(*self.padded(batch), rows)
            parts.append((indices, (found[:, among.cpu(), pieces].cpu().numpy() * signs).T))
        margins = np.zeros((len(pairs), parts[0][1].shape[1]))
        for indices, values in parts:
            np.add.at(margins, indices, values)
        return margins

    @torch.no_grad()
    def mean_vectors(self, texts: Sequence[str]) -> Tensor:
        """[layer, text, hidden]."""
        inputs = self.tokenizer(list(texts)).input_ids
        order = sorted(range(len(inputs)), key=lambda index: len(inputs[index]))
        parts = []
        for batch in chunks(order, BATCH):
            ids, mask = self.padded([inputs[index] for index in batch])
            layers = self.model.base_model(ids, attention_mask=mask, output_hidden_states=True)
            inner = mask * ~torch.isin(
                ids, ids.new_tensor([self.tokenizer.cls_token_id, self.tokenizer.sep_token_id])
            )
            weights = inner / inner.sum(1, keepdim=True)
            parts.append(torch.einsum("lbth,bt->lbh", torch.stack(layers.hidden_states), weights))
        return torch.cat(parts, dim=1)[:, np.argsort(order)]

    def probes(self, texts: Sequence[str], swapped: Sequence[bool]) -> Tensor:
        """Train a logistic probe on each layer's mean, and give the features."""
        vectors = self.mean_vectors(texts)
        labels = torch.tensor(swapped, device=self.device).float().expand(len(vectors), -1)
        weight = vectors.new_zeros(len(vectors), vectors.shape[2], 1, requires_grad=True)
        optimiser = torch.optim.Adam([weight])
        for batch in torch.randperm(len(texts)).repeat(5).split(BATCH):
            scores = (vectors[:, batch] @ weight)[..., 0]
            nn.functional.binary_cross_entropy_with_logits(scores, labels[:, batch]).backward()
            optimiser.step()
            optimiser.zero_grad()
        return vectors

    @torch.inference_mode()
    def patched_margins(
        self, source: Cloze, target: Cloze, words: Sequence[range], pieces: Sequence[int]
    ) -> Floats:
        """[layer, word], for two one-piece forms. Each layer's patches are one batch, by a hook."""
        body = self.model.base_model
        states = body(self.padded([source.ids])[0], output_hidden_states=True).hidden_states

        def layers() -> Iterator[Tensor]:
            for module, state in zip([body.embeddings, *body.encoder.layer], states, strict=True):

                def patch(
                    _module: nn.Module, _inputs: object, x: Tensor, state: Tensor = state
                ) -> None:
                    for row, span in enumerate(words):
                        x[row, span.start : span.stop] = state[0, span.start : span.stop]

                with module.register_forward_hook(patch):
                    last = body(self.padded([target.ids] * len(words))[0]).last_hidden_state
                logits = self.every_layer.head(last[:, target.position])
                yield logits[:, pieces[0]] - logits[:, pieces[1]]

        return torch.stack(list(layers())).double().cpu().numpy()

    def fine_tune(self, batches: Sequence[Sequence[Ids]]) -> None:
        """An epoch of token classification, with AdamW."""
        model: Any = transformers.AutoModelForTokenClassification.from_pretrained(self.folder)
        optimiser = torch.optim.AdamW(model.to(self.device).train().parameters(), fused=True)
        for batch in batches:
            ids, mask = self.padded(batch)
            model(ids, attention_mask=mask, labels=ids % 2).loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
