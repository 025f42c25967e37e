"""The pointer's gradients, and all the state that lasts for one training run."""

from collections.abc import Sequence

import torch
from torch import Tensor

from .batch import Batch, Piece, Text, collate, group_by_length
from .encoder import Encoded
from .loss import pointer_loss
from .model import Network
from .settings import EncoderSettings
from .texts import cut_into_pieces
from .tuner import Tuner

# A step over more rows than this goes through in parts, so that its memory is bounded.
_ROWS_IN_A_PASS = {"cpu": 1024, "cuda": 8192}
_MAX_CACHED_POSITIONS = 300_000


class Trainer(Tuner):
    def __init__(self, network: Network, settings: EncoderSettings | None) -> None:
        super().__init__(network, network.encoder, settings, network.settings.head_rate)
        self._network = network
        is_fixed = network.encoder is not None and network.encoder.is_fixed
        self._cache = _FeatureCache(network) if is_fixed else None

    def learn(self, texts: Sequence[Text], upstream: Tensor | None = None) -> float:
        """Add the gradient of the mean loss for each position, and return that loss."""
        network, total = self._network, 0.0
        settings, device = network.settings, network.device
        positions = sum(len(text.ids) for text in texts)
        budget = _ROWS_IN_A_PASS.get(device.type, _ROWS_IN_A_PASS["cpu"])
        all_pieces = cut_into_pieces(network, texts)
        network.train()
        for pieces in group_by_length(all_pieces, network.rows_for, budget):
            batch = collate(pieces, device)
            with self.mixed_precision():
                encoded = (
                    self._cache.encode(pieces) if self._cache else network.encode(batch, upstream)
                )
            loss = pointer_loss(network(encoded, batch), batch, settings)
            (loss / positions).backward()
            total += loss.item() / positions
        return total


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
