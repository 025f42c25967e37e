"""The pointer's gradients."""

from collections.abc import Sequence

from torch import Tensor

from ...engine.backend import ROWS_ON_A_CPU
from ...engine.batches import collate, collate_gold, group_pieces
from ...engine.preparing import Text
from ..trainer import Trainer
from .kept_states import states_for
from .loss import pointer_loss
from .model import PointerNetwork

_ROWS_ON_A_GPU = 8192


class PointerTrainer(Trainer):
    _network: PointerNetwork

    def __init__(self, network: PointerNetwork) -> None:
        super().__init__(network)
        is_fixed = network.encoder is not None and network.encoder.is_fixed
        self._kept = states_for(network) if is_fixed else None

    def learn(self, texts: Sequence[Text], upstream: Tensor | None = None) -> float:
        """Add the gradient of the mean loss for each position, and return that loss."""
        network, blueprint, total = self._network.train(), self._network.blueprint, 0.0
        positions = sum(len(text.ids) for text in texts)
        # A large step goes through in parts, so that its memory is bounded.
        rows = _ROWS_ON_A_GPU if network.device.type == "cuda" else ROWS_ON_A_CPU
        for pieces in group_pieces(blueprint, texts, rows):
            batch = network.take(collate(blueprint, pieces, upstream))
            with self.mixed_precision():
                kept = self._kept
                encoded = kept.encode(network, pieces) if kept else network.encode(batch)
            gold, complete = (batch.ids.new_tensor(one) for one in collate_gold(pieces))
            pointed = network(encoded, batch)
            loss = pointer_loss(pointed, batch, gold, complete.bool(), blueprint.settings)
            (loss / positions).backward()
            total += loss.item() / positions
        return total
