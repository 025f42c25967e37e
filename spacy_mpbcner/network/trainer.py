"""Gradients and optimizer steps, and all the state that lasts for one training run."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .batch import Batch, Piece, Text, collate, group_by_length
from .dense import Adapter, Dense
from .encoder import Encoded, Encoder
from .loss import pointer_loss
from .model import Network
from .settings import EncoderSettings
from .texts import cut_into_pieces

# A step over more rows than this goes through in parts, so that its memory is bounded.
_ROWS_IN_A_PASS = {"cpu": 1024, "cuda": 8192}
_MAX_GRADIENT_NORM = 1.0
_WEIGHT_DECAY = 0.01
_MAX_CACHED_POSITIONS = 300_000


class Trainer:
    def __init__(self, network: Network, settings: EncoderSettings | None) -> None:
        end_tuning(network)
        self._network = network
        self._half = bool(settings and settings.mixed_precision) and _has_fast_half(network.device)
        self._cache: _FeatureCache | None = None
        tuned: list[nn.Parameter] = []
        if network.encoder is not None and settings is not None:
            _prepare_layers(network.encoder, settings, half=self._half)
            tuned = [one for one in network.encoder.layers.parameters() if one.requires_grad]
            if network.encoder.is_fixed:
                self._cache = _FeatureCache(network)
        in_layers = set(tuned)
        head = [one for one in network.parameters() if one.requires_grad and one not in in_layers]
        groups = [
            {"params": head, "multiple": network.settings.head_rate},
            {"params": tuned, "multiple": settings.rate if settings else 0.0},
        ]
        self._parameters = head + tuned
        self._optimizer = torch.optim.AdamW(groups, weight_decay=_WEIGHT_DECAY, fused=True)

    def learn(self, texts: Sequence[Text], upstream: Tensor | None = None) -> float:
        """Add the gradient of the mean loss for each position, and return that loss."""
        network, total = self._network, 0.0
        settings, device = network.settings, network.device
        positions = sum(len(text.ids) for text in texts)
        budget = _ROWS_IN_A_PASS.get(device.type, _ROWS_IN_A_PASS["cpu"])
        all_pieces = cut_into_pieces(network, texts)
        network.train()
        for pieces in group_by_length(all_pieces, budget, extra=network.rows_per_window):
            batch = collate(pieces, device)
            with torch.autocast(device.type, torch.bfloat16, enabled=self._half):
                encoded = (
                    self._cache.encode(pieces) if self._cache else network.encode(batch, upstream)
                )
            loss = pointer_loss(network(encoded, batch), batch, settings)
            (loss / positions).backward()
            total += loss.item() / positions
        return total

    def step(self, rate: float) -> None:
        for group in self._optimizer.param_groups:
            group["lr"] = rate * group["multiple"]
        nn.utils.clip_grad_norm_(self._parameters, _MAX_GRADIENT_NORM)
        self._optimizer.step()
        self._optimizer.zero_grad()


def end_tuning(network: Network) -> None:
    network.zero_grad()
    for part in list(network.modules()):
        if isinstance(part, Dense):
            part.end_tuning()


def _prepare_layers(encoder: Encoder, settings: EncoderSettings, *, half: bool) -> None:
    for index, layer in enumerate(encoder.layers):
        is_tuned = index >= settings.frozen_layers
        layer.requires_grad_(is_tuned)
        for dense in [part for part in layer.modules() if isinstance(part, Dense)]:
            if is_tuned and settings.rank:
                dense.weight.requires_grad_(False)
                dense.adapter = Adapter(dense.weight, settings.rank)
            if half and not dense.weight.requires_grad:
                dense.half_weight = dense.weight.bfloat16()


def _has_fast_half(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(map(capabilities.get, ("avx512_bf16", "amx_bf16")))


class _FeatureCache:
    """An encoder with nothing to learn reads each window once."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._kept: dict[bytes, Encoded] = {}
        self._room = _MAX_CACHED_POSITIONS

    def encode(self, pieces: Sequence[Piece]) -> Encoded:
        keys = [piece.text.ids[slice(*piece.window[:2])].tobytes() for piece in pieces]
        new = {key: piece for key, piece in zip(keys, pieces, strict=True) if key not in self._kept}
        fresh: dict[bytes, Encoded] = {}
        if new:
            batch = collate(list(new.values()), self._network.device)
            fresh = dict(zip(new, self._encode_each(batch), strict=True))
            self._room -= len(batch.ids)
            if self._room >= 0:
                self._kept |= fresh
        windows = [fresh.get(key) or self._kept[key] for key in keys]
        slots = [window.slots for window in windows if window.slots is not None]
        return Encoded(
            torch.cat([window.characters for window in windows]),
            torch.stack(slots) if slots else None,
        )

    def _encode_each(self, batch: Batch) -> list[Encoded]:
        characters, slots = self._network.encode(batch)
        return [
            Encoded(own, None if slots is None else slots[index % len(slots)])
            for index, own in enumerate(characters.split(batch.lengths.tolist()))
        ]
