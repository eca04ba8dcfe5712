"""Any other language model, run through transformers."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import count
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForMaskedLM

from ..base import host
from ..base.errors import ModelError
from . import weights
from .checkpoints import Checkpoint
from .network import Ids, Network, equal_runs

_TOLERANCE = 1e-2
_MOST_LOGITS = 2**24


def read(checkpoint: Checkpoint) -> tuple[Any, bool]:
    """The transformers model, and whether its files hold its head."""
    config = AutoConfig.from_pretrained(checkpoint.folder, trust_remote_code=False)
    if config.is_encoder_decoder:
        raise ValueError("it turns one text into another")
    heads = set()
    if hasattr(config, "legacy"):  # DeBERTa has two kinds of head, and its config seldom says which
        heads = {name.partition(".")[0] for name in weights.reader(checkpoint)()}
        config.legacy = "lm_predictions" not in heads
    kind: Any = AutoModelForCausalLM if checkpoint.is_causal else AutoModelForMaskedLM
    model, info = kind.from_pretrained(
        checkpoint.folder,
        config=config,
        dtype=torch.float32,
        trust_remote_code=False,
        output_loading_info=True,
        weights_only=True,
    )
    # A checkpoint of the encoder alone has no prefix.
    parts = (model.base_model_prefix, *dict(model.base_model.named_children()))
    encoder = tuple(f"{part}." for part in parts)
    missing, unused = (
        {name for name in info[which] if name.startswith(encoder)}
        for which in ("missing_keys", "unexpected_keys")
    )
    weights.check_encoder(checkpoint, missing, unused)
    # DeBERTa v3 was trained to spot replaced words, and the head beside that one is not its own.
    has_head = all("pooler" in x for x in info["missing_keys"]) and "mask_predictions" not in heads
    model.config.use_cache = False
    for name, parameter in model.named_parameters() if checkpoint.untrained else ():
        parameter.data = weights.as_before_training(name, parameter.detach)
    return model.eval().requires_grad_(False), has_head


def max_length(model: Any) -> int:
    positions = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(positions, "padding_idx", None)
    reserved = 0 if padding is None else padding + 1
    return int(getattr(model.config.get_text_config(), "max_position_embeddings", 512) - reserved)


class GenericNetwork(Network):
    def __init__(self, model: Any, device: torch.device, sample: Ids, is_causal: bool) -> None:
        embeddings = model.to(device).get_input_embeddings().weight.detach()
        config = model.config.get_text_config()
        super().__init__(embeddings, config.num_hidden_layers, config.hidden_size, is_causal)
        self._model = model
        self._sample = torch.tensor([sample], device=device)
        self._body, self._blocks, self._final_norm = self._find_parts()
        self._check(sample)

    @property
    def head_rows(self) -> int:
        """Its head gives the whole vocabulary at once."""
        return min(super().head_rows, _MOST_LOGITS // len(self.embeddings))

    def _states(self, inputs: Sequence[Ids], rows: Tensor | None, depth: int | None) -> Tensor:
        runs = []
        for run in equal_runs(inputs):
            with host.current.step():
                output = self._pass(run)
            # A head expects the final norm, which only the last layer has been through.
            earlier = [self._final_norm(state) for state in output.hidden_states[:-1]]
            layers = [state[:, : len(run[0])] for state in (*earlier, output.last_hidden_state)]
            runs.append(torch.stack(layers).flatten(1, 2))
        states = torch.cat(runs, dim=1)[: None if depth is None else depth + 1]
        return states if rows is None else states[:, rows]

    def patched(self, source: Ids, target: Ids, tokens: Tensor, position: int) -> Tensor:
        if not self._blocks:
            raise ModelError(
                f"A model of the type {self._model.config.model_type} has no list of blocks to "
                "patch between, so it cannot be traced. Use a model such as BERT."
            )
        entering: list[list[Tensor]] = [[] for _ in range(self.depth)]  # by layer, then input
        for ids in (source, target):
            self._hooked_pass([ids], lambda layer, x: entering[layer].append(x[0].clone()))
        mixed = torch.tensor([*source, *target], device=self.device)[tokens].tolist()

        def last_states(layer: int) -> Tensor:
            def patch(at: int, x: Tensor) -> None:
                if at == layer:
                    x.copy_(torch.cat(entering[layer])[tokens])

            return self._hooked_pass(mixed, patch)[:, position]

        return torch.stack([last_states(layer) for layer in range(self.depth)])

    def _hooked_pass(self, run: Sequence[Ids], visit: Callable[[int, Tensor], None]) -> Tensor:
        """The last states, after `visit` has seen each layer's on their way into the next block."""
        layers = count()

        def hook(_block: nn.Module, args: Any, options: Any) -> None:
            visit(next(layers), (args[0] if args else options["hidden_states"])[:, : len(run[0])])

        with host.current.step(), ExitStack() as hooks:
            for block in self._blocks:
                hooks.enter_context(block.register_forward_pre_hook(hook, with_kwargs=True))
            return self._pass(run).last_hidden_state  # type: ignore[no-any-return]

    def logits(self, states: Tensor) -> Iterator[Tensor]:
        def substitute(_module: nn.Module, _inputs: object, output: Any) -> None:
            output["last_hidden_state"] = states[None]

        # The model runs on a stand-in, and its head receives our states instead.
        with host.current.step(), self._body.register_forward_hook(substitute):
            logits = self._model(input_ids=self._sample).logits[0]
        yield logits.T

    def _pass(self, run: Sequence[Ids]) -> Any:
        ids = torch.tensor(run, device=self.device)
        return self._body(
            input_ids=ids, attention_mask=torch.ones_like(ids), output_hidden_states=True
        )

    def _find_parts(self) -> tuple[nn.Module, list[nn.Module], nn.Module]:
        """What the head reads from, the blocks, and any norm that runs after the last one."""
        modules = dict(self._model.base_model.named_modules())
        outputs: list[tuple[str, Any]] = []
        with ExitStack() as hooks:
            for name, module in modules.items():
                hook = module.register_forward_hook(lambda *x, n=name: outputs.append((n, x[-1])))
                hooks.enter_context(hook)
            self._model(input_ids=self._sample)
        ran = [name for name, _ in outputs]
        # Not always the base model: OPT's head goes straight to a part of it.
        bodies = [name for name, output in outputs if hasattr(output, "last_hidden_state")]
        # By calls and not by length, since ALBERT runs one block again and again.
        calls = Counter(name.rpartition(".")[0] for name in ran)
        lists = (
            list(module)
            for name, module in modules.items()
            if isinstance(module, nn.ModuleList) and calls[name] == self.depth
        )
        norms = [name for name in ran if type(modules[name]).__name__.endswith("Norm")]
        in_a_block = not norms or any(part.isdigit() for part in norms[-1].split("."))
        final_norm = nn.Identity() if in_a_block else modules[norms[-1]]
        return modules[bodies[-1]], next(lists, []), final_norm

    def _check(self, sample: Ids) -> None:
        """An architecture that works in some other way would give numbers that are not its own."""
        states = self.states([sample])
        ours, theirs = (
            next(self.logits(states[-1])).T,
            self._model(input_ids=self._sample).logits[0],
        )
        if len(states) != self.depth + 1 or (ours - theirs).abs().max() > _TOLERANCE:
            raise ValueError("its head cannot be applied to its layers")
        if self.is_causal:
            changed = self.states([[*sample[:-1], sample[0]]])
            if (changed - states)[:, :-1].abs().max() > _TOLERANCE:
                raise ValueError("it has a causal model's head, but reads in both directions")
