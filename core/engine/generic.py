"""Any other masked language model, run through transformers."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .network import Ids, Network, equal_runs


class GenericNetwork(Network):
    def __init__(self, model: Any, device: torch.device, sample: Ids) -> None:
        super().__init__(model.to(device), device)
        self._model = model
        self._sample = torch.tensor([sample], device=device)
        self._final_norm = self._find_final_norm()

    def states(
        self, inputs: Sequence[Ids], rows: Tensor | None = None, depth: int | None = None
    ) -> Tensor:
        runs = []
        for run in equal_runs(inputs):
            ids = torch.tensor(run, device=self.device)
            with self.lock:
                output = self._model.base_model(
                    input_ids=ids, attention_mask=torch.ones_like(ids), output_hidden_states=True
                )
            # A head expects the final norm, which only the last layer has been through.
            earlier = [self._final_norm(state) for state in output.hidden_states[:-1]]
            layers = [state[:, : ids.shape[1]] for state in (*earlier, output.last_hidden_state)]
            runs.append(torch.stack(layers).flatten(1, 2))
        states = torch.cat(runs, dim=1)[: None if depth is None else depth + 1]
        return states if rows is None else states[:, rows]

    def logits(self, states: Tensor) -> Iterator[Tensor]:
        def substitute(_module: nn.Module, _inputs: object, output: Any) -> None:
            output["last_hidden_state"] = states[None]

        # The model runs on a stand-in, and its head receives our states instead.
        with self.lock, self._model.base_model.register_forward_hook(substitute):
            logits = self._model(input_ids=self._sample).logits[0]
        yield logits.T

    def _find_final_norm(self) -> nn.Module:
        """The norm that runs after the last block, in architectures that have one."""
        modules = dict(self._model.base_model.named_modules())
        ran: list[str] = []
        hooks = [
            module.register_forward_hook(lambda *_, name=name: ran.append(name))
            for name, module in modules.items()
            if type(module).__name__.endswith("Norm")
        ]
        self._model.base_model(input_ids=self._sample)
        for hook in hooks:
            hook.remove()
        in_a_block = not ran or any(part.isdigit() for part in ran[-1].split("."))
        return nn.Identity() if in_a_block else modules[ran[-1]]
