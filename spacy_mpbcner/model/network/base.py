"""What the back end, the trainer and the export need of a network."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

import torch
from torch import Tensor, nn

from ..engine.backend import Rows
from ..engine.blueprint import Blueprint
from .encoder.model import Encoder

AnyRows = TypeVar("AnyRows", bound=Rows)


class Network(nn.Module):
    blueprint: Blueprint
    #: The weights that are read outside the network, and that an export must keep at hand.
    kept_weights: ClassVar[tuple[str, ...]] = ()
    #: Whether its first weights were a pre-trained start's. This is not saved.
    is_warm = False

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def own_encoder(self) -> Encoder | None:
        return next((part for part in self.children() if isinstance(part, Encoder)), None)

    def take(self, batch: AnyRows) -> AnyRows:
        """The batch as tensors on this network's device."""
        arrays = {name: one for name, one in vars(batch).items() if hasattr(one, "shape")}
        device = self.device
        return replace(batch, **{n: torch.as_tensor(a, device=device) for n, a in arrays.items()})

    def score(self, batch: Any) -> tuple[Tensor, ...]:
        """All that prediction runs, and that an export holds."""
        raise NotImplementedError

    def probe(self) -> Rows:
        """A batch to trace with. Any size of 1 in it is taken for a constant."""
        raise NotImplementedError

    def inherit(self, weights: Mapping[str, Tensor], labels: int) -> None:
        """Take over the weights of a network that had only the first `labels` of the labels."""
        for name, own in self.state_dict().items():
            own[: len(weights[name])] = weights[name]
