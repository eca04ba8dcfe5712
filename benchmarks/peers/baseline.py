"""transformers, used with care: sorted by length, in batches of 32, hidden states from one pass,
and the head on masked rows only. Each distinct masked input runs once here too.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from layerwise.core.base.progress import chunks
from layerwise.core.base.stats import Floats
from layerwise.core.engine import checkpoints, devices
from layerwise.core.engine.masking import Cloze, Term

BATCH = 32
Ids = Sequence[int]


class AllLayers(nn.Module):
    """Log-probabilities [layer, input, entry] at one position of each input."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.body, self.head = model.base_model, getattr(model, "cls", None) or model.lm_head

    def forward(self, ids: Tensor, mask: Tensor, positions: Tensor) -> Tensor:
        layers = self.body(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        where = positions[:, None, None].expand(-1, 1, layers[0].shape[-1])
        return self.head(torch.stack([x.gather(1, where)[:, 0] for x in layers])).log_softmax(-1)  # type: ignore[no-any-return]


class Baseline:
    def __init__(self, name: str) -> None:
        self.folder, self.device = checkpoints.fetch(name).folder, devices.choose()
        self.model: Any = transformers.AutoModelForMaskedLM.from_pretrained(
            self.folder, dtype=torch.float32
        )
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(self.folder)
        self.all_layers = AllLayers(self.model.to(self.device).eval())

    def padded(self, inputs: Sequence[Ids]) -> tuple[Tensor, Tensor]:
        ids = pad_sequence(list(map(torch.tensor, inputs)), True, self.tokenizer.pad_token_id)
        return ids.to(self.device), (ids != self.tokenizer.pad_token_id).long().to(self.device)

    def log_probabilities(self, ids: Tensor, mask: Tensor, positions: Tensor) -> Tensor:
        return self.all_layers(ids, mask, positions)  # type: ignore[no-any-return]

    @torch.inference_mode()
    def margins(self, pairs: Sequence[Sequence[Sequence[Term]]]) -> Floats:
        """[pair, layer]."""
        uses: dict[Cloze, list[tuple[int, int, int]]] = defaultdict(list)
        for index, pair in enumerate(pairs):
            for sign, terms in zip((1, -1), pair, strict=True):
                for cloze, piece in terms:
                    uses[cloze].append((index, sign, piece))
        margins = np.zeros((len(pairs), self.model.config.num_hidden_layers + 1))
        for batch in chunks(sorted(uses, key=lambda cloze: len(cloze.ids)), BATCH):
            positions = torch.tensor([cloze.position for cloze in batch], device=self.device)
            found = self.log_probabilities(*self.padded([c.ids for c in batch]), positions)
            wanted = [(row, *use) for row, cloze in enumerate(batch) for use in uses[cloze]]
            rows, indices, signs, pieces = map(list, zip(*wanted, strict=True))
            np.add.at(margins, indices, (found[:, rows, pieces].cpu().numpy() * signs).T)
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
                logits = self.all_layers.head(last[:, target.position])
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
