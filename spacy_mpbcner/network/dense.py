"""The encoder's linear layers, which can be tuned through a low-rank update (LoRA)."""

from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional


class Adapter(nn.Module):
    def __init__(self, weight: Tensor, rank: int) -> None:
        super().__init__()
        outputs, inputs = weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs).to(weight) / inputs**0.5)
        self.up = nn.Parameter(weight.new_zeros(outputs, rank))


class Dense(nn.Linear):
    """An adapter lasts for one training run. Saved weights have it merged in."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.adapter: Adapter | None = None
        #: A weight that stays fixed is cast once for mixed precision, and not at every step.
        self.half_weight: Tensor | None = None

    def reset_parameters(self) -> None:
        """The weights always come from a checkpoint or a saved pipeline."""

    def forward(self, states: Tensor) -> Tensor:
        if self.training and self.half_weight is not None:
            result = functional.linear(states, self.half_weight, self.bias)
        elif not self.training and suits_onednn(states):
            result = functional.linear(states.to_mkldnn(), self.weight, self.bias).to_dense()
        else:
            result = functional.linear(states, self.weight, self.bias)
        if self.adapter is None:
            return result
        return torch.addmm(result, functional.linear(states, self.adapter.down), self.adapter.up.T)

    @torch.no_grad()
    def merged_weight(self) -> Tensor:
        if self.adapter is None:
            return self.weight.detach()
        return self.weight + self.adapter.up @ self.adapter.down

    def end_tuning(self) -> None:
        self.weight.data = self.merged_weight()
        self.adapter = self.half_weight = None


def suits_onednn(states: Tensor) -> bool:
    return states.is_cpu and not torch.is_grad_enabled() and _onednn_beats_mkl()


@cache
def _onednn_beats_mkl() -> bool:
    """torch picks MKL, which is the faster on Intel's processors but much the slower on AMD's."""
    has_both = torch.backends.mkldnn.is_available() and torch.backends.mkl.is_available()
    return has_both and "AMD" in torch.cpu.get_capabilities().get("cpu_name", "")


def merged_state(module: nn.Module) -> dict[str, Tensor]:
    """The module's weights as they will be once tuning ends."""
    state = {name: value for name, value in module.state_dict().items() if ".adapter." not in name}
    for name, part in module.named_modules():
        if isinstance(part, Dense):
            state[f"{name}.weight"] = part.merged_weight()
    return state
