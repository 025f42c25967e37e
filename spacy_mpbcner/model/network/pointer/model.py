"""MPBCNER, assembled."""

from collections.abc import Mapping
from dataclasses import replace

import torch
from torch import Tensor

from ....core.entities import Record
from ...engine.backend import ROWS_ON_A_CPU
from ...engine.batches import Batch, collate, group_pieces
from ...engine.blueprint import PointerBlueprint
from ...engine.preparing import prepare
from ...engine.settings import PointerSettings
from ..base import Network
from ..encoder.model import Encoder
from ..encoder.prompts import Prompts
from .fusion import Encoded, Fusion
from .spans import Pointed, Pointer

# Keeps the output linear in the text even at a threshold of 0.
_MAX_SPANS_FROM_ONE_START = 16


class PointerNetwork(Network):
    blueprint: PointerBlueprint
    calibration: Tensor

    def __init__(self, blueprint: PointerBlueprint) -> None:
        super().__init__()
        self.blueprint, settings = blueprint, blueprint.settings
        self.encoder = None
        if blueprint.shape and isinstance(settings, PointerSettings):
            prompts = Prompts(blueprint, settings.prompts) if blueprint.prompt_lengths else None
            dropout = settings.encoder_dropout
            self.encoder = Encoder(blueprint.shape, dropout=dropout, prompts=prompts)
        self.fusion, self.pointer = Fusion(blueprint), Pointer(blueprint)
        # Saved with the weights, so that a threshold keeps its meaning.
        self.register_buffer("calibration", torch.zeros(len(blueprint.labels), 1))

    def read(self, batch: Batch) -> Tensor:
        """The encoder's states, (packed rows, width)."""
        if self.encoder is None:
            return batch.upstream.index_select(0, batch.ids)
        return self.encoder(batch, prompt_rows=batch.prompt_rows)

    def encode(self, batch: Batch) -> Encoded:
        return self.pick(self.read(batch), batch)

    def pick(self, states: Tensor, batch: Batch) -> Encoded:
        characters = states.index_select(0, batch.text_rows)
        if self.encoder is None or self.encoder.prompts is None:
            return Encoded(characters, None)
        slot_rows = batch.prompt_rows[:, self.encoder.prompts.slots]
        slots = states.index_select(0, slot_rows.flatten())
        return Encoded(characters, slots.view(*slot_rows.shape, -1))

    def forward(self, encoded: Encoded, batch: Batch) -> Pointed:
        return self.pointer(self.fusion(encoded, batch), batch)

    def score(self, batch: Batch) -> tuple[Tensor, ...]:
        """The best spans from each position, as `decode` takes them."""
        encoded = self.encode(batch)
        with torch.autocast("cuda", enabled=False):  # Sums over a whole span need float32.
            pointed = self(encoded, batch)
        scores = (pointed.spans + self.calibration).sigmoid()
        scores = scores.masked_fill(~pointed.answered, -1).flatten(1)
        best, columns = scores.topk(min(_MAX_SPANS_FROM_ONE_START, scores.shape[1]))
        return best, columns // batch.longest, columns % batch.longest

    def probe(self) -> Batch:
        texts = [prepare(self.blueprint, Record("a " * count)) for count in (2, 3, 6)]
        pieces = [one for own in group_pieces(self.blueprint, texts, ROWS_ON_A_CPU) for one in own]
        return replace(collate(self.blueprint, pieces), longest=self.blueprint.settings.max_span)

    def inherit(self, weights: Mapping[str, Tensor], labels: int) -> None:
        self.calibration.fill_(weights["calibration"].mean())
        super().inherit(weights, labels)
