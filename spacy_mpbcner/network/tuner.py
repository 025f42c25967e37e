"""The optimizer and the adapters of one training run."""

import torch
from torch import nn

from .bert import Bert
from .dense import Adapter, Dense
from .precision import has_fast_half
from .settings import BertSettings

_MAX_GRADIENT_NORM = 1.0
_WEIGHT_DECAY = 0.01


class Tuner:
    """`bert` is the pretrained part of `network`. All the rest learns at `head_rate`."""

    def __init__(
        self, network: nn.Module, bert: Bert | None, settings: BertSettings | None, head_rate: float
    ) -> None:
        end_tuning(network)
        self._device = next(network.parameters()).device
        self._half = bool(settings and settings.mixed_precision) and has_fast_half(self._device)
        tuned: list[nn.Parameter] = []
        if bert is not None and settings is not None:
            _prepare_layers(bert, settings, half=self._half)
            tuned = [one for one in bert.layers.parameters() if one.requires_grad]
        in_layers = set(tuned)
        head = [one for one in network.parameters() if one.requires_grad and one not in in_layers]
        groups = [
            {"params": head, "multiple": head_rate},
            {"params": tuned, "multiple": settings.rate if settings else 0.0},
        ]
        self._parameters = head + tuned
        self._optimizer = torch.optim.AdamW(groups, weight_decay=_WEIGHT_DECAY, fused=True)

    def mixed_precision(self) -> torch.autocast:
        return torch.autocast(self._device.type, torch.bfloat16, enabled=self._half)

    def step(self, rate: float) -> None:
        for group in self._optimizer.param_groups:
            group["lr"] = rate * group["multiple"]
        nn.utils.clip_grad_norm_(self._parameters, _MAX_GRADIENT_NORM)
        self._optimizer.step()
        self._optimizer.zero_grad()


def end_tuning(network: nn.Module) -> None:
    network.zero_grad()
    for part in list(network.modules()):
        if isinstance(part, Dense):
            part.end_tuning()


def _prepare_layers(bert: Bert, settings: BertSettings, *, half: bool) -> None:
    for index, layer in enumerate(bert.layers):
        is_tuned = index >= settings.frozen_layers
        layer.requires_grad_(is_tuned)
        for dense in [part for part in layer.modules() if isinstance(part, Dense)]:
            if is_tuned and settings.rank:
                dense.weight.requires_grad_(False)
                dense.adapter = Adapter(dense.weight, settings.rank)
            if half and not dense.weight.requires_grad:
                dense.half_weight = dense.weight.bfloat16()
