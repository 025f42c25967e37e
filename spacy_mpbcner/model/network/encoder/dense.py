"""The encoder's linear layers, which can be tuned through a low-rank update (LoRA)."""

from collections.abc import Callable
from contextvars import ContextVar

import torch
from torch import Tensor, nn
from torch.nn import functional

#: How the layers multiply. The back end sets a faster way where it has one.
PRODUCT = ContextVar[Callable[..., Tensor]]("product", default=functional.linear)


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
        """The weights always come from a pretrained encoder or a saved pipeline."""

    def forward(self, states: Tensor) -> Tensor:
        is_mixed = self.training and torch.is_autocast_enabled(states.device.type)
        half = self.half_weight if is_mixed else None
        result = PRODUCT.get()(states, self.weight if half is None else half, self.bias)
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


def merged_state(module: nn.Module) -> dict[str, Tensor]:
    """The module's weights as they will be once tuning ends."""
    state = {name: value for name, value in module.state_dict().items() if ".adapter." not in name}
    for name, part in module.named_modules():
        if isinstance(part, Dense):
            state[f"{name}.weight"] = part.merged_weight()
    return state
