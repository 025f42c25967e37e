"""An encoder with nothing to learn reads each window once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import torch

from ...engine.batches import Piece, collate
from .fusion import Encoded
from .model import PointerNetwork

_MOST_POSITIONS = 300_000
_kept = ContextVar[dict[bytes, "KeptStates"] | None]("kept_states", default=None)


class KeptStates:
    def __init__(self) -> None:
        self._windows: dict[bytes, Encoded] = {}
        self._room = _MOST_POSITIONS

    def encode(self, network: PointerNetwork, pieces: Sequence[Piece]) -> Encoded:
        by_key, fresh = [(piece.ids.tobytes(), piece) for piece in pieces], {}
        if new := {key: piece for key, piece in by_key if key not in self._windows}:
            batch = network.take(collate(network.blueprint, list(new.values())))
            characters, slots = network.encode(batch)
            parts = characters.split([len(piece.ids) for piece in new.values()])
            for index, (key, own) in enumerate(zip(new, parts, strict=True)):
                fresh[key] = Encoded(own, None if slots is None else slots[index % len(slots)])
            self._room -= len(characters)
            if self._room >= 0:
                self._windows |= fresh
        windows = [fresh.get(key) or self._windows[key] for key, _ in by_key]
        all_slots = [window.slots for window in windows if window.slots is not None]
        characters = torch.cat([window.characters for window in windows])
        return Encoded(characters, torch.stack(all_slots) if all_slots else None)


@contextmanager
def keeping_states() -> Iterator[None]:
    """Let a training run use what the last one read, if its encoder and prompts are the same."""
    token = _kept.set({})
    try:
        yield
    finally:
        _kept.reset(token)


def states_for(network: PointerNetwork) -> KeptStates:
    if (kept := _kept.get()) is None:
        return KeptStates()
    # What it makes of a few words depends on every layer and on every prompt.
    probed = network.encode(network.take(network.probe()))
    reader = b"".join(one.cpu().numpy().tobytes() for one in probed if one is not None)
    if reader not in kept:
        kept.clear()
    return kept.setdefault(reader, KeptStates())
