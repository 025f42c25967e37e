"""The optimizer and the adapters of one training run."""

import torch
from torch import nn

from ..engine.settings import EncoderSettings
from .base import Network
from .encoder.dense import Adapter, Dense
from .encoder.model import Encoder

_MAX_GRADIENT_NORM = 1.0
_WEIGHT_DECAY = 0.01


class Trainer:
    """The encoder's layers learn at `encoder_rate`, and all the rest at `head_rate`."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.finish()
        settings, encoder = network.blueprint.settings, network.own_encoder()
        self._half = bool(encoder and settings.mixed_precision) and has_fast_half(network.device)
        tuned = _tune_layers(encoder, settings, half=self._half) if encoder else []
        in_layers = set(tuned)
        head = [one for one in network.parameters() if one.requires_grad and one not in in_layers]
        rates = settings.head_rate, settings.encoder_rate if encoder else 0.0
        if network.is_warm:
            rates = rates[0] * settings.start_rate, rates[1] * settings.start_rate
        groups = [{"params": head, "multiple": rates[0]}, {"params": tuned, "multiple": rates[1]}]
        self._parameters = head + tuned
        self._optimizer = torch.optim.AdamW(groups, weight_decay=_WEIGHT_DECAY, fused=True)

    def mixed_precision(self) -> torch.autocast:
        return torch.autocast(self._network.device.type, torch.bfloat16, enabled=self._half)

    def step(self, rate: float) -> None:
        for group in self._optimizer.param_groups:
            group["lr"] = rate * group["multiple"]
        nn.utils.clip_grad_norm_(self._parameters, _MAX_GRADIENT_NORM)
        self._optimizer.step()
        self._optimizer.zero_grad()

    def finish(self) -> None:
        """Merge the adapters into the weights."""
        self._network.zero_grad()
        for part in list(self._network.modules()):
            if isinstance(part, Dense):
                part.end_tuning()


def has_fast_half(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(map(capabilities.get, ("avx512_bf16", "amx_bf16")))


def _tune_layers(encoder: Encoder, settings: EncoderSettings, *, half: bool) -> list[nn.Parameter]:
    for index, layer in enumerate(encoder.layers):
        is_tuned = index >= settings.frozen_layers
        layer.requires_grad_(is_tuned)
        for dense in [part for part in layer.modules() if isinstance(part, Dense)]:
            if is_tuned and settings.rank:
                dense.weight.requires_grad_(False)
                dense.adapter = Adapter(dense.weight, settings.rank)
            if half and not dense.weight.requires_grad:
                dense.half_weight = dense.weight.bfloat16()
    return [one for one in encoder.layers.parameters() if one.requires_grad]
